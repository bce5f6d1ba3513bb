% A map, a double-ended queue and a priority queue, which are updated in place.
%
% Each is a single array(Kind, Size, Mark, Slot, ...), and so may lie in a term or in another array as any array may.
% A deque's Mark tells where its ring starts, and a priority queue's counts the arrivals.
% `--expand` prints these clauses beside a program's own, so they call nothing that a program could redefine.
:- module(containers, [
    new_map/1, map_get/3, map_put/3, map_delete/2, map_size/2, map_pairs/2,
    new_deque/1, push_back/2, push_front/2, pop_back/2, pop_front/2, deque_size/2, deque_list/2,
    new_pqueue/1, pqueue_push/3, pqueue_pop/3, pqueue_size/2
]).
:- mode map_put(inout, in, symbolic), map_delete(inout, in), spread_map(inout), spread_entries(in, in, inout),
        push_back(inout, symbolic), push_front(inout, symbolic), pop_back(inout, symbolic), pop_front(inout, symbolic),
        pqueue_push(inout, in, symbolic), pqueue_pop(inout, symbolic, symbolic),
        sift_up(inout, in, in), sift_down(inout, in, in), enlarge_queue(inout, in).

empty_container(Kind, Slots, Container) :-
    new_array(Slots + 3, [], Empty),
    Empty[0] := Kind, Empty[1] := 0, Empty[2] := 0,
    Container = Empty.

container_size(Kind, Container, Caller, Size) :- container_slots(Kind, Container, Caller, _), Size = Container[1].

container_slots(Kind, Container, Caller, Slots) :-
    (   compound(Container), functor(Container, Name, Arity), Name == array, Container[0] == Kind -> Slots is Arity - 3
    ;   var(Container) -> throw(error(instantiation_error, context(Caller, _)))
    ;   throw(error(type_error(Kind, Container), context(Caller, _)))
    ).

% Doubles a queue that is full. Its items, which run round from First, keep their distance from there.
enlarge_queue(Queue, First) :-
    Slots = Queue[1],
    Twice is 2 * Slots,
    empty_container(Queue[0], Twice, Larger),
    Larger[1] := Slots, Larger[2] := Queue[2],
    for(Place, First, First + Slots - 1, Larger[3 + Place] := Queue[3 + Place mod Slots]),
    Queue := Larger.

%! new_map(-Map): Map is empty. Its keys will be ground terms.
new_map(Map) :- empty_container(map, 8, Map).

%! map_get(+Map, +Key, ?Value): Map has Value for Key.
map_get(Map, Key, Value) :-
    key_slot(Map, Key, map_get/3, Hash, Slot),
    entry_value(Map[Slot], Hash, Key, Value).

%! map_put(Map, +Key, ?Value): Updates Map, so that it has Value for Key.
map_put(Map, Key, Value) :-
    key_slot(Map, Key, map_put/3, Hash, Slot),
    other_entries(Map[Slot], Hash, Key, Others, Removed),
    Map[Slot] := entry(Hash, Key, Value, Others),
    Map[1] := Map[1] + 1 - Removed,
    % Only a few keys make a full map grow. Otherwise a search that backtracks there would pay for that at every try.
    ( Slot < 11, Map[1] > array_size(Map) -> spread_map(Map) ; true ).

%! map_delete(Map, +Key): Updates Map, so that it has nothing for Key.
map_delete(Map, Key) :-
    key_slot(Map, Key, map_delete/2, Hash, Slot),
    other_entries(Map[Slot], Hash, Key, Others, Removed),
    Map[Slot] := Others,
    Map[1] := Map[1] - Removed.

%! map_size(+Map, -Size): Map has Size keys.
map_size(Map, Size) :- container_size(map, Map, map_size/2, Size).

%! map_pairs(+Map, -Pairs): Pairs has each Key-Value of Map, in the standard order of the keys.
map_pairs(Map, Pairs) :-
    container_slots(map, Map, map_pairs/2, Slots),
    Found := [],
    for(Slot, 3, Slots + 2, ( entry_pairs(Map[Slot], Found, More), Found := More )),
    keysort(Found, Sorted),
    Pairs = Sorted.

% A slot of a map holds a chain of entry(Hash, Key, Value, Next), which ends in [].
key_slot(Map, Key, Caller, Hash, Slot) :-
    container_slots(map, Map, Caller, Slots),
    term_hash(Key, Hash),
    (   var(Hash) -> throw(error(instantiation_error, context(Caller, 'a key must be ground')))
    ;   Slot is 3 + Hash mod Slots
    ).

entry_value(entry(OwnHash, OwnKey, OwnValue, Next), Hash, Key, Value) :-
    ( OwnHash == Hash, OwnKey == Key -> Value = OwnValue ; entry_value(Next, Hash, Key, Value) ).

other_entries([], _, _, [], 0).
other_entries(entry(OwnHash, OwnKey, Value, Next), Hash, Key, Others, Removed) :-
    (   OwnHash == Hash, OwnKey == Key -> Others = Next, Removed = 1
    ;   Others = entry(OwnHash, OwnKey, Value, Rest), other_entries(Next, Hash, Key, Rest, Removed)
    ).

entry_pairs([], Pairs, Pairs).
entry_pairs(entry(_, Key, Value, Next), Pairs0, Pairs) :- entry_pairs(Next, [Key-Value|Pairs0], Pairs).

