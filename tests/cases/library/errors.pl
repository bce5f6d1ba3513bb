% Checking types and raising errors.

:- include('../drivers/goals').

case(must_be(integer, 1)).
case(must_be(integer, a)).
case(must_be(atom, _)).
case(must_be(positive_integer, 0)).
case(must_be(nonneg, -1)).
case(must_be(list, [a|_])).
case(must_be(list(integer), [1, a])).
case(must_be(boolean, maybe)).
case(must_be(oneof([a, b]), c)).
case(must_be(between(1, 3), 4)).
case(must_be(var, a)).
case(must_be(callable, 1)).
case(is_of_type(chars, [a])).
case(is_of_type(list, foo)).
case(type_error(tree, 1)).
case(domain_error(colour, 1)).
case(existence_error(key, k)).
