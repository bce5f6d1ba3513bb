% Text of any kind, and terms as text.
:- module(strings, [text_concat/3, text_length/2, atomics_to_string/2, get_string_code/3, normalize_space/2,
                    sub_atom_icasechk/3, string_lines/2, dedent_lines/3, indent_lines/3,
                    term_to_atom/2, term_string/2, term_string/3, atom_to_term/3,
                    concat/3, concat_atom/2, concat_atom/3, string_to_atom/2, string_to_list/2]).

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

%! normalize_space(+Sink, +Text): Writes Text with one space between its words, and none around them.
normalize_space(Sink, Text) :-
    atom_string(Text, String),
    Spaces = " \t\n\r\v\f\x1680\\x2000\\x2001\\x2002\\x2003\\x2004\\x2005\\x2006\\x2008\\x2009\\x200a\\x2028\\x2029\\x205f\\x3000\",
    split_string(String, Spaces, Spaces, Words),
    atomics_to_string(Words, " ", Normal),
    format(Sink, "~s", [Normal]).

%! sub_atom_icasechk(+Text, ?Before, +Part): Part first occurs in Text after Before characters, whatever their case.
sub_atom_icasechk(Text, Before, Part) :-
    string_lower(Text, LowerText),
    string_lower(Part, LowerPart),
    once(sub_string(LowerText, Before, _, _, LowerPart)).

%! string_lines(?String, ?Lines): String is the Lines, each ended by a newline, which the last may lack.
string_lines(String, Lines) :-
    (   var(String)
    ->  must_be(list, Lines), append(Lines, [""], Parts), atomics_to_string(Parts, "\n", String)
    ;   split_string(String, "\n", "", Parts),
        ( append(Ended, [""], Parts), Lines = Ended -> true ; Lines = Parts )
    ).

%! dedent_lines(+Text, -String, +Options): Removes the indentation that all lines share, made of chars(Chars), by default spaces and tabs. With tab(Width), a tab is as good as the spaces to the next stop.
dedent_lines(Text, String, Options) :-
    '$option'(chars(Blanks), text, Options, " \t"),
    '$option'(tab(Tab), nonneg, Options, 0),
    split_string(Text, "\n", "", Lines),
    findall(Columns, ( member(Line, Lines), indentation(Line, Blanks, Chars), columns(Chars, Tab, 0, Columns) ), All),
    (   All = [First|Others]
    ->  foldl(common_start, Others, First, Shared), maplist(without_start(Shared, Tab), Lines, Dedented)
    ;   maplist(trimmed(Blanks), Lines, Dedented)
    ),
    atomics_to_string(Dedented, "\n", String).

trimmed(Blanks, Line, Bare) :- split_string(Line, "", Blanks, [Bare]).

% Fails for a blank line, which may have the first half of a CRLF.
indentation(Line, Blanks, Chars) :-
    sub_string(Line, Width, 1, After, Char),
    \+ sub_string(Blanks, _, _, _, Char),
    !,
    Char-After \== "\r"-0,
    sub_string(Line, 0, Width, _, Start), string_chars(Start, Chars).

% What each column holds.
columns([], _, _, []).
columns([Char|Chars], Tab, Column, Columns) :-
    char_columns(Char, Tab, Column, Own, Next), append(Own, Rest, Columns), columns(Chars, Tab, Next, Rest).

char_columns(Char, Tab, Column, Own, Next) :-
    (   Char == '\t', Tab > 0
    ->  Next is (Column // Tab + 1) * Tab, Last is Next - 1, findall(' ', between(Column, Last, _), Own)
    ;   Own = [Char], Next is Column + 1
    ).

common_start(One, Other, Common) :-
    ( One = [Char|Ones], Other = [Char|Others] -> Common = [Char|Rest], common_start(Ones, Others, Rest) ; Common = [] ).

without_start(Shared, Tab, Line, Rest) :-
    string_chars(Line, Chars), drop_columns(Shared, Tab, 0, Chars, Left), string_chars(Rest, Left).

drop_columns(Shared, Tab, Column, Chars, Left) :-
    (   Shared = [_|_], Chars = [Char|Later], char_columns(Char, Tab, Column, Own, Next),
        ( append(Own, More, Shared) -> Over = [] ; append(Shared, Over, Own), More = [] )
    ->  append(Over, Kept, Left), drop_columns(More, Tab, Next, Later, Kept)
    ;   Left = Chars
    ).

%! indent_lines(+Prefix, +Text, -String): Puts Prefix before each line that is not blank.
indent_lines(Prefix, Text, String) :-
    split_string(Text, "\n", "", Lines),
    maplist(indent_line(Prefix), Lines, Indented),
    atomics_to_string(Indented, "\n", String).

indent_line(Prefix, Line, Indented) :-
    ( indentation(Line, " \t", _) -> string_concat(Prefix, Line, Indented) ; Indented = Line ).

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
