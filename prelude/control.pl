% Ways to call a goal: with a cleanup handler, or with a list of arguments.
:- module(control, [setup_call_cleanup/3, call_cleanup/2, apply/2]).
:- meta_predicate setup_call_cleanup(0, 0, 0), call_cleanup(0, 0), apply(:, +).

%! setup_call_cleanup(:Setup, :Goal, :Cleanup): Runs Setup once, then Goal, and Cleanup when Goal is finished in any way.
setup_call_cleanup(Setup, Goal, Cleanup) :-
    once(Setup),
    strip_module(Cleanup, _, Handler),
    ( callable(Handler) -> true ; must_be(callable, Handler) ),
    '$guard'(Cleanup),
    call(Goal),
    '$unguard'.

%! call_cleanup(:Goal, :Cleanup): Runs Goal, and Cleanup when Goal is finished in any way.
call_cleanup(Goal, Cleanup) :- setup_call_cleanup(true, Goal, Cleanup).

%! apply(:Goal, +Arguments): Calls Goal with the list of Arguments added to its own.
apply(Goal, Arguments) :-
    ( is_list(Arguments) -> true ; must_be(list, Arguments) ),
    strip_module(Goal, Module, Plain),
    ( callable(Plain) -> true ; must_be(callable, Plain) ),
    Plain =.. Front,
    append(Front, Arguments, Parts),
    Call =.. Parts,
    call(Module:Call).
