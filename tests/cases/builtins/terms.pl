% Building, inspecting and comparing terms.

:- include('../drivers/goals').

case(functor(f(a, b), _, _)).
case(functor(1.5, _, _)).
case(functor(_, f, 2)).
case(functor(_, "s", 0)).
case(functor(_, f, _)).
case(functor(_, f, -1)).
case(functor(_, f(a), 1)).
case(functor(_, 1.5, 1)).
case(f(a, _) =.. _).
case(_ =.. [f, X, X]).
case(_ =.. [1]).
case(_ =.. []).
case(_ =.. [f|_]).
case(_ =.. [1, 2]).
case(f(a) =.. foo).
case(copy_term(f(X, _, X), _)).
case(compare(_, 1, 1.0)).
case(compare(_, f(a), g)).
case(compare(a, 1, 2)).
case(compare(1, 1, 2)).
case(ground(f(a, [b]))).
case(ground(f(a, [_]))).
case(term_variables(f(X, g(_, X)), _)).
case(unify_with_occurs_check(f(X, Y), f(Y, g(X)))).
case(unify_with_occurs_check(f(X, X), f(_, a))).
case(subsumes_term(f(_, _), f(X, X))).
case(subsumes_term(f(X, X), f(_, _))).
case(subsumes_term(X, f(X))).
case(f(X, Y) =@= f(Y, X)).
case(f(X, X) =@= f(X, _)).
case(f(_, _) =@= f(X, X)).
case(f(_) \=@= f(a)).
case((X = f(a), same_term(X, X))).
case((copy_term(f(_), X), X = f(a), same_term(X, f(a)))).
case(same_term(1.5, 1.5)).
case(numbervars(f(X, _, X), 23, _)).
case(numbervars(_, a, _)).
case(\+ \+ (X = f(X, _), cyclic_term(X), \+ acyclic_term(X), term_variables(X, [_]), copy_term(X, Y), X =@= Y)).
case(acyclic_term(f(X, X))).
