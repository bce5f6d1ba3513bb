% Ways to call a goal, and to give one up.
:- module(control, [
    setup_call_cleanup/3, call_cleanup/2, setup_call_catcher_cleanup/4, call_cleanup/3, catch_with_backtrace/3,
    apply/2, abort/0, ($)/1, '$abort_after'/1, '$not_det'/2, undo/1, '$undo'/1, '$undo_later'/1
]).
:- meta_predicate setup_call_cleanup(0, 0, 0), call_cleanup(0, 0), apply(:, +), $(0), '$abort_after'(0), undo(0).
:- meta_predicate setup_call_catcher_cleanup(0, 0, ?, 0), call_cleanup(0, ?, 0), catch_with_backtrace(0, ?, 0).

%! setup_call_cleanup(:Setup, :Goal, :Cleanup): Runs Setup once, then Goal, and Cleanup when Goal is finished in any way.
setup_call_cleanup(Setup, Goal, Cleanup) :- guarded(Setup, Goal, Cleanup, _).

guarded(Setup, Goal, Cleanup, Ball) :-
    once(Setup),
    strip_module(Cleanup, _, Handler),
    ( callable(Handler) -> true ; must_be(callable, Handler) ),
    '$guard'(Cleanup, Ball),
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

%! setup_call_catcher_cleanup(:Setup, :Goal, ?Catcher, :Cleanup): Runs Cleanup only if Catcher matches how Goal ended: exit, fail, !, exception(Ball) or external_exception(Ball).
setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    Ending = ending(!),
    guarded(Setup, watch(Goal, Ending), ( how(Ending, Ball, Catcher) -> Cleanup ; true ), Ball).

how(ending(Own), Ball, How) :- ( Own == !, nonvar(Ball) -> How = external_exception(Ball) ; How = Own ).

watch(Goal, Ending) :-
    catch(call_cleanup(Goal, IsLast = true), Ball, ( nb_setarg(1, Ending, exception(Ball)), '$rethrow'(Ball) )),
    ( IsLast == true -> !, nb_setarg(1, Ending, exit) ; true ).
watch(_, Ending) :- nb_setarg(1, Ending, fail), fail.

%! call_cleanup(:Goal, ?Catcher, :Cleanup): The same as setup_call_catcher_cleanup/4 with no setup.
call_cleanup(Goal, Catcher, Cleanup) :- setup_call_catcher_cleanup(true, Goal, Catcher, Cleanup).

%! catch_with_backtrace(:Goal, ?Ball, :Recovery): The same as catch/3.
catch_with_backtrace(Goal, Ball, Recovery) :- catch(Goal, Ball, Recovery).

%! undo(:Goal): Runs Goal when this call is backtracked over, even after a cut.
undo(Goal) :- strip_module(Goal, _, Plain), must_be(callable, Plain), copy_term(Goal, Copy), '$undo_later'(Copy).

% The machine puts this back after a cut. Its second clause keeps the guard from being taken for that of an enclosing goal.
'$undo_later'(Goal) :- '$guard'('$undo'(Goal), _), stays_open.

stays_open.
stays_open :- fail.

'$undo'(Goal) :- ignore(Goal).

%! abort: Gives up the query, by raising '$aborted'. A catch/3 that takes it runs its recovery, and passes it on.
abort :- throw('$aborted').

'$abort_after'(Recovery) :- ignore(catch(Recovery, _, true)), abort.

%! $(:Goal): Runs Goal, and raises an error unless it succeeds without a choice.
$(Goal) :- strip_module(Goal, _, Plain), '$det'(Goal, Plain, goal).

% A goal that has been let off for a choice is not blamed again when its solutions run out.
'$not_det'(Check, Outcome) :-
    Check = check(Culprit, Why, IsTold),
    Error = error(determinism_error(Culprit, det, Outcome, Why), _),
    catch(current_prolog_flag(determinism_error, Action), error(domain_error(_, _), _), Action = error),
    (   Action == error -> throw(Error)
    ;   Action == warning, IsTold == false -> nb_setarg(3, Check, true), print_message(warning, Error)
    ;   true
    ),
    Outcome == nondet.
