% While gc is always, dead atoms, erased clauses and code that nothing runs go too.
:- dynamic rule/1.

used(Bytes) :- idle(200), statistics(memory, [Bytes, _]).

idle(0) :- !.
idle(N) :- M is N - 1, idle(M).

litter(atoms, N) :- atom_concat(some_atom_, N, _).
litter(clauses, N) :- assertz(rule(N)), assertz(rule(N)), rule(_), retractall(rule(_)), !.
litter(code, N) :- assertz((rule(X) :- X is N + 1, X > 0)), rule(_), retractall(rule(_)).

main :-
    set_prolog_flag(gc, always),
    forall(member(Kind, [atoms, clauses, code]),
           (   litter(Kind, 0), used(Before),
               forall(between(1, 300, N), litter(Kind, N)),
               used(After),
               ( After - Before < 5000 -> writeln(Kind-freed) ; writeln(Kind-kept) )
           )).
