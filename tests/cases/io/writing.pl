% The kin of write/1, and the options of write_term/2.
main :-
    forall(member(Write, [write, print, writeq, write_canonical]),
           ( call(Write, ['A b', "s", 1+2, {x}]), nl )),
    put_char(a), put_code(0'b), tab(1+1), writeln(user_output, c),
    forall(member(Term-Options, [ 'A'+1-[quoted(true), ignore_ops(true)], '$VAR'(27)-[numbervars(true)],
                                  f(X)-[variable_names(['Name'=X])], f(g(h(i)))-[max_depth(2)],
                                  (a:-b)-[priority(999)], (+)-[fullstop(true), nl(true)], a-[made_up(1)] ]),
           ( write_term(Term, Options), nl )),
    forall(member(Goal, [write(nowhere, a), write(user_input, a), write_term(a, [quoted(x)]), put_char(_)]),
           catch(Goal, error(Error, _), ( writeq(Error), nl ))).
