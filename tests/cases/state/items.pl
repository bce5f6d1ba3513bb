% A loop sees its array as it was when the loop began.
show(X) :- print(X), nl.

:- mode reverse_in_place(inout(array(term))).
reverse_in_place(A) :- I := array_size(A), for(X, A, ( I := I - 1, A[I] := X )).

main :-
    new_array(3, 0, A), for(I, 0, 2, A[I] := I), reverse_in_place(A), show(A),
    new_array([2, 2], 0, M), M[0][0] := 1, M[1][1] := 2,
    for(Row, M, ( M[1][0] := M[1][0] + 5, show(Row) )), show(M),
    for(X, M[1], ( M[1][1] := 0, show(X) )),
    Kept := [], for(Row, M, Kept := [Row|Kept]), M[0][1] := 7, show(Kept-M),
    for(K-V, array(a-1, b-2), show(V/K)), for(_, array, fail),
    ( for(x-_, array(x-1, y-2), true) -> true ; show(mismatch) ),
    new_array(2, _, Open), for(E, Open, E = e), show(Open),
    findall(Picks, ( Picks := [], for(L, array([1, 2], [3]), ( member(P, L), Picks := [P|Picks] )) ), All), show(All).
