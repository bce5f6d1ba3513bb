% A hash is the same on every platform.
main :-
    Big is 7 ^ 50,
    forall(member(Term, [0, 1, -1, Big, 1r3, 0.5, a, "a", 'a longer name, with an é', [], f(a), f(a, a), [a], g(X, X), g(X, _)]),
           ( variant_hash(Term, Hash), print(Hash), nl )).
