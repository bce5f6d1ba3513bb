% Assignment to arguments and global variables, through backtracking and collection.

:- include('../drivers/goals').

case((T = f(a, b), setarg(2, T, g(_)))).
case((T = f(a), ( setarg(1, T, b), garbage_collect, fail ; true ))).
case((T = f(X, X), setarg(2, T, a))).
case(setarg(2, f(a), b)).
case(setarg(_, f(a), b)).
case((T = f(a), ( numlist(1, 3, L), nb_setarg(1, T, L), fail ; length(_, 9), garbage_collect ))).
case(( nb_setval(kept, f(X, X, 1.5)), fail ; garbage_collect, nb_getval(kept, _) )).
case((b_setval(undone, f(1)), ( b_setval(undone, g(2)), garbage_collect, fail ; b_getval(undone, _) ))).
case((b_setval(shared, X), b_getval(shared, Y), X == Y)).
case((nb_setval(copied, X), nb_getval(copied, Y), X \== Y)).
case((nb_setval(n, 0), forall(between(1, 100, I), ( nb_getval(n, A), B is A + I, nb_setval(n, B) )), nb_getval(n, _))).
case(nb_getval(unset, _)).
case(nb_setval(f(x), 1)).
