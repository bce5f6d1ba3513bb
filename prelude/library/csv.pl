% Comma-separated values. A row is row(Field, ...), and a field is an atom or a number.
:- module(csv, [csv_read_file/2, csv_read_file/3, csv_read_file_row/3, csv_read_stream/3, csv_options/2, csv_read_row/3,
                csv_write_file/2, csv_write_file/3, csv_write_stream/3, csv//1, csv//2]).

%! csv_read_file(+File, -Rows): Rows are those of File. One that ends in `.tsv` is separated by tabs.
csv_read_file(File, Rows) :- csv_read_file(File, Rows, []).

%! csv_read_file(+File, -Rows, +Options): The same, with the options of csv_options/2 and open/4.
csv_read_file(File, Rows, Options) :-
    for_file(File, Options, Own),
    '$reading_file'(File, Own, In, csv_read_stream(In, Rows, Own)).

for_file(File, Options, Own) :-
    (   \+ compound(File), nonvar(File), file_name_extension(_, Extension, File), downcase_atom(Extension, tsv)
    ->  merge_options(Options, [separator(0'\t)], Own)
    ;   '$option_list'(Options, Own)
    ).

%! csv_read_stream(+Stream, -Rows, +Options): Rows are all that are left in Stream.
csv_read_stream(In, Rows, Options) :-
    csv_options(Reader, Options),
    skip_header(In, Options),
    read_rows(In, Reader, Read),
    Rows = Read.

read_rows(In, Reader, Rows) :- next_row(In, Reader, _, Row), ( Row == end_of_file -> Rows = [] ; Rows = [Row|Rest], read_rows(In, Reader, Rest) ).

%! csv_read_file_row(+File, -Row, +Options): Row is each row of File in turn, in constant memory. The option `line(Line)` gives where it starts.
csv_read_file_row(File, Row, Options) :-
    for_file(File, Options, Own),
    option(line(Line), Own, _),
    csv_options(Reader, Own),
    '$reading_file'(File, Own, In, each_row(In, Own, Reader, Line-Row)).

each_row(In, Options, Reader, Found) :-
    skip_header(In, Options),
    (   stream_property(In, reposition(true))
    ->  stream_property(In, position(Start)), check_separator(In, Reader), set_stream_position(In, Start)
    ;   true
    ),
    repeat,
    next_row(In, Reader, Line, Row),
    ( Row == end_of_file -> !, fail ; Found = Line-Row ).

% Reads on for as long as the file may have another separator, so that the error comes before any row.
check_separator(In, Reader) :- repeat, ( arg(2, Reader, trusted) -> true ; next_row(In, Reader, _, end_of_file) ), !.

skip_header(In, Options) :- ( option(skip_header(Lead), Options) -> atom_string(Lead, Start), skip_lines(In, Start) ; true ).

skip_lines(In, Start) :-
    string_length(Start, Length),
    (   \+ at_end_of_stream(In), ( peek_string(In, Length, Start) ; peek_code(In, Code), memberchk(Code, `\r\n`) )
    ->  read_line_to_string(In, _), skip_lines(In, Start)
    ;   true
    ).

%! csv_options(-Reader, +Options): Reader reads with `separator(Code)`, `convert(false)`, `strip(true)`, `ignore_quotes(true)`, `case(up or down)`, `functor(Name)`, `arity(N)` and `match_arity(false)`. Files and streams also take `skip_header(Start)`.
csv_options('$csv'(csv(Separator, Quoting, Strip, Convert, Case, Name, Arity), Doubt), Options) :-
    separator(Options, Separator),
    '$option'(ignore_quotes(Ignores), boolean, Options, false),
    '$option'(strip(Strip), boolean, Options, false),
    '$option'(convert(Convert), boolean, Options, true),
    '$option'(case(Case), oneof([preserve, up, down]), Options, preserve),
    '$option'(functor(Name), atom, Options, row),
    '$option'(match_arity(Matches), boolean, Options, true),
    ( Ignores == true -> Quoting = false ; Quoting = true ),
    (   Matches == false -> Arity = any
    ;   option(arity(Arity), Options, _), ( var(Arity) -> true ; must_be(positive_integer, Arity) )
    ),
    ( option(separator(_), Options) -> Doubt = trusted ; Doubt = unread ).

separator(Options, Code) :- '$option'(separator(Code), code, Options, 0',).

%! csv_read_row(+Stream, -Row, +Reader): Row is the next one, or `end_of_file`. Reader comes from csv_options/2.
csv_read_row(In, Row, Reader) :-
    must_be(nonvar, Reader),
    ( Reader = '$csv'(_, _) -> next_row(In, Reader, _, Read), Row = Read ; type_error(csv_options, Reader) ).

% The second part of a reader is `trusted`, `unread`, or doubt(Place, Counts) for as long as each row has been one field,
% with the same Separator-Count.
next_row(In, Reader, Line, Row) :-
    Reader = '$csv'(Format, Doubt),
    arg(7, Format, Arity),
    (   Doubt == trusted, nonvar(Arity)
    ->  '$csv_row'(In, Format, Line, Row)
    ;   duplicate_term(Format, Own), '$csv_row'(In, Own, Line, Read),
        % The first row sets the arity for good, for a loop that is driven by failure.
        ( var(Arity), arg(7, Own, Count), nonvar(Count) -> nb_setarg(7, Format, Count), Arity = Count ; true ),
        note_row(Read, In-Line, Reader),
        Row = Read
    ).

note_row(end_of_file, _, Reader) :-
    !,
    (   arg(2, Reader, doubt(In-Line, [Separator-_|_]))
    ->  nb_setarg(2, Reader, unread), '$csv_misread'(In, Line, Separator)
    ;   true
    ).
note_row(Row, Place, Reader) :-
    arg(2, Reader, Doubt),
    other_separators(Row, Counts),
    (   Doubt == unread, Counts \== [] -> nb_setarg(2, Reader, doubt(Place, Counts))
    ;   Doubt = doubt(First, Earlier), intersection(Earlier, Counts, Still), Still \== []
    ->  ( Still == Earlier -> true ; nb_setarg(2, Reader, doubt(First, Still)) )
    ;   nb_setarg(2, Reader, trusted)
    ).

other_separators(Row, Counts) :- ( Row =.. [_, Field] -> convlist(counted(Field), [;, '\t'], Counts) ; Counts = [] ).

counted(Field, Separator, Separator-Count) :- split_string(Field, Separator, "", [_|Parts]), length(Parts, Count), Count > 0.

%! csv_write_file(+File, +Rows): Writes Rows to File, with CRLF after each.
csv_write_file(File, Rows) :- csv_write_file(File, Rows, []).

%! csv_write_file(+File, +Rows, +Options): The same, with `separator(Code)`, `encoding(Name)` and `bom(true)`.
csv_write_file(File, Rows, Options) :-
    for_file(File, Options, Own),
    check_rows(Rows, Own, Separator),
    findall(Option, ( member(Option, [encoding(_), bom(_)]), option(Option, Own) ), OpenOptions),
    setup_call_cleanup(open(File, write, Out, OpenOptions), write_rows(Rows, Separator, Out), close(Out)).

%! csv_write_stream(+Stream, +Rows, +Options): Writes Rows to Stream, with the option `separator(Code)`.
csv_write_stream(Out, Rows, Options) :- check_rows(Rows, Options, Separator), write_rows(Rows, Separator, Out).

% This comes first, so that a bad row does not cost the file its old text.
check_rows(Rows, Options, Separator) :-
    separator(Options, Code),
    char_code(Separator, Code),
    must_be(list(compound), Rows),
    forall(( member(Row, Rows), arg(_, Row, Field), \+ atomic(Field) ), must_be(atomic, Field)).

write_rows(Rows, Separator, Out) :-
    atom_concat(Separator, '"\r\n', Specials),
    forall(member(Row, Rows), ( Row =.. [_|Fields], write_row(Fields, Separator, Specials, Out), write(Out, '\r\n') )).

% An empty line would be no row.
write_row([Field], _, _, Out) :- atom_length(Field, 0), !, write(Out, '""').
write_row(Fields, Separator, Specials, Out) :- write_fields(Fields, Separator, Specials, Out).

write_fields([Field|Fields], Separator, Specials, Out) :-
    atom_string(Field, Text),
    (   split_string(Text, Specials, "", [_])
    ->  write(Out, Text)
    ;   split_string(Text, "\"", "", Parts), atomic_list_concat(Parts, '""', Doubled), format(Out, '"~w"', [Doubled])
    ),
    ( Fields == [] -> true ; put_char(Out, Separator), write_fields(Fields, Separator, Specials, Out) ).

%! csv(?Rows)//: Writes Rows if they are ground, and else reads all that is left.
csv(Rows) --> csv(Rows, []).

%! csv(?Rows, +Options)//: The same, with the options of csv_options/2.
csv(Rows, Options, Codes, Rest) :-
    (   ground(Rows), var(Codes), \+ attvar(Codes)
    ->  with_output_to(codes(Codes, Rest), ( current_output(Out), csv_write_stream(Out, Rows, Options) ))
    ;   lazy_list_materialize(Codes),
        setup_call_cleanup(open_string(Codes, In), csv_read_stream(In, Rows, Options), close(In)),
        Rest = []
    ).
