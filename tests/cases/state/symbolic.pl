% A range in the type of a symbolic argument is its domain.
:- type digit = 0..9.
:- mode digit(symbolic(digit)), bits(symbolic(list(0..1))), cell(symbolic(array(0..1, 1..2)), symbolic(atom)).
digit(_).
bits(_).
cell(Row, Name) :- Row[0] = 2, Name = first.

main :-
    findall(X, ( digit(X), member(X, [-1, 0, 9, 10]) ), Digits), writeln(Digits),
    ( digit(10) -> writeln(wrong) ; writeln(outside) ),
    catch(digit(a), error(Error, _), writeln(Error)),
    findall(A-B, ( bits([A, B]), between(0, 2, A), B = A ), Bits), writeln(Bits),
    findall(Y-Name, ( cell(array(_, Y), Name), between(0, 3, Y) ), Cells), writeln(Cells).
