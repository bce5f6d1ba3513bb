% Tables that survive backtracking, whose keys are terms up to the names of their variables.
:- module(tries, [
    trie_new/1, trie_destroy/1, is_trie/1, trie_insert/2, trie_insert/3, trie_update/3, trie_lookup/3,
    trie_delete/3, trie_gen/2, trie_gen/3
]).
% The database indexes entry(Hash, Number, Key, Value) by the hash of the trie's number and the key.
:- dynamic entry/4, live/1, last_number/1.

%! trie_new(-Trie): Trie is new and empty. It takes memory until it is destroyed.
trie_new('$trie'(Number)) :-
    ( retract(last_number(Last)) -> Number is Last + 1 ; Number = 1 ),
    assertz(last_number(Number)),
    assertz(live(Number)).

%! trie_destroy(+Trie): Frees Trie, which can then be used no more.
trie_destroy(Trie) :- number_of(Trie, Number), retractall(live(Number)), retractall(entry(_, Number, _, _)).

%! is_trie(@Term): Term is a trie that has not been destroyed.
is_trie(Term) :- nonvar(Term), Term = '$trie'(Number), integer(Number), live(Number).

%! trie_insert(+Trie, +Key): Adds Key, or fails if it is there.
trie_insert(Trie, Key) :- trie_insert(Trie, Key, []).

%! trie_insert(+Trie, +Key, +Value): Adds Key with Value. If Key is there it fails, or raises an error if the value differs.
trie_insert(Trie, Key, Value) :-
    place(Trie, Key, Hash, Number),
    (   entry(Hash, Number, Own, Old), Own =@= Key
    ->  Old \=@= Value, permission_error(modify, trie_key, Key)
    ;   add(Hash, Number, Key, Value)
    ).

%! trie_update(+Trie, +Key, +Value): Gives Key this value, whether or not it had one.
trie_update(Trie, Key, Value) :-
    place(Trie, Key, Hash, Number),
    ( find(Hash, Number, Key, _, Old) -> add(Hash, Number, Key, Value), erase(Old) ; add(Hash, Number, Key, Value) ).

%! trie_lookup(+Trie, +Key, -Value): Value is a copy of that of Key.
trie_lookup(Trie, Key, Value) :-
    place(Trie, Key, Hash, Number),
    entry(Hash, Number, Own, Found),
    Own =@= Key,
    !,
    Value = Found.

%! trie_delete(+Trie, +Key, ?Value): Removes Key, which has this value.
trie_delete(Trie, Key, Value) :-
    place(Trie, Key, Hash, Number),
    find(Hash, Number, Key, Found, Reference),
    Value = Found,
    erase(Reference).

%! trie_gen(+Trie, ?Key): Key unifies with each key in turn.
trie_gen(Trie, Key) :- trie_gen(Trie, Key, _).

%! trie_gen(+Trie, ?Key, ?Value): Key and Value unify with each entry in turn, from the oldest.
trie_gen(Trie, Key, Value) :- number_of(Trie, Number), entry(_, Number, Key, Value).

number_of(Trie, Number) :-
    (   is_trie(Trie) -> arg(1, Trie, Number)
    ;   subsumes_term('$trie'(_), Trie) -> existence_error(trie, Trie)
    ;   must_be(nonvar, Trie), type_error(trie, Trie)
    ).

place(Trie, Key, Hash, Number) :- number_of(Trie, Number), variant_hash(Number-Key, Hash).

find(Hash, Number, Key, Value, Reference) :- clause(entry(Hash, Number, Own, Value), true, Reference), Own =@= Key, !.

% The value is copied, so that it shares no variable with the key.
add(Hash, Number, Key, Value) :-
    ( acyclic_term(Key) -> true ; type_error(acyclic_term, Key) ),
    copy_term(Value, Copy),
    assertz(entry(Hash, Number, Key, Copy)).
