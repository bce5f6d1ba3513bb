% in place only
:- use_module(library(containers)).

main :- forall(member(Way, [loop, plain, folded, beside_an_array, in_a_term, in_an_array, keyed_by_board, kept]), copies(Way)).

copies(Way) :-
    statistics(array_copies, Before), call(Way), statistics(array_copies, After),
    Copies is After - Before, print(Way-Copies), nl.

loop :-
    new_map(Map), new_deque(Deque), new_pqueue(Queue),
    for(I, 1, 200, ( \+ map_get(Map, I, _), map_put(Map, I, I), push_front(Deque, I), pqueue_push(Queue, I, I) )),
    while(pop_back(Deque, Key), ( pqueue_pop(Queue, Key, _), map_delete(Map, Key), map_pairs(Map, _), deque_list(Deque, _) )).

plain :- new_map(Map0), fill(200, Map0, Map), map_size(Map, 200).

fill(0, Map, Map) :- !.
fill(Key, Map0, Map) :- map_put(Map0, Map1, Key, x), Next is Key - 1, fill(Next, Map1, Map).

folded :- new_deque(Empty), numlist(1, 200, Items), foldl([Item, Old, New]>>push_back(Old, New, Item), Items, Empty, _).

beside_an_array :-
    new_array(200, 1, Weights), new_map(Empty), numlist(0, 199, Items),
    foldl([Item, Old, New]>>( Weight = Weights[Item], map_put(Old, New, Item, Weight) ), Items, Empty, _).

in_a_term :- new_map(Map), new_deque(Deque), numlist(1, 200, Items), foldl(visit, Items, search(Map, Deque), _).

visit(Item, search(Map0, Deque0), search(Map, Deque)) :- map_put(Map0, Map, Item, x), push_back(Deque0, Deque, Item).

in_an_array :-
    new_array(2, none, Maps),
    for(I, 0, 1, ( new_map(Map), Maps[I] := Map )),
    for(I, 1, 200, map_put(Maps[I mod 2], I, x)),
    map_size(Maps[0], 100).

keyed_by_board :- new_map(Map), new_array(9, 0, Board), for(I, 0, 8, ( Board[I] := I, \+ map_get(Map, Board, _) )).

kept :- new_map(Map), Old = Map, for(I, 1, 200, map_put(Map, I, x)), map_size(Old, 0).
