% However a file was saved, it reads as the clean one does, or else the error says where and why.

saved(Name, Encoding, Text) :- open(Name, write, S, [encoding(Encoding)]), write(S, Text), close(S).

read_as(Label, Encoding, Text, Options) :-
    saved('rows.csv', Encoding, Text),
    outcome(Rows, csv_read_file('rows.csv', Rows, Options), Whole),
    outcome(Rows, findall(Row, csv_read_file_row('rows.csv', Row, Options), Rows), ByRow),
    ( Whole == ByRow -> format('~w: ~q~n', [Label, Whole]) ; format('~w: ~q, but by rows ~q~n', [Label, Whole, ByRow]) ).

outcome(Template, Goal, Outcome) :-
    catch(findall(Template, Goal, [Outcome]), error(Formal, context(_, Why)),
          ( sub_atom(Why, Start, _, _, 'rows.csv:'), sub_atom(Why, Start, _, 0, Short), Outcome = Formal-Short )).

main :-
    read_as(clean, utf8, 'né,1\n"a\nb",2\n', []),
    read_as(mark_and_crlf, utf8, '\xFEFF\né,1\r\n"a\r\nb",2\r\n', []),
    read_as(only_cr, utf8, 'né,1\r"a\rb",2\r', []),
    read_as(no_last_newline, utf8, 'né,1\n"a\nb",2', []),
    read_as(blank_lines, utf8, '\nné,1\r\n\r\n"a\nb",2\n\n\n', []),
    read_as(utf16, utf16le, '\xFEFF\né,1\r\n"a\r\nb",2\r\n', []),
    read_as(latin, iso_latin_1, 'né,1\n"a\nb",2\n', [encoding(iso_latin_1)]),
    read_as(semicolons, utf8, 'né;1\n"a\nb";2\n', [separator(0';)]),
    read_as(header, utf8, '# made by hand\n\nné,1\n"a\nb",2\n', [skip_header(#)]),
    read_as(empty_rows_stay, utf8, 'a,b\n,\n"",""\n', []),
    read_as(empty_field_stays, utf8, 'a\n""\n \nb\n', []),
    read_as(empty, utf8, '', []),
    read_as(ragged, utf8, 'a,b\n"c\nd",e\nf\n', []),
    read_as(open_quote, utf8, 'a,b\nc,"d\ne,f\n', []),
    read_as(quote_closed_by_the_next, utf8, 'a,"b\nc,"d"\n', []),
    read_as(no_separator_given, utf8, 'a;b\nc;d\n', []),
    read_as(tabs, utf8, 'a\tb\tc\nd\te\tf', []),
    read_as(quoted_semicolons, utf8, '"a";"b"\n', []),
    read_as(decimal_commas, utf8, 'a;b\n1,5;2\n', []),
    read_as(just_text, utf8, 'a;b\nc\n', []),
    read_as(comma_given, utf8, 'a;b\nc;d\n', [separator(0',)]),
    round_trip,
    saved('kept.csv', utf8, 'old\n'),
    catch(csv_write_file('kept.csv', [row(a), row(f(x))]), error(Error, _), true),
    csv_read_file('kept.csv', Kept), writeq(Error-Kept), nl.

round_trip :-
    forall(member(Rows, [[row('')], [row('a,"b"\n', ' c', '')], [row(x, 1.5, -2), row(é, '"', '\n')]]),
           ( csv_write_file('out.csv', Rows), csv_read_file('out.csv', Back), ( Back == Rows -> writeln(same) ; writeq(Back), nl ) )).

% needs files
