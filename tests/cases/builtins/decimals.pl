% The digits of every script are decimal, and each has its weight.
main :-
    forall(member(Char, ['7', '\x663\', '\x1D7E3\', '\xB2\', '\x2167\', a]),
           ( char_type(Char, decimal(Weight)) -> writeln(Weight) ; writeln(none) )).
