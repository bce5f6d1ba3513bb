% Parsing a file or a stream with a grammar. The whole input is read first.
:- module(pio, [phrase_from_file/2, phrase_from_file/3, phrase_from_stream/2, stream_to_lazy_list/2, syntax_error//1]).
:- meta_predicate phrase_from_file(//, +), phrase_from_file(//, +, +), phrase_from_stream(//, +).

%! phrase_from_file(:Grammar, +File): Grammar matches the codes of File.
phrase_from_file(Grammar, File) :- phrase_from_file(Grammar, File, []).

%! phrase_from_file(:Grammar, +File, +Options): As phrase_from_file/2, with the Options of open/4.
phrase_from_file(Grammar, File, Options) :-
    setup_call_cleanup(open(File, read, In, Options), stream_to_lazy_list(In, Codes), close(In)),
    phrase(Grammar, Codes).

%! phrase_from_stream(:Grammar, +Stream): Grammar matches all the codes that are left in Stream.
phrase_from_stream(Grammar, Stream) :- stream_to_lazy_list(Stream, Codes), phrase(Grammar, Codes).

%! stream_to_lazy_list(+Stream, -Codes): Codes is all the codes or bytes that are left in Stream. They are read at once.
stream_to_lazy_list(Stream, Codes) :-
    (   stream_property(Stream, type(binary))
    ->  bytes(Stream, Read), Codes = Read
    ;   read_string(Stream, _, Text), string_codes(Text, Codes)
    ).

bytes(Stream, Bytes) :-
    get_byte(Stream, Byte),
    ( Byte =:= -1 -> Bytes = [] ; Bytes = [Byte|Rest], bytes(Stream, Rest) ).

%! syntax_error(+Problem)//: Throws the error for text that cannot be read.
syntax_error(Problem) --> { syntax_error(Problem) }.
