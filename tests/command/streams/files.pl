% Writes files in the working folder and reads them back.
main :- terms, characters, bytes, recovery.

save(File, Text) :- open(File, write, Out), write(Out, Text), close(Out).
show(Term) :- \+ \+ ( numbervars(Term, 0, _), print(Term), nl ).

terms :-
    save(terms, 'f(X, _Y, X, Z). "a". % done\n'),
    open(terms, read, In),
    read_term(In, First, [variable_names(Names), variables(Variables)]), show(First-Names-Variables),
    stream_property(In, position(Position)),
    read(In, String), read(In, End), read(In, Again), show([String, End, Again]),
    set_stream_position(In, Position), read_term(In, Codes, [double_quotes(codes)]), show(Codes),
    close(In).

characters :-
    save(text, 'é'), open(text, append, Out, [alias(more)]),
    current_output(Before), set_output(more), put_char(b), set_output(Before), close(Out),
    open(text, read, In, [eof_action(error)]), set_input(In),
    peek_code(A), get_code(B), get_char(C), get_char(D), show([A, B, C, D]),
    catch(get_char(_), error(permission_error(Action, Kind, _), _), show(Action-Kind)),
    close(In).

bytes :-
    open(bytes, write, Out, [type(binary)]), put_byte(Out, 255), put_byte(Out, 254), put_char(Out, a), close(Out),
    open(bytes, read, In, [type(binary)]),
    peek_byte(In, A), get_byte(In, B), get_byte(In, C), \+ at_end_of_stream(In),
    get_byte(In, D), at_end_of_stream(In), get_byte(In, E), show([A, B, C, D, E]),
    close(In).

recovery :-
    save(faulty, 'a b.\nfine.\nunfinished'),
    open(faulty, read, In),
    forall(between(1, 4, _), catch(( read(In, Term), show(Term) ), error(syntax_error(_), _), show(error))),
    close(In),
    catch(open(missing, read, _), error(Error, _), show(Error)).
