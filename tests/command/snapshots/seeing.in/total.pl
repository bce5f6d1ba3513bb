:- mode total(in(array(integer)), out(integer)).
total(A, Sum) :-
    Sum := 0,
    for(I, 0, 2, ( Sum := Sum + A[I], Sum < 5 )).

:- mode bump(inout(array(integer))).
bump(A) :- A[0] := A[0] + 1.

twin(A) :- B = A, bump(B), forall(member(I, [0]), B[I] > 0), for(X, B, X > 0), B[1] = 7.
