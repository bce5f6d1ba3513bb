% A built-in leaves no choice point on its last answer.

main :-
    forall(case(Goal),
           (   findall(Done, call_cleanup(Goal, Done = last), Marks),
               numbervars(Goal-Marks, 0, _),
               writeq(Goal-Marks), nl
           )).

case(between(1, 2, _)).
case(between(1, 3, 2)).
case(length([a], _)).
case(length(_, 2)).
case(atom_concat(_, _, a)).
case(atom_concat(a, _, ab)).
case(sub_atom(ab, 1, 1, _, _)).
case(sub_atom(ab, _, 1, _, _)).
case(sub_atom(ab, _, _, 0, b)).
case(current_predicate(main/0)).
case(member(_, [a, b])).
case(append([a], [b], _)).
case(nth1(2, [a, b, c], _)).
case(maplist(succ, [1, 2], _)).
case(foldl(plus, [1, 2], 0, _)).
