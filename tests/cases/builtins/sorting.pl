% Sorting by the standard order.

:- include('../drivers/goals').

case(sort([c, 1, f(x), b, 2.0, c, 1, 1.0, [a], g(a, b)], _)).
case(msort([b, a, d, c, b, e, a], _)).
case(msort([3, -1, 2, 3], _)).
case(sort([], _)).
case(sort([a|_], _)).
case(msort(a, _)).
case(keysort([b-1, a-2, b-0, c-5, a-1], _)).
case(keysort([2-a, 1-z, 2-b, 1-y], _)).
case(keysort([a], _)).
case(keysort([_], _)).
case(sort(0, @>=, [1, 3, 2, 3], _)).
case(sort(0, @>, [a, c, b, c], _)).
case(sort(1, @>=, [f(a, 1), f(b, 2), f(a, 3)], _)).
case(sort(1, @<, [f(2, a), f(1, b), f(2, c)], _)).
case(sort([1, 1], @>, [f(g(1)), f(g(2))], _)).
case(sort(2, @<, [f(a), f(b)], _)).
case(sort(1, @<, [a, b], _)).
case(sort(0, up, [], _)).
case(predsort(by_length, [ccc, a, bb, d], _)).
case(forall(between(0, 70, N), sorts_like_integers(N))).

by_length(Order, A, B) :- atom_length(A, M), atom_length(B, N), compare(Order, M, N).

% Integer keys and other keys are sorted by different code.
sorts_like_integers(N) :-
    findall(Key-I, ( between(1, N, I), Key is I * I * 7 mod 11 ), Pairs),
    keysort(Pairs, Sorted),
    maplist(wrapped, Pairs, Others),
    keysort(Others, OthersSorted),
    maplist(wrapped, Sorted, OthersSorted).

wrapped(Key-Value, f(Key)-Value).
