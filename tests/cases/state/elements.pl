% Subscripts, the array predicates, and their errors.
:- const squares = array(0, 1, 4, 9).
:- const grid = array(array(1, 2), array(3, 4)).

show(X) :- \+ \+ ( numbervars(X, 0, _), print(X) ), nl.
:- meta_predicate try(0).
try(Goal) :- catch(( Goal -> show(yes) ; show(no) ), error(Error, _), show(Error)).

weighted(A, I, V) :- V is I * A[I].
below(A, I) :- I < A[I].
summed(A, I, V) :- S := I + A[I], V = S.
unknown(_).

unbound_indices :-
    A = array(3, 0, 5),
    findall(V, weighted(A, _, V), Vs), show(Vs),
    findall(I, below(A, I), Is), show(Is),
    findall(V, summed(A, _, V), Ss), show(Ss),
    findall(R-C, grid[R][C] > 1, Places), show(Places),
    findall(I, ( A[I] = 0 ; A[I] = 3, A[1] := 3, A[I] = 3 ), Found), show(Found),
    findall(I-A, ( A[I] = 3, A[2] := 3 ), Before), show(Before).

unbound_elements :-
    new_array(3, _, A), X = A[0], Old = A,
    A[0] := 1, A[1] := Y, garbage_collect, A[1] := 2, show(X-Y-Old-A),
    A[2] = c, show(Old-A),
    new_array(2, _, B), B[0] := 0, Z = B[1], garbage_collect, B[1] := 1, show(Z-B),
    new_array(2, f(_), C), C[0] = f(1), show(C).

errors :-
    A = array(a, b), unknown(U),
    try(_ = A[2]), try(_ = A[-1]), try(_ = A[x]), try(_ = A[1.0]), try(_ = A[1 << 70]), try(_ = A[0][0]),
    try(_ = U[0]), try((A[U] := 1, show(A))), try((A[U] := squares[U], show(A))),
    try((A[2] := 1, show(A))), try((A[0][0] := 1, show(A))),
    E = array, try(_ = E[0]), try(_ = E[_]),
    try(new_array(-1, 0, _)), try(new_array([2|_], 0, _)), try(array_size(f(x), _)),
    try(array_list(_, [a|_])), try(array_get(A, 2, _)), try(array_set(A, _, x, _)).

predicates :-
    new_array([2, 0], x, A), show(A), array_list(E, []), array_size(E, N), show(E-N),
    array_list(B, [a, b]), array_set(B, 1, c, C), findall(I-V, array_get(C, I, V), All), show(B-All),
    J = 1 + 1, show(squares[J] - squares[squares[1] + 2] - squares).

main :- unbound_indices, unbound_elements, errors, predicates.
