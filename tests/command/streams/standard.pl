% Where the standard is stricter than the default dialect.
main :-
    open(text, write, Out), write(Out, 'a & b. \'open.\nnext.\n'), close(Out),
    open(text, read, In, [alias(text)]),
    char_conversion(&, ','), read(In, Both), char_conversion(&, &), writeq(Both), nl,
    catch(read(In, _), error(syntax_error(_), context(_, Where)), ( sub_atom(Where, 0, 8, _, Place), write(Place), nl )),
    read(In, Next), read(In, End), writeq(Next-End), nl,
    refused(read(text, _)),
    refused(get_char(user_input, 1)),
    refused(get_code(user_input, -2)),
    refused(put_char(65)),
    refused(current_output(user_output)),
    refused(open(text, update, _)),
    refused(open(text, write, _, [alias(text)])),
    refused(write_term(a, [made_up(1)])),
    refused(write_term(a, [quoted(_)])),
    refused(op(200, xf, +)),
    refused(set_prolog_flag(made_up, 1)),
    refused(set_prolog_flag(double_quotes, string)),
    refused(set_prolog_flag(iso, false)).

refused(Goal) :- catch(Goal, error(Error, _), ( without_stream(Error, Shown), writeq(Shown), nl )).

without_stream(permission_error(input, Kind, _), Kind) :- !.
without_stream(Error, Error).
