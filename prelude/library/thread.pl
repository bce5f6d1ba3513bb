% Using several cores. Goals are tried on forks, and whatever has an effect is left to the engine that calls them.
:- module(thread, [concurrent_maplist/2, concurrent_maplist/3, concurrent_maplist/4, concurrent_forall/2,
                   concurrent_forall/3, concurrent/3, first_solution/3, with_mutex/2]).
:- meta_predicate concurrent_maplist(1, ?), concurrent_maplist(2, ?, ?), concurrent_maplist(3, ?, ?, ?),
                  concurrent_forall(0, 0), concurrent_forall(0, 0, +), concurrent(+, :, +), first_solution(?, :, +),
                  with_mutex(+, 0).

%! concurrent_maplist(:Goal, ?List): As maplist/2 with one solution for each element, on all cores.
concurrent_maplist(Goal, List) :- map(Goal, [List]).

%! concurrent_maplist(:Goal, ?List1, ?List2): As maplist/3 with one solution for each element, on all cores.
concurrent_maplist(Goal, List1, List2) :- map(Goal, [List1, List2]).

%! concurrent_maplist(:Goal, ?List1, ?List2, ?List3): As maplist/4 with one solution for each element, on all cores.
concurrent_maplist(Goal, List1, List2, List3) :- map(Goal, [List1, List2, List3]).

% Many more batches than threads even out goals of different sizes.
map(Goal, Lists) :-
    '$thread_count'(0, Threads),
    (   Threads > 1, once(( member(List, Lists), is_list(List) )), length(List, Length), Length > 1,
        maplist(has_length(Length), Lists)
    ->  Size is ceiling(Length / (32 * Threads)), batches(Lists, Size, Goal, Batches), in_order(Batches, Threads)
    ;   each(Lists, Goal)
    ).

has_length(Length, List) :- is_of_type(list_or_partial_list, List), length(List, Length).

batches(Lists, Size, Goal, Batches) :-
    (   Lists = [[]|_] -> Batches = []
    ;   maplist(front(Size), Lists, Fronts, Rests),
        context_module(Own),
        Batches = [Own:each(Fronts, Goal)|Others],
        batches(Rests, Size, Goal, Others)
    ).

front(Size, List, Front, Rest) :-
    (   Size > 0, List = [Element|Others] -> Front = [Element|More], Fewer is Size - 1, front(Fewer, Others, More, Rest)
    ;   Front = [], Rest = List
    ).

each([As], Goal) :- !, maplist(one(Goal), As).
each([As, Bs], Goal) :- !, maplist(one(Goal), As, Bs).
each([As, Bs, Cs], Goal) :- maplist(one(Goal), As, Bs, Cs).

one(Goal, A) :- call(Goal, A), !.
one(Goal, A, B) :- call(Goal, A, B), !.
one(Goal, A, B, C) :- call(Goal, A, B, C), !.

in_order(Goals, Threads) :- ( Threads > 1 -> '$in_order'(Goals, Threads, Left) ; Left = Goals ), maplist(once, Left).

%! concurrent(+Threads, :Goals, +Options): Runs each of Goals once, with the result of running them in order.
concurrent(Wanted, Goals, Options) :-
    must_be(positive_integer, Wanted),
    '$option_list'(Options, _),
    qualified(Goals, Each),
    '$thread_count'(Wanted, Threads),
    in_order(Each, Threads).

qualified(Qualified, Each) :- strip_module(Qualified, Module, Goals), must_be(list, Goals), maplist(in_module(Module), Goals, Each).

in_module(Module, Goal, Module:Goal).

%! concurrent_forall(:Condition, :Action): As forall/2, on all cores.
concurrent_forall(Condition, Action) :- forall_in(0, Condition, Action).

%! concurrent_forall(:Condition, :Action, +Options): The same, with the option `threads(Count)`.
concurrent_forall(Condition, Action, Options) :-
    '$option'(threads(Wanted), positive_integer, Options, 0),
    forall_in(Wanted, Condition, Action).

% Each thread finds all the solutions, and acts on its share of them.
forall_in(Wanted, Condition, Action) :-
    '$thread_count'(Wanted, Threads),
    (   Threads > 1,
        numlist(1, Threads, Numbers),
        maplist(share(Threads, Condition, Action), Numbers, Shares),
        '$together'(Shares, Threads, [])
    ->  true
    ;   forall(Condition, Action)
    ).

share(Threads, Condition, Action, Number, Own:act_on_share(Threads, Number, Condition, Action)) :- context_module(Own).

act_on_share(Threads, Number, Condition, Action) :- forall(( call_nth(Condition, N), (N - Number) mod Threads =:= 0 ), Action).

%! first_solution(-Template, :Goals, +Options): Template is as the first of Goals to succeed has left it. `on_fail(continue)` and `on_error(continue)` let the others go on.
first_solution(Template, Goals, Options) :-
    '$option'(on_fail(OnFailure), oneof([stop, continue]), Options, stop),
    '$option'(on_error(OnError), oneof([stop, continue]), Options, stop),
    qualified(Goals, Each),
    findall(Template, ( '$race'(Each, OnFailure, OnError, Left), first_of(Left, OnFailure, OnError) ), [Template]).

first_of([Goal|Goals], OnFailure, OnError) :-
    (   ( OnError == stop -> call(Goal) ; catch(Goal, error(_, _), HasRaised = true) )
    ->  ( HasRaised == true -> first_of(Goals, OnFailure, OnError) ; true )
    ;   OnFailure == continue, first_of(Goals, OnFailure, OnError)
    ).

%! with_mutex(+Mutex, :Goal): Runs Goal once. No lock is needed, since goals with effects never run at the same time.
with_mutex(Mutex, Goal) :- must_be(nonvar, Mutex), once(Goal).
