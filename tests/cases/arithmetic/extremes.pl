% NaN passes through max and min by every way to them, and the inverse hyperbolics keep their digits.
main :-
    NaN is nan,
    forall(member(A-B, [1-NaN, NaN-1, 1.0-NaN, NaN-1.0, 100000000000000000000-NaN]),
           ( findall(X, extreme(A, B, X), Xs), sort(Xs, Found), MaxR is maxr(A, B), MinR is minr(A, B), writeln(Found-MaxR-MinR) )),
    forall(member(E, [atanh(-0.9999999999999999), atanh(-0.999999), acosh(1.000000000000001) * 1.0e8, asinh(-1.0e308),
                      acosh(1.0e308)]),
           ( X is E, format("~9f~n", [X]) )),
    forall(member(E, [acosh(0.5), acosh(-1), acosh(-3), acosh(-1.0e5), acosh(-1.0e10), atanh(2)]),
           ( catch(X is E, error(X, _), true), writeln(X) )).

extreme(A, B, X) :- X is max(A, B).
extreme(A, B, X) :- X is min(A, B).
extreme(A, B, X) :- X is max(0, min(A, B)).
extreme(A, B, X) :- member(E, [max(A, B), min(A, B)]), X is E.
extreme(A, B, X) :- max_list([A, B, 2], X) ; min_list([A, B, 2], X).
extreme(A, B, X) :- member(Spec, [max(Y), min(Y)]), aggregate_all(Spec, member(Y, [A, B, 2]), X).
