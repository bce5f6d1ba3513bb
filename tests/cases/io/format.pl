% Each directive, column stops, and the sinks.
main :-
    forall(row(Format, Arguments), ( format(atom(Text), Format, Arguments), writeq(Text), nl )),
    write(abc), format("~t~w~6||~n", [x]),
    format("~w and ~@ and ~@~n", [a, write(b), format("~a~@", [c, write(d)])]),
    format(string(S), "~w", a), format(codes(Cs, [0'z]), "b", []), format(chars(Chs), "cd", []),
    writeq(S-Cs-Chs), nl,
    with_output_to(atom(Outer), ( write(a), with_output_to(string(Inner), write(b)), write(c) )),
    writeq(Outer-Inner), nl,
    \+ with_output_to(atom(_), ( write(lost), fail )),
    catch(with_output_to(atom(_), ( write(lost), throw(ball) )), Ball, writeln(Ball)),
    forall(member(Bad-Given, ["~w"-[], "~w"-[a, b], "~*c"-[a, 65], "~37r"-[1], "~f"-[a], f(x)-[]]),
           catch(format(atom(_), Bad, Given), error(Error, _), ( writeq(Error), nl ))).

row("~w ~p ~q ~a ~k ~i~~", ['A b', 'A b', "s", 'A b', [X, X, _]+1, skipped]).
row("~W", [f('A', 1+2), [quoted(true), spacing(next_argument)]]).
row("~s ~s ~s ~c~3c~*c", [`ab`, [c, d], "ef", 0'x, 0'y, 2, 0'z]).
row("~w", not_a_list).
row("a~2nb~N~Nc", []).
row("~d ~D ~2d ~2d ~2D ~I", [-12, -1234567, 314, -5, 123456789, 1000000]).
row("~D ~16r ~16R ~2r", [123456789012345678901234567890, -255, 123456789012345678901234567890, 5]).
row("~f ~2f ~0f ~0f ~20f ~2f", [1.5, 0.125, 0.5, 7, 0.1, 123456789012345678901234567890]).
row("~e ~3e ~0e ~2e ~e", [1.5, 123456789012345678901234567890, 26.0, 9999, 0]).
row("~g ~g ~g ~g ~3g", [0.1, 1.0e10, 0.00001, 100, 1234.5]).
row("~w~6|~t~w~6+~t~w~t~7+|", [left, right, mid]).
row("~`-t~ta~`*t~12|~48t~d~4+", [7]).
row("~w~t~4|~w~t~8|x", [overrun, g]).
row("é~|b~4+c~+d", []).
