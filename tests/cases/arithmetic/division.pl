% Division by a constant is compiled to a multiplication. It must agree with division by a variable.
main :-
    forall(dividend(N), agrees(N)),
    aggregate_all(count, dividend(_), Count),
    write(agreed(Count)), nl.

dividend(N) :-
    member(Bits, [0, 8, 16, 32, 47, 48, 49, 59, 64]),
    member(Multiple, [1, 3, 7, 10, 65535]),
    between(-2, 2, Near),
    member(Sign, [1, -1]),
    N is Sign * (((1 << Bits) - 1) // Multiple * Multiple + Near).

agrees(N) :-
    same(N, 2, Q2, R2), Q2 =:= N // 2, R2 =:= N mod 2,
    same(N, 3, Q3, R3), Q3 =:= N // 3, R3 =:= N mod 3,
    same(N, 7, Q7, R7), Q7 =:= N // 7, R7 =:= N mod 7,
    same(N, 10, Q10, R10), Q10 =:= N // 10, R10 =:= N mod 10,
    same(N, 65535, Q, R), Q =:= N // 65535, R =:= N mod 65535.

same(N, Divisor, Quotient, Remainder) :- Quotient is N // Divisor, Remainder is N mod Divisor.
