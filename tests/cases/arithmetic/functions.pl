% Functions that not every release of SWI-Prolog has.

main :-
    forall(member(E, [gamma(5), gamma(-1), log2(8), log(2, 8), trunc(-2.5), cot(pi / 2) < 1.0e-9, cmpr(1, 1.5), cmpr(2, 2.0),
                      maxr(1, 1.0), minr(nan, 2), maxr(1, 1.5), lgamma(-2.5) < 0]),
           ( catch(value(E, X), error(X, _), true), writeq(E = X), nl )).

value(A < B, Holds) :- !, ( A < B -> Holds = true ; Holds = false ).
value(E, X) :- X is E.
