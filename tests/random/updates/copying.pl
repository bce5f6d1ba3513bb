% The array predicates in plain Prolog, for arrays of two elements. The global variable `updates` counts the copies.

copying_new([], Element, Copy) :- !, copy_term(Element, Copy).
copying_new([2|Sizes], Element, array(X, Y)) :- !, copying_new(Sizes, Element, X), copying_new(Sizes, Element, Y).
copying_new(2, Element, Array) :- copying_new([2], Element, Array).

copying_size(Array, Size) :- must_be_array(Array), Array =.. [array|Elements], length(Elements, Size).

copying_get(Array, Index, Value) :-
    must_be_array(Array), Array =.. [array, X, Y],
    (   Index == 0 -> Value = X
    ;   ( Index = 0, Value = X ; Index = 1, Value = Y )
    ).

copying_set(Old, Index, Value, New) :-
    nb_getval(updates, Count), Next is Count + 1, nb_setval(updates, Next),
    must_be_array(Old), Old =.. [array, X, Y],
    (   Index =:= 0 -> New =.. [array, Value, Y]
    ;   New =.. [array, X, Value]
    ).

must_be_array(Term) :- ( compound(Term), functor(Term, array, _) -> true ; throw(misused) ).
