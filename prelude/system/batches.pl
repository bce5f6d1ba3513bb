% Collecting solutions, some at a time.
:- module(batches, [findnsols/4, findnsols/5]).
:- meta_predicate findnsols(+, ?, 0, -), findnsols(+, ?, 0, -, ?).

%! findnsols(+Size, ?Template, :Goal, -List): As findall/3, but Size solutions at a time. Size may be count(N), to be changed with nb_setarg/3.
findnsols(Size, Template, Goal, List) :- findnsols(Size, Template, Goal, List, []).

%! findnsols(+Size, ?Template, :Goal, -List, ?Tail): As findnsols/4, with List ending in Tail.
findnsols(Size, Template, Goal, List, Tail) :-
    batch_size(Size, Most),
    (   Most =:= 0
    ->  List = Tail
    ;   copy_term(Template-Goal, Solution-Copy),
        Batch = batch(0, slots(_), true),
        fill(Batch, Size, Solution, Copy),
        Batch = batch(Count, Slots, Truth),
        nb_setarg(1, Batch, 0), nb_setarg(3, Batch, true),
        call(Truth),
        first_slots(Count, Slots, Tail, List)
    ).

batch_size(Size, Most) :-
    ( nonvar(Size), Size = count(Most) -> true ; Most = Size ),
    ( integer(Most) -> true ; must_be(integer, Most) ),
    ( Most < 0 -> domain_error(not_less_than_zero, Most) ; true ).

% Succeeds each time that the batch is full, and when the goal has no more solutions.
fill(Batch, Size, Solution, Goal) :-
    call_cleanup(call_delays(Goal, Condition), IsLast = true),
    ( Condition == true -> true ; nb_setarg(3, Batch, undefined) ),
    keep(Batch, Solution, Count),
    ( IsLast == true -> ! ; batch_size(Size, Most), Count >= Most ).
fill(_, _, _, _).

keep(Batch, Solution, Count) :-
    Batch = batch(Before, Slots, _),
    Count is Before + 1,
    (   functor(Slots, _, Before)
    ->  length(Spare, Before), first_slots(Before, Slots, Spare, Doubled),
        Larger =.. [slots|Doubled], nb_setarg(2, Batch, Larger)
    ;   true
    ),
    arg(2, Batch, Room),
    nb_setarg(Count, Room, Solution),
    nb_setarg(1, Batch, Count).

first_slots(Count, Slots, Tail, List) :-
    (   Count =:= 0
    ->  List = Tail
    ;   arg(Count, Slots, Solution), Fewer is Count - 1, first_slots(Fewer, Slots, [Solution|Tail], List)
    ).
