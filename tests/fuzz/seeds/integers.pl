step(0, X, X) :- !.
step(N, X, Z) :- Y is (X * X * 3 - 18446744073709551616) mod (7 ^ 90) + X // -4294967297, M is N - 1, step(M, Y, Z).
main :-
    A is 2 ** 128 - 1, step(5, A, B), C is (A + B) * (A - B) rem 340282366920938463463374607431768211297,
    D is gcd(B, C) << 65 >> 3 xor -A, E is powm(abs(D), 65537, A) div 9223372036854775807, F is float(E),
    format("~d ~16r ~e", [C, D, F]), msort([A, B, C, F], _), number_codes(D, Codes), number_codes(_, Codes).
