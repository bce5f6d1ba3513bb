% Helpers for streams: copying, positions, and asking the user.
:- module(streams, [copy_stream_data/2, copy_stream_data/3, stream_position_data/3, get_single_char/1,
                    prompt/2, prompt1/1, current_stream/3, read_clause/3, write_length/3, stream_pair/3,
                    '$stream_place'/2]).
:- dynamic chosen_prompt/1.

%! copy_stream_data(+In, +Out): Writes all that is left of In to Out.
copy_stream_data(In, Out) :- copy_stream_data(In, Out, inf).

%! copy_stream_data(+In, +Out, +Count): Writes at most Count characters or bytes of In to Out.
copy_stream_data(In, Out, Count) :-
    ( stream_property(In, type(binary)) -> Get = get_byte(In) ; Get = get_code(In) ),
    ( stream_property(Out, type(binary)) -> Put = put_byte(Out) ; Put = put_code(Out) ),
    ignore(( between(1, Count, _), call(Get, Unit), ( Unit == -1 -> true ; call(Put, Unit), fail ) )).

%! stream_position_data(?Field, +Position, -Value): A position has this char_count, line_count, line_position or byte_count.
stream_position_data(char_count, '$stream_position'(Count, _, _, _), Count).
stream_position_data(line_count, '$stream_position'(_, Count, _, _), Count).
stream_position_data(line_position, '$stream_position'(_, _, Count, _), Count).
stream_position_data(byte_count, '$stream_position'(_, _, _, Count), Count).

%! get_single_char(-Code): Reads one key at a terminal, and otherwise a line, for its first character that is not blank. Code is -1 at the end.
get_single_char(Code) :-
    stream_property(user_input, tty(true)),
    predicate_property(user:'$terminal_key'(_), defined),
    !,
    flush_output(user_output),
    call(user:'$terminal_key', Key),
    Code = Key.
get_single_char(Code) :-
    get_code(user_input, First),
    (   memberchk(First, `\s\t`)
    ->  get_single_char(Code)
    ;   ( memberchk(First, [-1, 0'\n]) -> true ; skip(user_input, 0'\n) ),
        Code = First
    ).

%! prompt(-Old, +New): Keeps a prompt for programs that save and restore it. Reading shows none.
prompt(Old, New) :-
    ( chosen_prompt(Prompt) -> Old = Prompt ; Old = '|: ' ),
    must_be(atom, New),
    retractall(chosen_prompt(_)),
    assertz(chosen_prompt(New)).

%! prompt1(+Text): Shows a prompt, if the user's input is a terminal.
prompt1(Text) :- ( stream_property(user_input, tty(true)) -> write(user_output, Text), ttyflush ; true ).

%! current_stream(?Object, ?Mode, ?Stream): Stream is open to read or to write. Object is its file, or [] if it has none.
current_stream(Object, Mode, Stream) :-
    stream_property(Stream, mode(Opened)),
    ( Opened == read -> Mode = read ; Mode = write ),
    ( stream_property(Stream, file_name(File)) -> Object = File ; Object = [] ).

%! read_clause(+Stream, -Term, +Options): Reads a term, as read_term/3 does.
read_clause(Stream, Term, Options) :- read_term(Stream, Term, Options).

%! write_length(@Term, -Length, +Options): write_term/2 would write Length characters. Fails beyond max_length(Most).
write_length(Term, Length, Options) :-
    with_output_to(string(Text), write_term(Term, Options)),
    string_length(Text, Found),
    ( memberchk(max_length(Most), Options) -> Found =< Most ; true ),
    Length = Found.

%! stream_pair(?Pair, ?In, ?Out): Pair is one stream that reads from In and writes to Out. Of a plain stream, one side stays unbound.
stream_pair(Pair, In, Out) :-
    (   var(Pair) -> must_go(In, input), must_go(Out, output), Pair = '$stream_pair'(In, Out)
    ;   Pair = '$stream_pair'(_, _) -> Pair = '$stream_pair'(In, Out)
    ;   stream_property(Pair, input) -> In = Pair
    ;   Out = Pair
    ).

must_go(Stream, Direction) :- must_be(nonvar, Stream), ( stream_property(Stream, Direction) -> true ; permission_error(Direction, stream, Stream) ).

% '$stream_place'(+Stream, -Place): Where Stream is, as the context of an error says it.
'$stream_place'(Stream, Place) :-
    line_count(Stream, Line), line_position(Stream, Column), character_count(Stream, Count),
    ( stream_property(Stream, file_name(File)) -> Place = file(File, Line, Column, Count) ; Place = stream(Stream, Line, Column, Count) ).
