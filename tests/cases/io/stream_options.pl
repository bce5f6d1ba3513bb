% Each option of a stream has its effect, or is refused.
show(Goal, Result) :- catch(( Goal -> print(Result) ; print(failed) ), error(Error, _), print(Error)), nl.

bytes(File, Bytes) :- read_file_to_codes(File, Bytes, [type(binary)]).

written(File, Mode, Options, Text, Bytes) :-
    setup_call_cleanup(open(File, Mode, Out, Options), write(Out, Text), close(Out)),
    bytes(File, Bytes).

read_back(File, Options, Codes-Properties) :-
    open(File, read, In, Options),
    read_stream_to_codes(In, Codes),
    findall(Property, ( member(Property, [encoding(_), bom(_), newline(_)]), stream_property(In, Property) ), Properties),
    close(In).

writing(File) :-
    forall(member(Options, [[newline(dos)], [newline(detect)], [bom(true)], [encoding(utf16le)],
                            [encoding(unicode_be), bom(true), newline(dos)], [encoding(iso_latin_1), bom(true)],
                            [encoding(ascii)], [lock(foo)], [create([foo])], [locale(foo)]]),
           show(written(File, write, Options, 'é\n', Bytes), Bytes)),
    forall(member(Encoding, [windows_1252, iso_latin_1]), show(written(File, write, [encoding(Encoding)], €, B), B)),
    forall(member(Text, [a, b]), show(written(File, append, [bom(true)], Text, Bytes), Bytes)).

reading(File) :-
    written(File, write, [bom(true)], 'a\r\n', _),
    forall(member(Options, [[], [newline(dos)], [newline(detect)], [bom(false)], [encoding(iso_latin_1)], [encoding(utf16le)]]),
           show(read_back(File, Options, Read), Read)),
    show(read_file_to_string(File, String, [newline(dos)]), String),
    written(File, write, [bom(true), encoding(utf16le), newline(dos)], 'a.\n% é\nb.\n', _),
    open(File, read, In, [newline(dos)]),
    read(In, a), read_term(In, b, [term_position(Position)]), set_stream_position(In, Position),
    show(read(In, Again), Position-Again),
    close(In).

locking(File) :-
    open(File, write, Out, [lock(write)]), write(Out, a), flush_output(Out),
    catch(open(File, write, _, [lock(write), wait(false)]), error(permission_error(Action, _, _), _), true),
    catch(call_with_time_limit(0.05, open(File, write, _, [lock(write)])), Ball, true),
    close(Out),
    show(bytes(File, Kept), Action-Ball-Kept),
    show(written(File, write, [lock(write), wait(false)], '', Emptied), Emptied).

setting(File) :-
    open(File, write, Out, [encoding(iso_latin_1)]),
    forall(member(Property, [newline(dos), type(text), buffer(line), timeout(1), representation_errors(xml), buffer_size(a)]),
           show(set_stream(Out, Property), set)),
    writeln(Out, é),
    show(bytes(File, Bytes), Bytes),
    close(Out),
    show(with_output_to(string(_), set_stream(current_output, encoding(octet))), set).

main :- tmp_file(options, File), writing(File), reading(File), locking(File), setting(File), delete_file(File).

% needs files
