% Woken goals run after a head or a unification, and before the next goal of any kind.

:- dynamic stored/1.

:- include('../drivers/named_goals').

case(arithmetic, Z, (when_bound(X, Y is X + 1), doubled(X, Y, Z))).
case(type_test, R, (when_bound(X, Y = 1), tested(X, Y, R))).
case(neck_cut, R, (when_bound(X, fail), committed(X, R))).
case(cut_prunes_hook, Y, (when_bound(X, n(Y)), committed(X, _))).
case(next_unification, x, (when_bound(X, (var(Y) -> write('in time ') ; write('late '))), both(X, Y))).
case(whole_head_first, x, (when_bound(X, (write(Y), write(' '))), pair(X, Y))).
case(nested_head, A-B, (when_bound(X, X = f(g(A), [B|_])), nested(X))).
case(result_of_is, R, (when_bound(X, Y = X), computed(X, Y, R))).
case(condition_fails, R, (when_bound(X, fail), condition(X, R))).
case(condition_commits, Y-R, (when_bound(X, n(Y)), condition(X, R))).
case(differs, R, (member(G, [true, fail]), when_bound(X, G), differs(X, R))).
case(dynamic_fact, X, (assertz(stored(1)), assertz(stored(2)), when_bound(X, X > 1), stored(X))).
case(clause, X, (when_bound(X, X > 1), clause(stored(X), true))).
case(builtin, Y, (when_bound(X, Y = X), length_of(X, Y))).
case(generator, X, (when_bound(X, X > 1), between(1, 3, X))).
case(index_of_arg, N-A, (when_bound(N, N > 1), arg(N, f(a, b, c), A))).
case(several_answers, Z, (when_bound(X, n(Y)), doubled(X, Y, Z))).
case(hook_raises, R, (when_bound(X, throw(ball)), catch(X = 1, ball, R = caught))).
case(in_order, x, (when_bound(X, write('x ')), when_bound(Y, write('y ')), f(X, Y) = f(1, 2))).

when_bound(Var, Goal) :- put_attr(Var, user, Goal).
attr_unify_hook(Goal, _) :- call(Goal).

n(1). n(2).
doubled(1, Y, Z) :- Z is Y * 2.
tested(1, Y, R) :- ( var(Y) -> R = late ; R = in_time ).
committed(1, first) :- !.
committed(_, second).
both(X, Y) :- n(1), X = 1, Y = 2.
pair(1, 2).
nested(f(g(a), [b, c])).
computed(X, Y, R) :- X is 1 + 2, ( Y == 3 -> R = in_time ; R = late ).
condition(X, R) :- ( X = 1 -> R = then ; R = else ).
differs(X, R) :- ( X \= 1 -> R = differs ; R = unifies ).
length_of(X, Y) :- atom_length(abc, X), Y > 2.
