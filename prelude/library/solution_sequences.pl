% Taking some of a goal's solutions, or taking them in another order.
:- module(solution_sequences, [
    call_nth/2, limit/2, offset/2, distinct/1, distinct/2, reduced/1, reduced/3, order_by/2, group_by/4
]).
:- meta_predicate
    call_nth(0, ?), limit(+, 0), offset(+, 0), distinct(0), distinct(?, 0), reduced(0), reduced(?, 0, +),
    order_by(+, 0), group_by(?, ?, 0, -).

%! call_nth(:Goal, ?Nth): This is solution number Nth of Goal, counting from 1.
call_nth(Goal, Nth) :-
    (   var(Nth)
    ->  numbered(Goal, Count), Nth = Count
    ;   integer(Nth), Nth > 0
    ->  numbered(Goal, Count), Count =:= Nth, !
    ;   must_be(integer, Nth), domain_error(not_less_than_one, Nth)
    ).

%! limit(+Most, :Goal): The first Most solutions of Goal; Most may be infinite.
limit(Most, Goal) :-
    (   Most == infinite
    ->  call(Goal)
    ;   Most > 0, numbered(Goal, Count), ( Count >= Most -> ! ; true )
    ).

%! offset(+Skipped, :Goal): The solutions of Goal after the first Skipped.
offset(Skipped, Goal) :-
    (   Skipped < 0
    ->  domain_error(not_less_than_zero, Skipped)
    ;   numbered(Goal, Count), Count > Skipped
    ).

% An incomplete table would give each solution to a copy of what has been noted so far. It refuses a condition.
in_turn(Goal) :- ( call(Goal) *-> true ; fail ).

numbered(Goal, Count) :-
    Counter = count(0),
    in_turn(Goal),
    arg(1, Counter, Before),
    Count is Before + 1,
    nb_setarg(1, Counter, Count).

%! distinct(:Goal): The solutions of Goal, without those that repeat an earlier one.
distinct(Goal) :- distinct(Goal, Goal).

%! distinct(?Witness, :Goal): The solutions of Goal that give Witness a value that it has not had.
distinct(Witness, Goal) :-
    term_variables(Witness, Variables),
    empty_nb_set(Seen),
    in_turn(Goal),
    add_nb_set(Variables, Seen, true).

%! reduced(:Goal): As distinct/1 in bounded memory, so a solution may come again after many others.
reduced(Goal) :- reduced(Goal, Goal, []).

%! reduced(?Witness, :Goal, +Options): As distinct/2, but forgets the solutions so far when they pass size_limit(Count), by default 32,768.
reduced(Witness, Goal, Options) :-
    '$option'(size_limit(Most), nonneg, Options, 32768),
    term_variables(Witness, Variables),
    empty_nb_set(Empty), duplicate_term(seen(Empty), Memory),
    in_turn(Goal),
    arg(1, Memory, Seen),
    add_nb_set(Variables, Seen, true),
    size_nb_set(Seen, Size),
    ( Size > Most -> nb_setarg(1, Memory, Empty) ; true ).

%! order_by(+Orders, :Goal): The solutions of Goal, sorted by each asc(Key) or desc(Key) of Orders in turn.
order_by(Orders, Goal) :-
    must_be(list, Orders),
    ( Orders == [] -> domain_error(non_empty_list, Orders) ; true ),
    maplist(direction, Orders, Directions, Keys),
    term_variables(Goal, Variables),
    append(Keys, [Variables], Columns),
    Row =.. [row|Columns],
    findall(Row, Goal, Rows),
    sorted_from(Directions, 1, Rows, Sorted),
    member(Row, Sorted).

direction(Order, Direction, Key) :-
    (   var(Order) -> instantiation_error(Order)
    ;   Order = asc(Key) -> Direction = (@=<)
    ;   Order = desc(Key) -> Direction = (@>=)
    ;   domain_error(order_specifier, Order)
    ).

% Sorting is stable, so the column that matters most goes last.
sorted_from([], _, Rows, Rows).
sorted_from([Direction|Directions], Column, Rows, Sorted) :-
    Next is Column + 1,
    sorted_from(Directions, Next, Rows, ByLater),
    sort(Column, Direction, ByLater, Sorted).

%! group_by(?By, ?Template, :Goal, -Bag): Bag has Template for each solution of Goal with one value of By.
group_by(By, Template, Goal, Bag) :-
    term_variables(By, Variables),
    findall(Variables-Template, Goal, Pairs),
    bagof(Template, Pairs^member(Variables-Template, Pairs), Bag).
