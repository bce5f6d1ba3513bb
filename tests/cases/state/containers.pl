% Each container against a list that does the same, with snapshots and backtracking on the way.
:- use_module(library(containers)).

main :- maps, deques, pqueues, nested, mistakes.

:- mode chance(inout(integer), in(integer), out(integer)).
chance(Seed, Bound, Number) :- Seed := (Seed * 1103515245 + 12345) mod 2147483648, Number is Seed // 65536 mod Bound.

maps :-
    new_map(Map), Model := [], Seed := 1, Kept := [],
    for(Step, 1, 400,
        (   chance(Seed, 90, Number), chance(Seed, 4, Action),
            ( Number mod 3 =:= 0 -> Key = Number ; Number mod 3 =:= 1 -> Key is Number - 1.0 ; Key = key(Number, "text") ),
            \+ \+ ( map_put(Map, undone, Step), map_get(Map, undone, Step) ),
            ( selectchk(Key-Old, Model, Others) -> map_get(Map, Key, Old) ; \+ map_get(Map, Key, _), Others = Model ),
            (   Action =:= 0 -> map_delete(Map, Key), Model := Others
            ;   map_put(Map, Key, Step), Model := [Key-Step|Others]
            ),
            ( Step mod 50 =:= 0 -> Kept := [Map-Model|Kept] ; true )
        )),
    forall(member(Version-Pairs, Kept),
           ( msort(Pairs, Sorted), map_pairs(Version, Sorted), length(Pairs, Size), map_size(Version, Size) )),
    map_size(Map, Last), writeln(Last),
    map_put(Map, open, Value), map_get(Map, open, bound), writeln(Value).

deques :-
    new_deque(Deque), Model := [], Seed := 2,
    \+ pop_front(Deque, _), \+ pop_back(Deque, _),
    for(Step, 1, 300,
        (   chance(Seed, 6, Action),
            (   Action < 2 -> push_front(Deque, Step), Model := [Step|Model]
            ;   Action < 4 -> push_back(Deque, Step), append(Model, [Step], Longer), Model := Longer
            ;   Action < 5, Model = [First|Rest] -> pop_front(Deque, First), Model := Rest
            ;   append(Start, [End], Model) -> pop_back(Deque, End), Model := Start
            ;   true
            ),
            deque_list(Deque, Model)
        )),
    deque_size(Deque, Size), length(Model, Size), writeln(Size).

pqueues :-
    new_pqueue(Queue), Model := [], Seed := 3,
    \+ pqueue_pop(Queue, _, _),
    for(Step, 1, 300,
        (   chance(Seed, 3, Action), chance(Seed, 12, Priority),
            (   Action =:= 0, keysort(Model, [Least-Item|Rest]) -> pqueue_pop(Queue, Least, Item), Model := Rest
            ;   Falling is -Step, pqueue_push(Queue, Priority, Falling), append(Model, [Priority-Falling], More), Model := More
            )
        )),
    pqueue_size(Queue, Size), writeln(Size),
    keysort(Model, Sorted),
    for(Rank-Value, Sorted, pqueue_pop(Queue, Rank, Value)),
    pqueue_size(Queue, 0).

nested :-
    new_deque(Empty), new_array(2, Empty, Deques),
    for(Number, 1, 25, push_back(Deques[Number mod 2], Number)),
    deque_list(Deques[0], Even), deque_list(Empty, None), print(Even-None), nl.

mistakes :-
    new_map(Map), new_deque(Deque),
    forall(member(Goal, [map_get(Map, f(_), _), map_put(Map, _, _, 1), map_size(_, _), push_back(foo, _, 1), pqueue_size([], _)]),
           catch(Goal, error(Error, _), ( print(Error), nl ))),
    catch(map_delete(Deque, key), error(type_error(Type, _), _), writeln(Type)).
