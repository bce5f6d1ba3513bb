% Operators and flags.
:- op(700, xfx, [likes, hates]).
:- set_prolog_flag(double_quotes, chars).
quoted("ab").
:- set_prolog_flag(double_quotes, string).

main :-
    writeq(a likes b), nl,
    op(0, xfx, likes), writeq(a likes b), nl,
    setof(P-T, current_op(P, T, -), Minus), writeq(Minus), nl,
    quoted(Chars), writeq(Chars), nl,
    set_prolog_flag(made_up, word), garbage_collect, current_prolog_flag(made_up, Word), writeln(Word),
    \+ current_prolog_flag(never_set, _),
    set_prolog_flag(unknown, fail), \+ undefined_here, set_prolog_flag(unknown, error),
    forall(member(Goal, [op(1201, xfx, a), op(200, xfx, ','), op(200, yfy, a), set_prolog_flag(bounded, true)]),
           catch(Goal, error(Error, _), ( writeq(Error), nl ))).
