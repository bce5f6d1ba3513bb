% Older names for built-ins.
:- module(backcomp, [concat/3, concat_atom/2, concat_atom/3, string_to_atom/2, string_to_list/2]).

%! concat(?Start, ?End, ?Whole): An older name for atom_concat/3.
concat(Start, End, Whole) :- atom_concat(Start, End, Whole).

%! concat_atom(+Parts, -Atom): An older name for atomic_list_concat/2.
concat_atom(Parts, Atom) :- atomic_list_concat(Parts, Atom).

%! concat_atom(?Parts, +Separator, ?Atom): An older name for atomic_list_concat/3.
concat_atom(Parts, Separator, Atom) :- atomic_list_concat(Parts, Separator, Atom).

%! string_to_atom(?String, ?Atom): As atom_string/2, with the arguments the other way round.
string_to_atom(String, Atom) :- atom_string(Atom, String).

%! string_to_list(?String, ?Codes): An older name for string_codes/2.
string_to_list(String, Codes) :- string_codes(String, Codes).
