% The list library.

:- include('../drivers/goals').

case(append(_, _, [a, b])).
case(append([[a], [], [b, c]], _)).
case(member(_, [a, b])).
case(memberchk(f(_), [g, f(1), f(2)])).
case(memberchk(a, _)).
case(prefix(_, [a, b])).
case(select(_, [a, b], _)).
case(select(a, [a, b, a], x, _)).
case(selectchk(a, [a, b, a], _)).
case(delete([f(1), g, f(2)], f(_), _)).
case(nth0(1, [a, b], _)).
case(nth1(_, [a, b], _)).
case(nth0(2, _, a)).
case(nth1(0, [a], _)).
case(nth0(a, [a], _)).
case(nth0(1, _, x, [a, b])).
case(nth1(_, [a, b], _, _)).
case(last([a, b], _)).
case(nextto(_, _, [a, b, c])).
case(same_length([a, b], _)).
case(proper_length([a|_], _)).
case(reverse([a, b, c], _)).
case(reverse(_, [a, b])).
case(permutation([a, b, c], _)).
case(flatten([a, [b, [], [_]], c], _)).
case(clumped([a, a, b, a], _)).
case(numlist(1, 3, _)).
case(numlist(3, 1, _)).
case(sum_list([1, 2.5], _)).
case(max_list([1, 3, 2], _)).
case(min_list([], _)).
case(max_member(_, [a, f(x), 1])).
case(min_member(_, [a, f(x), 1])).
case(is_set([a, b, a])).
case(list_to_set([b, a, b, 1, 1.0], _)).
case(subset([a], [b, a])).
case(subtract([a, b, c], [b], _)).
case(intersection([a, b], [b, c], _)).
case(union([a, b], [b, c], _)).
case(pairs_keys_values(_, [a], [1])).
case(pairs_keys([a-1], _)).
case(pairs_values([a-1], _)).
case(group_pairs_by_key([a-1, a-2, b-3], _)).
case(transpose_pairs([a-2, b-1], _)).
case(map_list_to_pairs(atom_length, [ab, c], _)).
case(option(depth(_), [depth(3)])).
case(option(depth(_), [], 5)).
