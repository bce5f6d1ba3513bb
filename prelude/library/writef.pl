% Formatted output in the Edinburgh style.
:- module(writef, [writef/1, writef/2, swritef/2, swritef/3]).

%! writef(+Format): As writef/2, with no arguments.
writef(Format) :- writef(Format, []).

%! writef(+Format, +Arguments): Writes a text with directives: %w, %d, %p, %q, %s, %n, %r, and %8l, %8r or %8c for columns.
writef(Format, Arguments) :- string_chars(Format, Chars), emit(Chars, Arguments).

%! swritef(-String, +Format): String is what writef/1 would write.
swritef(String, Format) :- swritef(String, Format, []).

%! swritef(-String, +Format, +Arguments): String is what writef/2 would write.
swritef(String, Format, Arguments) :- with_output_to(string(String), writef(Format, Arguments)).

emit([], _).
emit([Char|Chars], Arguments) :-
    (   Char == '%', directive(Chars, Rest, Arguments, Left)
    ->  emit(Rest, Left)
    ;   Char == (\), escape(Chars, Rest, Meant)
    ->  put_char(Meant), emit(Rest, Arguments)
    ;   put_char(Char), emit(Chars, Arguments)
    ).

directive([w|Rest], Rest, [Term|Left], Left) :- write(Term).
directive([d|Rest], Rest, [Term|Left], Left) :- write_canonical(Term).
directive([p|Rest], Rest, [Term|Left], Left) :- print(Term).
directive([q|Rest], Rest, [Term|Left], Left) :- writeq(Term).
directive([s|Rest], Rest, [Text|Left], Left) :- format("~s", [Text]).
directive([n|Rest], Rest, [Code|Left], Left) :- format("~c", [Code]).
directive([r|Rest], Rest, [Term, Times|Left], Left) :- forall(between(1, Times, _), write(Term)).
directive([f|Rest], Rest, Left, Left) :- flush_output.
directive(Chars, Rest, [Term|Left], Left) :-
    number_before(Chars, [Letter|Rest], Width),
    format(string(Text), "~w", [Term]),
    string_length(Text, Length),
    downcase_atom(Letter, Side),
    padding(Side, Width - Length, Before, After),
    tab(Before), write(Text), tab(After).

% A space keeps columns apart even if the text overruns.
padding(l, Room, 0, max(1, Room)).
padding(r, Room, max(1, Room), 0).
padding(c, Room, max(1, Room - Room // 2), max(1, Room // 2)).

escape([Letter|Rest], Rest, Char) :- memberchk(Letter-Char, [n-'\n', l-'\n', r-'\r', t-'\t', (\)-(\), '%'-'%']).
escape(Chars, Rest, Char) :- number_before(Chars, Rest, Code), char_code(Char, Code).

number_before(Chars, Rest, Number) :- digits(Chars, Digits, Rest), Digits \== [], number_chars(Number, Digits).

digits([Char|Chars], [Char|Digits], Rest) :- char_type(Char, digit), !, digits(Chars, Digits, Rest).
digits(Rest, [], Rest).
