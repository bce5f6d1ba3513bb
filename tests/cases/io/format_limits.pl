% Counts too large for memory, and arguments that do not fit their directive, are errors.
main :-
    Huge is 10^18,
    forall(member(Format-Arguments, [ "~*c"-[Huge, 0'a], "~*n"-[Huge], "~t~*|"-[Huge], "~*f"-[Huge, 1.0],
                                      "~*d"-[Huge, 1], "~*e"-[Huge, 1], "~99999999999999999999999+"-[],
                                      "~z"-[], "~"-[], "~d"-[1.0], "~a"-[f(x)], "~c"-[-1], "~55296t"-[] ]),
           report(format(atom(_), Format, Arguments))),
    report(tab(Huge)),
    format(atom(Long), "~70000f", [0.5]), atom_length(Long, Length), writeln(Length).

report(Goal) :- catch(Goal, error(Error, _), ( writeq(Error), nl )).
