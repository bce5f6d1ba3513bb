% Measuring, spelling, joining and splitting atoms.

:- include('../drivers/goals').

case(atom_length(hello, _)).
case(atom_length('', _)).
case(atom_length(-1.5, _)).
case(atom_length("ab", _)).
case(atom_length(_, _)).
case(atom_length(a, a)).
case(atom_chars(abc, _)).
case(atom_chars(_, ['1', '2'])).
case(atom_chars(12, [_|_])).
case(atom_codes(_, "ab")).
case(atom_codes(ab, _)).
case(atom_chars(_, [a|_])).
case(atom_chars(_, [a, f(b)])).
case(atom_codes(_, [-1])).
case(atom_chars(_, foo)).
case(char_code(a, _)).
case(char_code(_, 98)).
case(char_code(_, _)).
case(char_code(ab, _)).
case(char_code(_, a)).
case(number_codes(_, " 12")).
case(number_chars(_, ['0', x, f])).
case(number_chars(1, ['0', '1'])).
case(number_chars(-2.5, _)).
case(number_chars(_, ['1', ' '])).
case(number_codes(a, _)).
case(atom_number('0x1A', _)).
case(atom_number('-1.5e3', _)).
case(atom_number(' 1', _)).
case(atom_number('1a', _)).
case(atom_number(_, 7)).
case(atom_number(1, _)).
case(atom_concat(a, 1, _)).
case(atom_concat(_, _, abc)).
case(atom_concat(X, X, abab)).
case(atom_concat(ab, _, abc)).
case(atom_concat(_, c, abc)).
case(atom_concat(b, _, abc)).
case(atom_concat(1, 2, 12)).
case(atom_concat(_, a, _)).
case(sub_atom(ab, _, _, _, _)).
case(sub_atom(abc, 1, _, _, _)).
case(sub_atom(abc, _, 2, _, _)).
case(sub_atom(abc, _, _, 1, _)).
case(sub_atom(abc, 1, _, 1, _)).
case(sub_atom(abc, _, 2, 0, _)).
case(sub_atom(abc, 2, 2, _, _)).
case(sub_atom(aaab, _, _, _, aa)).
case(sub_atom(ab, _, _, _, '')).
case(sub_atom(abab, _, _, 0, ab)).
case(sub_atom(abc, _, 2, _, b)).
case(sub_atom(123, _, 2, _, _)).
case(sub_atom(abc, -1, _, _, _)).
case(sub_atom(_, _, _, _, a)).
case(atomic_list_concat([a, 1, "s", 2.5], _)).
case(atomic_list_concat([a, b], ', ', _)).
case(atomic_list_concat(_, ',', 'a,,1,')).
case(atomic_list_concat([a, _], '--', 'a--b')).
case(atomic_list_concat(_, '', abc)).
case(atomic_list_concat([a, _], _)).
case(atomic_list_concat([f(x)], _)).
case(forall(member(N, [1, 63, 64, 65, 128, 200]), indexes_wide_characters(N))).

% The characters take from one to four bytes each.
indexes_wide_characters(N) :-
    findall(Code, ( between(1, N, I), J is I mod 4, nth0(J, [97, 233, 8364, 128512], Code) ), Codes),
    atom_codes(Atom, Codes),
    atom_length(Atom, N),
    atom_chars(Atom, Chars),
    findall(Char, sub_atom(Atom, _, 1, _, Char), Chars),
    Chars = [First|_],
    findall(I, nth0(I, Chars, First), Places),
    findall(I, sub_atom(Atom, I, _, _, First), Places),
    findall(Start, atom_concat(Start, _, Atom), Starts),
    findall(Start, sub_atom(Atom, 0, _, _, Start), Starts).
