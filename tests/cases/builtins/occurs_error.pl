% Under the flag occurs_check set to error, no built-in just fails where it would make a cycle.
:- dynamic twice/2.
twice(X, X).

main :-
    set_prolog_flag(occurs_check, error),
    forall(member(Goal, [A =.. [f, A], copy_term(B-B, C-f(C)), clause(twice(D, f(D)), true), retract(twice(E, f(E))),
                         msort([F], F), unify_with_occurs_check(G, f(G)), subsumes_term(H, f(H)), atom_length(a, 2)]),
           catch(( Goal -> writeln(yes) ; writeln(no) ), error(occurs_check(_, _), _), writeln(error))).
