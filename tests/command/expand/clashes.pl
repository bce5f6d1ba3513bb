% Names that the reading would use, clauses that stand apart, and directives that run.
:- discontiguous early/1.
early(likes(a, b)).
:- op(700, xfx, likes).

:- mode tick(inout).
:- dynamic tick/1.
tick(N) :- N := N + 1.

array_get(_, _, own).
main_loop(own).
early(c likes d).
check_type(_, _, _, own).
length(own, own).

:- A = array(1, 2), for(I, 0, 1, A[I] := A[I] * 2), print(A), nl.

main :-
    forall(early(E), ( print(E), nl )),
    A = array(1, 2), A0 = zero, A1 = one, _Twice = twice,
    for(I, 0, 1, for(_, 1, 2, tick(A[I]))),
    array_get(A, 0, Own), main_loop(Own), length(Own, _),
    print([A[0], A0, A1, Own, _Twice]), nl,
    ( A[0] > 1 -> A[1] := 0, Unused = 1 ; Unused = 2 ), A[1] >= 0,
    \+ early(Free), true ; \+ early(f(Free)), X = (-), print(X), nl.
