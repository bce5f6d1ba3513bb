% Text of any kind, and terms as text.
:- module(any_text, [text_concat/3, text_length/2, atomics_to_string/2, get_string_code/3,
                     sub_atom_icasechk/3, term_to_atom/2, term_string/2, term_string/3, atom_to_term/3]).

%! text_concat(?Start, ?End, ?Whole): Whole is Start followed by End. Results are of the kind of text that is given.
text_concat(Start, End, Whole) :-
    Texts = [Start, End, Whole],
    (   member(Kind, [string, codes, chars]), member(Text, Texts), is_kind(Kind, Text)
    ->  true
    ;   Kind = atom
    ),
    maplist(known_text, Texts, Strings),
    Strings = [A, B, C],
    string_concat(A, B, C),
    maplist(found_text(Kind), Texts, Strings).

is_kind(string, Text) :- string(Text).
is_kind(codes, Text) :- nonvar(Text), ( Text = [Code|_] -> integer(Code) ; Text == [] ).
is_kind(chars, Text) :- nonvar(Text), Text = [Char|_], atom(Char).

known_text(Text, String) :- ( var(Text) -> true ; String = Text ).

found_text(Kind, Text, String) :- ( var(Text) -> string_as(Kind, String, Text) ; true ).

string_as(string, String, String).
string_as(atom, String, Atom) :- atom_string(Atom, String).
string_as(codes, String, Codes) :- string_codes(String, Codes).
string_as(chars, String, Chars) :- string_chars(String, Chars).

%! text_length(+Text, -Length): Text has Length characters.
text_length(Text, Length) :- string_length(Text, Length).

%! atomics_to_string(+Parts, -String): String is the texts in Parts, joined.
atomics_to_string(Parts, String) :- atomics_to_string(Parts, '', String).

%! get_string_code(+Index, +Text, -Code): As string_code/3, but an index out of range is an error.
get_string_code(Index, Text, Code) :-
    must_be(integer, Index),
    (   Index > 0, string_code(Index, Text, Found)
    ->  Code = Found
    ;   string_length(Text, Length), domain_error(range(1, Length), Index)
    ).

%! sub_atom_icasechk(+Text, ?Before, +Part): Part first occurs in Text after Before characters, whatever their case.
sub_atom_icasechk(Text, Before, Part) :-
    string_lower(Text, LowerText),
    string_lower(Part, LowerPart),
    once(sub_string(LowerText, Before, _, _, LowerPart)).

%! term_to_atom(?Term, ?Atom): Atom reads as Term. If Atom is unbound, it is Term written with quotes.
term_to_atom(Term, Atom) :- term_text(Term, Atom, atom(Atom), []).

%! term_string(?Term, ?String): String reads as Term. If String is unbound, it is Term written with quotes.
term_string(Term, String) :- term_string(Term, String, []).

%! term_string(?Term, ?String, +Options): As term_string/2, with the options of read_term/2 or write_term/2.
term_string(Term, String, Options) :- term_text(Term, String, string(String), Options).

term_text(Term, Text, Sink, Options) :-
    (   var(Text)
    ->  format(Sink, "~W", [Term, [quoted(true)|Options]])
    ;   read_term_from_atom(Text, Term, Options)
    ).

%! atom_to_term(+Text, -Term, -Bindings): Text reads as Term, whose variables Bindings lists as Name = Variable.
atom_to_term(Text, Term, Bindings) :- read_term_from_atom(Text, Term, [variable_names(Bindings)]).
