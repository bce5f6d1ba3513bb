% What outlives backtracking shows no update: nb_setarg/3 changes one version of an array, as in the reading.
show(X) :- print(X), nl.

branch :-
    new_array(2, 0, B), B[0] := 5,
    ( B[0] := 1, nb_setarg(2, B, 9), show(B), fail ; show(B) ),
    ( B[0] := 1, forall(between(1, 3, N), nb_setarg(2, B, f(N))), show(B), fail ; show(B) ),
    forall(between(1, 3, N), ( arg(2, B, Old), New is Old + N, nb_setarg(2, B, New) )), show(B).

% Each version keeps the changes that were made to it.
versions :-
    new_array(3, 0, B), B[0] := 1,
    (   B[0] := 2,
        (   member(X, [3, 4]), B[0] := X, ( nb_setarg(2, B, X), fail ; show(B) ), fail
        ;   nb_setarg(3, B, middle), fail
        ;   B[1] := later, nb_setarg(3, B, last), show(B), fail
        ;   show(B), fail
        )
    ;   show(B)
    ).

rows :-
    new_array([2, 2], 0, M), M[0][0] := 1, M[1][0] := 2,
    ( M[0][0] := 3, ( nb_setarg(2, M, gone), fail ; Kept = M, M[0][1] := 4, show(Kept-M) ), fail ; show(M) ),
    M[0][0] := 5, ( M[0][0] := 6, nb_setarg(2, M[0], 7), nb_setarg(2, M[1], 8), show(M), fail ; show(M) ).

links :-
    new_array([2, 1], 0, M), M[0][0] := 1, M[1][0] := 1, Holder = holder(none),
    ( M[0][0] := 2, nb_linkval(kept, f([M])), fail ; nb_getval(kept, Kept), show(Kept) ),
    ( M[1][0] := 3, nb_linkarg(1, Holder, M), fail ; true ),
    ( nb_linkval(kept, M), fail ; M[0][0] := 4, nb_getval(kept, Before), show(Holder-Before-M) ).

main :- branch, versions, rows, links.
