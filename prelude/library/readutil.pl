% Reading lines, streams and whole files.
:- module(readutil, [read_line_to_codes/3, read_stream_to_codes/2, read_stream_to_codes/3,
                     read_file_to_string/3, read_file_to_codes/3, read_file_to_terms/3, '$reading_file'/4]).
:- meta_predicate '$reading_file'(+, +, -, 0).

%! read_line_to_codes(+Stream, -Line, ?Tail): Line is the next line with its newline, and then Tail, which is [] at the end.
read_line_to_codes(Stream, Line, Tail) :-
    read_string(Stream, "\n", "", Separator, String),
    (   Separator == -1
    ->  Tail = [], format(codes(Line), "~s", [String])
    ;   format(codes(Line, Tail), "~s~n", [String])
    ).

%! read_stream_to_codes(+Stream, -Codes): Codes is all that is left to read.
read_stream_to_codes(Stream, Codes) :- read_stream_to_codes(Stream, Codes, []).

%! read_stream_to_codes(+Stream, -Codes, ?Tail): Codes is all that is left to read, and then Tail.
read_stream_to_codes(Stream, Codes, Tail) :-
    read_string(Stream, _, String),
    format(codes(Codes, Tail), "~s", [String]).

%! read_file_to_string(+File, -String, +Options): String is the text of File. Options are those of open/4 and absolute_file_name/3.
read_file_to_string(File, String, Options) :- '$reading_file'(File, Options, In, read_string(In, _, String)).

%! read_file_to_codes(+File, -Codes, +Options): As read_file_to_string/3, with the option tail(Tail) too.
read_file_to_codes(File, Codes, Options) :-
    option(tail(Tail), Options, []),
    '$reading_file'(File, Options, In, read_stream_to_codes(In, Codes, Tail)).

%! read_file_to_terms(+File, -Terms, +Options): Terms are the clauses in File. Options are also those of read_term/3, and tail(Tail).
read_file_to_terms(File, Terms, Options) :-
    option(tail(Tail), Options, []),
    '$option_list'(Options, List),
    include(is_named([double_quotes, back_quotes, character_escapes, var_prefix, cycles, dotlists, syntax_errors, module]), List, ReadOptions),
    '$reading_file'(File, Options, In, read_terms(In, ReadOptions, Read, Tail)),
    Terms = Read.

read_terms(In, Options, Terms, Tail) :-
    read_term(In, Term, Options),
    ( Term == end_of_file -> Terms = Tail ; Terms = [Term|Rest], read_terms(In, Options, Rest, Tail) ).

% '$reading_file'(+File, +Options, -In, :Goal): In reads the file for as long as Goal has solutions left.
'$reading_file'(File, Given, In, Goal) :-
    '$option_list'(Given, Options),
    absolute_file_name(File, Path, [access(read)|Options]),
    include(is_named([encoding, type, bom, newline, eof_action, lock, wait, locale]), Options, OpenOptions),
    setup_call_cleanup(open(Path, read, In, OpenOptions), Goal, close(In)).

is_named(Names, Option) :- functor(Option, Name, 1), memberchk(Name, Names).
