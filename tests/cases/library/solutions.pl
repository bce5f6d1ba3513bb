% Collecting and summing up solutions.

:- include('../drivers/goals').

case(bagof(N, age(N, _), _)).
case(bagof(N, A^age(N, A), _)).
case(bagof(N, age(N, 99), _)).
case(setof(A, N^age(N, A), _)).
case(setof(A-Ns, setof(N, age(N, A), Ns), _)).
case(bagof(X, member(X-_, [1-f(_), 2-g, 3-f(_)]), _)).
case(bagof(X, (X = Y ; X = Z ; Y = Z), _)).
case(bagof(_, _, _)).
case(aggregate_all(count, age(_, _), _)).
case(aggregate_all(count, fail, _)).
case(aggregate_all(sum(A), age(_, A), _)).
case(aggregate_all(max(A), age(_, A), _)).
case(aggregate_all(min(A, N), age(N, A), _)).
case(aggregate_all(max(A), age(nobody, A), _)).
case(aggregate_all(bag(A), age(_, A), _)).
case(aggregate_all(set(A), age(_, A), _)).
case(aggregate_all(r(count, max(A)), age(_, A), _)).

age(oak, 11).
age(elm, 7).
age(ash, 11).
