% Calling the engine's own goals in ways that it never does must not harm it.

:- include('../drivers/named_goals').

case(unguard_under_a_cut, X, early_exit(X)).
case(unguard_alone, x, '$unguard').
case(array_replaced_during_scan, I, replaced(I)).
case(endlessly_nested_loop, x, (Loop = '$loop'('$again', Loop, '$again'), call(Loop))).

early_exit(X) :- '$guard'(true, _), once(('$unguard', deep(50), member(X, [1, 2]))), deep(50), X > 0.

deep(0) :- !.
deep(N) :- M is N - 1, deep(M), M >= 0.

replaced(I) :- Holder = f(Array), made(Array), '$any_element'(Array, J, x), I = J, nb_setarg(1, Holder, 123456789).
made(array(x, x, x)).