spread_map(Map) :-
    Slots is 4 * Map[1],
    empty_container(map, Slots, Larger),
    Larger[1] := Map[1],
    for(Slot, 3, array_size(Map) - 1, spread_entries(Map[Slot], Slots, Larger)),
    Map := Larger.

spread_entries([], _, _).
spread_entries(entry(Hash, Key, Value, Next), Slots, Map) :-
    Slot is 3 + Hash mod Slots,
    Map[Slot] := entry(Hash, Key, Value, Map[Slot]),
    spread_entries(Next, Slots, Map).

%! new_deque(-Deque): Deque is an empty queue, which is open at both ends.
new_deque(Deque) :- empty_container(deque, 8, Deque).

%! push_back(Deque, ?Item): Updates Deque, so that Item follows the others.
push_back(Deque, Item) :-
    container_slots(deque, Deque, push_back/2, Slots),
    (   Deque[1] =:= Slots -> enlarge_queue(Deque, Deque[2]), push_back(Deque, Item)
    ;   Deque[3 + (Deque[2] + Deque[1]) mod Slots] := Item, Deque[1] := Deque[1] + 1
    ).

%! push_front(Deque, ?Item): Updates Deque, so that Item comes before the others.
push_front(Deque, Item) :-
    container_slots(deque, Deque, push_front/2, Slots),
    (   Deque[1] =:= Slots -> enlarge_queue(Deque, Deque[2]), push_front(Deque, Item)
    ;   Deque[2] := (Deque[2] - 1) mod Slots, Deque[3 + Deque[2]] := Item, Deque[1] := Deque[1] + 1
    ).

%! pop_back(Deque, ?Item): Updates Deque by taking Item from its back. It fails if Deque is empty.
pop_back(Deque, Item) :-
    container_slots(deque, Deque, pop_back/2, Slots),
    Deque[1] > 0,
    Slot is 3 + (Deque[2] + Deque[1] - 1) mod Slots,
    Item = Deque[Slot],
    Deque[Slot] := [], Deque[1] := Deque[1] - 1.

%! pop_front(Deque, ?Item): Updates Deque by taking Item from its front. It fails if Deque is empty.
pop_front(Deque, Item) :-
    container_slots(deque, Deque, pop_front/2, Slots),
    Deque[1] > 0,
    Slot is 3 + Deque[2],
    Item = Deque[Slot],
    Deque[Slot] := [], Deque[1] := Deque[1] - 1, Deque[2] := (Deque[2] + 1) mod Slots.

%! deque_size(+Deque, -Size): Deque has Size items.
deque_size(Deque, Size) :- container_size(deque, Deque, deque_size/2, Size).

%! deque_list(+Deque, -List): List has the items of Deque, from front to back.
deque_list(Deque, List) :-
    container_slots(deque, Deque, deque_list/2, Slots),
    Items := [],
    for(Place, Deque[1] - 1, 0, -1, Items := [Deque[3 + (Deque[2] + Place) mod Slots]|Items]),
    List = Items.

%! new_pqueue(-Queue): Queue is an empty priority queue.
new_pqueue(Queue) :- empty_container(pqueue, 8, Queue).

%! pqueue_push(Queue, +Priority, ?Item): Updates Queue, so that it also has Item.
pqueue_push(Queue, Priority, Item) :-
    container_slots(pqueue, Queue, pqueue_push/3, Slots),
    ( Queue[1] =:= Slots -> enlarge_queue(Queue, 0) ; true ),
    Slot is 3 + Queue[1],
    Queue[1] := Queue[1] + 1, Queue[2] := Queue[2] + 1,
    sift_up(Queue, Slot, queued(Priority, Queue[2], Item)).

%! pqueue_pop(Queue, ?Priority, ?Item): Updates Queue by taking the earliest Item of the least Priority, in the standard order.
pqueue_pop(Queue, Priority, Item) :-
    container_size(pqueue, Queue, pqueue_pop/3, Size),
    Size > 0,
    queued(Priority, _, Item) = Queue[3],
    Last = Queue[Size + 2],
    Queue[Size + 2] := [], Queue[1] := Size - 1,
    ( Size > 1 -> sift_down(Queue, 3, Last) ; true ).

%! pqueue_size(+Queue, -Size): Queue has Size items.
pqueue_size(Queue, Size) :- container_size(pqueue, Queue, pqueue_size/2, Size).

% The slots of a priority queue are a binary heap, in which those below Slot are 2 * Slot - 2 and the next.
sift_up(Queue, Slot, Queued) :-
    (   Slot > 3, Above is Slot // 2 + 1, Queued @< Queue[Above]
    ->  Queue[Slot] := Queue[Above], sift_up(Queue, Above, Queued)
    ;   Queue[Slot] := Queued
    ).

% What has been taken from the bottom mostly belongs there, so the gap goes all the way down first.
sift_down(Queue, Slot, Queued) :-
    Left is 2 * Slot - 2, Last is Queue[1] + 2,
    (   Left > Last -> sift_up(Queue, Slot, Queued)
    ;   ( Left < Last, Queue[Left + 1] @< Queue[Left] -> Below is Left + 1 ; Below = Left ),
        Queue[Slot] := Queue[Below],
        sift_down(Queue, Below, Queued)
    ).
