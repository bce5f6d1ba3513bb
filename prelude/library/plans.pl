% The best plan from the rules alone. States are ground terms, and a path holds its moves latest first.
:- module(plans, [shortest_plan/4, cheapest_plan/6]).
:- meta_predicate shortest_plan(3, 1, +, -), cheapest_plan(4, 1, +, -, -, :).

%! shortest_plan(:Step, :Done, +Start, -Moves): Moves are the fewest that lead from Start, by `call(Step, Move, S0, S)`, to a state with `call(Done, S)`.
shortest_plan(Step, Done, Start, Moves) :-
    new_states(States),
    record_of(States, Start, record(_, reached)),
    (   call(Done, Start) -> Path = []
    ;   breadth_first([Start-[]|End], End, search(Step, Done, States), Path)
    ),
    reverse(Path, Moves).

% The queue is an open list, which is empty when it is its own end.
breadth_first(Queue, End, Search, Found) :-
    nonvar(Queue),
    Queue = [State-Path|Rest],
    arg(1, Search, Step),
    findall(Move-Next, call(Step, Move, State, Next), Steps),
    enqueue(Steps, Path, Rest, End, Search, Found).

enqueue([], _, Queue, End, Search, Found) :- breadth_first(Queue, End, Search, Found).
enqueue([Move-State|Steps], Path, Queue, End, Search, Found) :-
    Search = search(_, Done, States),
    record_of(States, State, record(_, Mark)),
    (   nonvar(Mark) -> enqueue(Steps, Path, Queue, End, Search, Found)
    ;   call(Done, State) -> Found = [Move|Path]
    ;   Mark = reached, End = [State-[Move|Path]|Later], enqueue(Steps, Path, Queue, Later, Search, Found)
    ).

%! cheapest_plan(:Step, :Done, +Start, -Moves, -Cost, +Options): As shortest_plan/4, for the least Cost, by `call(Step, Move, StepCost, S0, S)`. The option `estimate(P)`, where `call(P, S, Rest)` is never too high, makes it A*.
cheapest_plan(Step, Done, Start, Moves, Cost, Module:Options) :-
    must_be(list, Options),
    forall(member(Option, Options), ( must_be(nonvar, Option), Option = estimate(_) -> true ; domain_error(plan_option, Option) )),
    ( memberchk(estimate(Own), Options) -> Estimate = Module:Own ; Estimate = none ),
    new_states(States),
    Search = search(Step, Done, States, Estimate),
    empty_heap(Empty),
    reach(Search, Start, 0, [], Empty, Open),
    best_first(Open, Search, Path, Least),
    reverse(Path, Moves),
    Cost = Least.

best_first(Open0, Search, Found, Least) :-
    get_from_heap(Open0, _, node(record(State, best(Best)), Cost, Path), Open1),
    Search = search(Step, Done, _, _),
    (   Best < Cost -> best_first(Open1, Search, Found, Least)
    ;   call(Done, State) -> Found = Path, Least = Cost
    ;   findall(step(Move, Price, Next), call(Step, Move, Price, State, Next), Steps),
        foldl(take_step(Search, Cost, Path), Steps, Open1, Open),
        best_first(Open, Search, Found, Least)
    ).

take_step(Search, Before, Path, step(Move, Price, State), Open0, Open) :-
    ( number(Price) -> true ; must_be(number, Price) ),
    ( Price >= 0 -> true ; throw(error(domain_error(not_less_than_zero, Price), context(cheapest_plan/6, _))) ),
    Cost is Before + Price,
    reach(Search, State, Cost, [Move|Path], Open0, Open).

% A state is opened when it is first reached, and again whenever it is reached more cheaply.
reach(search(_, _, States, Estimate), State, Cost, Path, Open0, Open) :-
    record_of(States, State, Record),
    arg(2, Record, Mark),
    (   nonvar(Mark), arg(1, Mark, Best), Best =< Cost -> Open = Open0
    ;   ( var(Mark) -> Mark = best(Cost) ; setarg(1, Mark, Cost) ),
        ( Estimate == none -> Priority = Cost ; call(Estimate, State, Rest) -> Priority is Cost + Rest ; Priority = Cost ),
        add_to_heap(Open0, Priority, node(Record, Cost, Path), Open)
    ).

% The states that have been seen, as states(Count, Buckets): a hash table whose buckets are open lists of Hash-Record.

new_states(States) :- functor(Buckets, buckets, 64), States = states(0, Buckets).

% Record is record(State, Mark), where Mark is unbound if the state is new.
record_of(States, State, Record) :-
    term_hash(State, Hash),
    ( nonvar(Hash) -> true ; throw(error(instantiation_error, context(_, 'a state of a plan must be ground'))) ),
    States = states(Count, Buckets),
    bucket(Buckets, Hash, Bucket),
    find(Bucket, Hash, State, Found),
    (   Found = record(_, Mark), var(Mark)
    ->  More is Count + 1, setarg(1, States, More), ( arg(More, Buckets, _) -> true ; grow(States) )
    ;   true
    ),
    Record = Found.

bucket(Buckets, Hash, Bucket) :- functor(Buckets, _, Size), Index is Hash mod Size + 1, arg(Index, Buckets, Bucket).

find(Bucket, Hash, State, Record) :-
    (   var(Bucket) -> Record = record(State, _), Bucket = [Hash-Record|_]
    ;   Bucket = [Hash-Own|_], arg(1, Own, Known), Known == State -> Record = Own
    ;   Bucket = [_|Rest], find(Rest, Hash, State, Record)
    ).

grow(States) :-
    States = states(Count, Old),
    Size is 4 * Count,
    functor(New, buckets, Size),
    Old =.. [_|Buckets],
    maplist(move_to(New), Buckets),
    setarg(2, States, New).

move_to(Buckets, Entries) :-
    (   var(Entries) -> true
    ;   Entries = [Hash-Record|Rest], bucket(Buckets, Hash, Bucket), add_last(Bucket, Hash-Record), move_to(Buckets, Rest)
    ).

add_last(List, Item) :- ( var(List) -> List = [Item|_] ; List = [_|Rest], add_last(Rest, Item) ).
