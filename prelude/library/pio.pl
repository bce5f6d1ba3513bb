% Parsing a file or a stream with a grammar. The input is read as the grammar needs it.
:- module(pio, [phrase_from_file/2, phrase_from_file/3, phrase_from_stream/2, stream_to_lazy_list/2, syntax_error//1,
                lazy_list_location//1, lazy_list_character_count//1]).
:- meta_predicate phrase_from_file(//, +), phrase_from_file(//, +, +), phrase_from_stream(//, +).

%! phrase_from_file(:Grammar, +File): Grammar matches the codes of File. One that leaves no choices behind runs in constant memory.
phrase_from_file(Grammar, File) :- phrase_from_file(Grammar, File, []).

%! phrase_from_file(:Grammar, +File, +Options): As phrase_from_file/2, with the Options of open/4.
phrase_from_file(Grammar, File, Options) :- '$reading_file'(File, Options, In, phrase_from_stream(Grammar, In)).

%! phrase_from_stream(:Grammar, +Stream): Grammar matches all the codes that are left in Stream.
phrase_from_stream(Grammar, Stream) :-
    stream_property(Stream, position(Start)),
    catch(parse(Grammar, Stream), error(syntax_error(Problem), Context), placed_error(Problem, Context, Stream, Start)),
    % What the grammar has kept of the input could not be read once the stream is closed.
    (   stream_property(Stream, reposition(true))
    ->  term_attvars(Grammar, Variables), include(is_end_of(Stream), Variables, Ends), maplist(lazy_list_materialize, Ends)
    ;   true
    ).

parse(Grammar, Stream) :- stream_to_lazy_list(Stream, Codes), phrase(Grammar, Codes).

is_end_of(Stream, End) :- '$lazy_end'(End, _:block(Stream, _, _)).

% A list that has been read to its end no longer knows its stream.
placed_error(Problem, Context, Stream, Start) :-
    (   subsumes_term(end_of_file-_, Context), Context = _-Left, go_back(Left, Stream, Start)
    ->  '$stream_place'(Stream, Place), throw(error(syntax_error(Problem), Place))
    ;   '$rethrow'(error(syntax_error(Problem), Context))
    ).

go_back(0, _, _) :- !.
go_back(Left, Stream, Start) :-
    stream_property(Stream, reposition(true)),
    stream_property(Stream, type(text)),
    character_count(Stream, End),
    stream_position_data(char_count, Start, First),
    Count is End - Left - First,
    set_stream_position(Stream, Start),
    forall(between(1, Count, _), get_code(Stream, _)).

%! stream_to_lazy_list(+Stream, -Codes): Codes is a lazy list of the codes or bytes that are left in Stream.
stream_to_lazy_list(Stream, Codes) :- lazy_rest(Stream, "", Codes).

% Recent is the text just before the end, for finding the column of a place in it.
lazy_rest(Stream, Recent, End) :- '$stream_place'(Stream, Place), lazy_list(block(Stream, Place, Recent), End).

block(Stream, _, Earlier, Codes, Tail) :-
    '$read_arrived'(Stream, Codes, Tail),
    (   Codes == Tail
    ->  Tail = []
    ;   findall(Text, ( Tail = [], string_codes(Text, Codes) ), [Text]),
        ( sub_string(Earlier, _, 4096, 0, Kept) -> true ; Kept = Earlier ),
        string_concat(Kept, Text, Recent),
        lazy_rest(Stream, Recent, Tail)
    ).

%! syntax_error(+Problem)//: Throws the error for text that cannot be read, with the place that the grammar has come to.
syntax_error(Problem) --> lazy_list_location(Place), { throw(error(syntax_error(Problem), Place)) }.

%! lazy_list_character_count(-Count)//: The grammar has read Count characters. In a list that has been read whole, Count is `end_of_file-Left`.
lazy_list_character_count(Count, Here, Here) :-
    '$list_shape'(Here, Ahead, End),
    ( '$lazy_end'(End, _:block(_, Place, _)) -> arg(4, Place, All), Count is All - Ahead ; Count = end_of_file-Ahead ).

%! lazy_list_location(-Place)//: Place is `file(Name, Line, Column, Count)` or `stream(Stream, Line, Column, Count)`, or else `end_of_file-Left`.
lazy_list_location(Place, Here, Here) :-
    '$list_shape'(Here, Ahead, End),
    (   '$lazy_end'(End, _:block(_, Last, Recent))
    ->  Last =.. [Kind, Source, LastLine, LastColumn, LastCount],
        newlines(Ahead, Here, 0, Newlines),
        Line is LastLine - Newlines,
        Count is LastCount - Ahead,
        ( Newlines =:= 0 -> Column is max(0, LastColumn - Ahead) ; column(Recent, Ahead, Column) ),
        Place =.. [Kind, Source, Line, Column, Count]
    ;   Place = end_of_file-Ahead
    ).

newlines(Left, Codes, Count0, Count) :-
    (   Left =:= 0 -> Count = Count0
    ;   Codes = [Code|Rest], Fewer is Left - 1,
        ( Code == 0'\n -> Count1 is Count0 + 1 ; Count1 = Count0 ),
        newlines(Fewer, Rest, Count1, Count)
    ).

column(Recent, Ahead, Column) :-
    ( sub_string(Recent, 0, _, Ahead, Before) -> true ; Before = "" ),
    split_string(Before, "\n", "", Lines),
    last(Lines, Line),
    string_length(Line, Column).
