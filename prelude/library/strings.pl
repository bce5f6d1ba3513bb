% Text of several lines.
:- module(strings, [string_lines/2, dedent_lines/3, indent_lines/3]).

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
