% Lengths, and relations between integers.

:- include('../drivers/goals').

case(length([a, b], _)).
case(length([a|_], 3)).
case(length([a, b|_], 1)).
case(limit(3, length([a|_], _))).
case(length(L, L)).
case(length([a|b], _)).
case(length(_, -1)).
case(length([], a)).
case(is_list([a])).
case(is_list([a|_])).
case(\+ \+ (L = [a|L], \+ is_list(L), catch(length(L, _), error(type_error(list, _), _), true))).
case(between(1, 3, _)).
case(between(3, 1, _)).
case(between(1, 3, 3)).
case(between(1, 3, 4)).
case(limit(2, between(-1, inf, _))).
case(between(1, infinite, 100000000000000000000)).
case(between(576460752303423486, 576460752303423489, _)).
case(between(_, 3, 1)).
case(between(1, a, _)).
case(between(1, 3, a)).
case(succ(3, _)).
case(succ(_, 4)).
case(succ(_, 0)).
case(succ(576460752303423487, _)).
case(succ(_, _)).
case(succ(-1, _)).
case(succ(a, _)).
case(plus(1, 2, _)).
case(plus(1, _, -3)).
case(plus(_, 2, 100000000000000000000)).
case(plus(1, 2, 4)).
case(plus(_, _, 1)).
