% Quoted output escapes what the stream's encoding lacks, so the term reads back. Other output raises an error.
:- op(700, xfx, →).
:- dynamic portray/1.

term(π('5 €', "é😀", a → b, →, [- π])).

writer(Out, Term) :- writeq(Out, Term), write(Out, '.').
writer(Out, Term) :- print(Out, Term), write(Out, '.').
writer(Out, Term) :- write_canonical(Out, Term), write(Out, '.').
writer(Out, Term) :- write_term(Out, Term, [quoted(true), fullstop(true)]).
writer(Out, Term) :- portray_clause(Out, Term).
writer(Out, Term) :- current_output(Old), set_output(Out), portray_clause(Term), set_output(Old).
writer(Out, Term) :- member(Format, ["~q.", "~p.", "~k."]), format(Out, Format, [Term]).
writer(Out, Term) :- format(Out, "~W. ~@.", [Term, [quoted(true)], writeq(Term)]).

text(Encoding, Out, Goal, Text) :-
    tmp_file_stream(Encoding, File, Out),
    call_cleanup(forall(Goal, nl(Out)), close(Out)),
    read_file_to_string(File, Text, [encoding(Encoding)]),
    delete_file(File).

reads_back(Encoding) :-
    term(Term),
    text(Encoding, Out, writer(Out, Term), Text),
    open_string(Text, In),
    findall(Read, ( repeat, read(In, Read), ( Read == end_of_file -> !, fail ; true ) ), All),
    include(==(Term), All, Same),
    length(All, Count), length(Same, Right),
    writeln(Encoding: Right/Count).

main :-
    forall(member(Encoding, [ascii, iso_latin_1, windows_1252, utf16le]), reads_back(Encoding)),
    assertz((portray(Text) :- string(Text), writeq(Text))),
    reads_back(ascii),
    text(windows_1252, Out, writeq(Out, f(é, €, π)), Shown), write(Shown),
    text(ascii, Narrow, ( current_output(Old), set_output(Narrow), with_output_to(string(Own), writeq(π)), set_output(Old), writeln(Own) ), _),
    text(ascii, Plain, catch(write(Plain, π), error(Error, _), writeln(Error)), _).

% needs files
