% Cleanup handlers.
:- module(control, [setup_call_cleanup/3, call_cleanup/2]).
:- meta_predicate setup_call_cleanup(0, 0, 0), call_cleanup(0, 0).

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
