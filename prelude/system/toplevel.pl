% Goals for the start and the end of a program. The command finds those that it runs in the module '$command'.
:- module(toplevel, [(initialization)/2, at_halt/1]).
:- meta_predicate initialization(0, +), at_halt(0).

%! initialization(:Goal, +When): Runs Goal `now`, `after_load`, or as the `main` goal of the command, which then halts.
initialization(Goal, When) :-
    must_be(atom, When),
    (   When == now -> once(Goal)
    ;   When == after_load -> initialization(Goal)
    ;   When == main -> retractall('$command':main_goal(_)), assertz('$command':main_goal(Goal))
    ;   domain_error(initialization_type, When)
    ).

%! at_halt(:Goal): The command runs Goal before it ends, the latest such goal first.
at_halt(Goal) :- asserta('$command':halt_goal(Goal)).
