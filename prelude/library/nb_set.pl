% Sets that keep their elements on backtracking. Terms that are variants count as one.
%
% A set is nb_set(Slots, Size): a hash table whose slots are each `free` or key(Term), at most half of them taken.
:- module(nb_set, [empty_nb_set/1, add_nb_set/2, add_nb_set/3, gen_nb_set/2, size_nb_set/2, nb_set_to_list/2]).

%! empty_nb_set(?Set): Set has no elements.
empty_nb_set(Set) :- ( var(Set) -> free_slots(4, Slots), Set = nb_set(Slots, 0) ; size_nb_set(Set, 0) ).

free_slots(Count, Slots) :- length(List, Count), maplist(=(free), List), Slots =.. [slots|List].

%! add_nb_set(@Term, +Set): Adds a copy of Term to Set.
add_nb_set(Term, Set) :- add_nb_set(Term, Set, _).

%! add_nb_set(@Term, +Set, ?IsNew): IsNew is false if Set has Term; or else it is true, and Term is added.
add_nb_set(Term, Set, IsNew) :-
    Set = nb_set(Slots, Size),
    slot(Slots, Term, Index),
    (   arg(Index, Slots, free)
    ->  IsNew = true,
        nb_setarg(Index, Slots, key(Term)),
        More is Size + 1, nb_setarg(2, Set, More),
        functor(Slots, _, Capacity),
        ( More * 2 > Capacity -> grow(Set, Capacity) ; true )
    ;   IsNew = false
    ).

% The slot that has Term, or the free one where it belongs.
slot(Slots, Term, Index) :-
    variant_hash(Term, Hash),
    functor(Slots, _, Capacity),
    probe(Hash, Capacity, Slots, Term, Index).

probe(Position, Capacity, Slots, Term, Index) :-
    Here is Position mod Capacity + 1,
    arg(Here, Slots, Slot),
    ( Slot = key(Other), Other \=@= Term -> probe(Here, Capacity, Slots, Term, Index) ; Index = Here ).

grow(Set, Capacity) :-
    elements(Set, Terms),
    Larger is Capacity * 4,
    free_slots(Larger, Slots),
    maplist(place(Slots), Terms),
    nb_setarg(1, Set, Slots).

place(Slots, Term) :- slot(Slots, Term, Index), setarg(Index, Slots, key(Term)).

elements(nb_set(Slots, _), Terms) :- Slots =.. [_|List], convlist(key, List, Terms).

key(key(Term), Term).

%! gen_nb_set(+Set, ?Term): Each Term of Set, in the standard order.
gen_nb_set(Set, Term) :- nb_set_to_list(Set, Terms), member(Term, Terms).

%! size_nb_set(+Set, -Size): Set has Size elements.
size_nb_set(nb_set(_, Size), Size).

%! nb_set_to_list(+Set, -List): List is the elements of Set, in the standard order.
nb_set_to_list(Set, List) :- elements(Set, Terms), sort(Terms, List).
