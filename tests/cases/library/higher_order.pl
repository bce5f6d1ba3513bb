% Predicates that call goals, and lambdas.

:- include('../drivers/goals').

case(maplist(atom, [a, 1])).
case(maplist(succ, _, [2, 3])).
case(maplist(plus, [1, 2], [3, 4], _)).
case(maplist(small, [_, _])).
case(foldl(plus, [1, 2, 3], 0, _)).
case(foldl([X, Y, A, B]>>(B is A + X * Y), [1, 2], [3, 4], 0, _)).
case(include(small, [1, 5, 2], _)).
case(exclude(small, [1, 5, 2], _)).
case(partition(small, [1, 5, 2], _, _)).
case(partition([X, O]>>compare(O, X, 2), [3, 2, 1], _, _, _)).
case(convlist([X, Y]>>succ(Y, X), [1, 0, 3], _)).
case(maplist([X, Y]>>(Y = X-_), [a, b], _)).
case(maplist({Z}/[X, Y]>>(Y = X-Z), [a, b], _)).
case(call([X]>>succ(X), 1, _)).
case(call({}/small, _)).
case(call_nth(member(_, [a, b]), _)).
case(call_nth(member(_, [a, b]), 2)).
case(limit(2, between(1, inf, _))).
case(limit(0, true)).
case(offset(1, member(_, [a, b, c]))).

small(1).
small(2).
