% Arrays: terms array(E0, E1, ...), of which the empty one is the atom array.
:- module(arrays, [new_array/3, array_size/2, array_list/2, array_get/3, array_set/4]).

%! new_array(+Size, +Element, -Array): Array has Size fresh copies of Element; a list of sizes gives nested arrays.
new_array(Size, Element, Array) :-
    (   nonvar(Size), Size = [_|_]
    ->  must_be_list(Size, new_array/3), nested(Size, Element, Nested), Array = Nested
    ;   filled(Size, Element, Array)
    ).

nested([], Element, Element).
nested([Size|Sizes], Element, Array) :- nested(Sizes, Element, Row), filled(Size, Row, Array).

filled(Size, Element, Array) :-
    (   \+ integer(Size) -> expected(integer, Size, new_array/3)
    ;   Size < 0 -> raise(domain_error(not_less_than_zero, Size), new_array/3)
    ;   '$filled_array'(Size, Element, Array)
    ).

%! array_size(+Array, -Size): Array has Size elements.
array_size(Array, Size) :-
    (   nonvar(Array), functor(Array, Name, Arity), Name == array
    ->  Size = Arity
    ;   expected(array, Array, array_size/2)
    ).

%! array_list(?Array, ?List): Array and List have the same elements.
array_list(Array, List) :-
    (   var(Array) -> must_be_list(List, array_list/2), Array =.. [array|List]
    ;   Array =.. [array|Elements] -> List = Elements
    ;   expected(array, Array, array_list/2)
    ).

%! array_get(+Array, ?Index, -Element): Element is at Index, from 0; an unbound Index takes each value in turn.
array_get(Array, Index, Element) :- '$any_element'(Array, Index, Element).

%! array_set(+Array0, +Index, +Element, -Array): Array is Array0 with Element at Index.
array_set(Array0, Index, Element, Array) :- '$set_element'(Array0, Index, Element, Array).

must_be_list(List, Caller) :-
    '$list_shape'(List, _, Tail),
    (   Tail == [] -> true
    ;   var(Tail) -> raise(instantiation_error, Caller)
    ;   raise(type_error(list, List), Caller)
    ).

expected(Type, Term, Caller) :-
    ( var(Term) -> raise(instantiation_error, Caller) ; raise(type_error(Type, Term), Caller) ).

raise(Formal, Caller) :- throw(error(Formal, context(Caller, _))).
