% A cleanup handler runs once, as soon as its goal has ended in any way.

:- include('../drivers/named_goals').

case(exit, x, (guarded(true), say(after))).
case(failure, x, guarded(fail)).
case(exception, x, guarded(throw(ball))).
case(last_answer, X, (guarded(n(X)), say(X))).
case(cut, X, (guarded(n(X)), say(before), !, say(after))).
case(cut_in_clause, X, first(X)).
case(condition, X, (guarded(n(X)) -> say(then) ; true)).
case(negation, x, \+ \+ guarded(n(_))).
case(later_exception, X, (guarded(n(X)), throw(late))).
case(inner_first, x, (call_cleanup(n(_), say(older)), call_cleanup(n(_), say(newer)), !)).
case(nested, x, call_cleanup(call_cleanup(throw(ball), say(inner)), say(outer))).
case(setup_fails, x, setup_call_cleanup(fail, true, say(wrong))).
case(setup_raises, x, setup_call_cleanup(throw(ball), true, say(wrong))).
case(setup_runs_once, X, setup_call_cleanup(n(X), true, true)).
case(handler_fails, x, call_cleanup(true, fail)).
case(handler_runs_once, X, call_cleanup(true, n(X))).
case(handler_raises, x, call_cleanup(true, throw(handler))).
case(handler_raises_at_cut, x, (call_cleanup(n(_), throw(handler)), !)).
case(first_ball_wins, x, call_cleanup(throw(goal), throw(handler))).
case(no_handler, x, setup_call_cleanup(true, true, _)).

n(1). n(2).
say(Term) :- write(Term), write(' ').
guarded(Goal) :- setup_call_cleanup(say(setup), Goal, say(cleanup)).
first(X) :- Y = f(X), guarded(n(X)), !, say(Y).
