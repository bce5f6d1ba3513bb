% iso
% An error names its predicate bare, and the extensions of the everyday dialect stay out of the way.

main :- goal(Goal), try(Goal), fail.
main.

try(Goal) :-
    catch(( Goal -> Outcome = yes ; Outcome = no ), error(Formal, Culprit), Outcome = error(Formal, Culprit)),
    writeq(Outcome), nl.

goal(assertz(_)).
goal(atom_length(f(a), _)).
goal(_ is 1 / 0).
goal(findall(_, true, a)).
goal(setof(_, true, a)).
goal(bagof(X, (_ ^ (X = 1) ; X = 2), _)).
goal(bagof(X, Y ^ (X = 1 ; Y = 2), [1, _])).
goal(put_byte(_)).
goal(put_byte(256)).
goal(put_byte(user_input, _)).
goal(get_byte(a)).
goal(current_prolog_flag(dialect, _)).
goal(set_prolog_flag(optimise, true)).
goal(set_prolog_flag(unknown, x)).
goal(write_term(a, [spacing(x)])).
goal(write_term(a, [attributes(none)])).
