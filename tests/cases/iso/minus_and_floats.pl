% iso
% A minus encloses a number or an infix operation, and an exponent has no plus.
main :-
    forall(member(T, [-(a^2), -(1^2), -(1), -(-(1)), -(-1), -(a), -(-(a)), -(f(a)), -([a]), -(a+b), -((a,b)), 1.0e100, 1.0e-100]),
           ( writeq(T), nl )),
    number_codes(1.0e100, Codes), atom_codes(Atom, Codes), write(Atom), nl.
