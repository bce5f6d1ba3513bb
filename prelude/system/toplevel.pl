% Goals for the start and the end of a program. The host runs them, if it wants to.
:- module(toplevel, [(initialization)/2, at_halt/1, '$goal_for'/2, '$take_goal_for'/2]).
:- meta_predicate initialization(0, +), at_halt(0).
:- dynamic goal_for/2.

%! initialization(:Goal, +When): Runs Goal `now`, `after_load`, or as the `main` goal of the command, which then halts.
initialization(Goal, When) :-
    must_be(atom, When),
    (   When == now -> once(Goal)
    ;   When == after_load -> initialization(Goal)
    ;   When == main -> retractall(goal_for(main, _)), assertz(goal_for(main, Goal))
    ;   domain_error(initialization_type, When)
    ).

%! at_halt(:Goal): The command runs Goal before it ends, the latest such goal first.
at_halt(Goal) :- asserta(goal_for(halt, Goal)).

'$goal_for'(Time, Goal) :- once(goal_for(Time, Goal)).

'$take_goal_for'(Time, Goal) :- once(retract(goal_for(Time, Goal))).
