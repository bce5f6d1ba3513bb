% Integers, big integers and floats, as is/2 gives them.

:- include('../drivers/goals').

case(_ is 7 / 2).
case(_ is 8 / 2).
case(_ is -7 // 2).
case(_ is -7 div 2).
case(_ is -7 mod 2).
case(_ is -7 rem 2).
case(_ is 2 ** 3).
case(_ is 2 ** -1).
case(_ is 2 ^ 100).
case(_ is 2.0 ** 3).
case(_ is 576460752303423487 + 1).
case(_ is -576460752303423488 - 1).
case(_ is 4294967296 * 4294967296).
case(_ is 2 ^ 100 - (2 ^ 100 - 1)).
case(_ is 1 << 70).
case(_ is -(2 ^ 70) >> 68).
case(_ is \ 5).
case(_ is 5 xor 3).
case(_ is gcd(2 ^ 80, 6 ^ 40)).
case(_ is msb(1000)).
case(_ is abs(-576460752303423488)).
case(_ is sign(-2.5)).
case(_ is min(1, 1.5)).
case(_ is round(-2.5)).
case(_ is truncate(1.0e20)).
case(_ is ceiling(2.1)).
case(_ is float(2 ^ 70)).
case(_ is sqrt(2)).
case(_ is 0.1 + 0.2).
case(_ is 1 / 0).
case(_ is 1 mod 0).
case(_ is sqrt(-1)).
case(_ is 1.0e308 * 10).
case(_ is 1.5 mod 2).
case(_ is foo + 1).
case(_ is _ + 1).
case(1 =:= 1.0).
case(2 ^ 70 > 1.0e20).
case(2 ^ 70 < 2 ^ 69).
case(a < 1).
