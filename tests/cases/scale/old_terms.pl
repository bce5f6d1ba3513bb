% scale: terms that have outlasted a collection are changed in every way, and have to keep what is put into them.

main :-
    forall(between(1, 3, Seed), ( set_random(seed(Seed)), round )),
    freed_by_backtracking,
    writeln(done).

round :-
    numlist(1, 40000, Ballast),
    maplist([_, cell(_, none, none, _)]>>true, Ballast, List),
    Cells =.. [cells|List],
    garbage_collect,
    walk(120, Cells, [], Changes),
    sum_list(Ballast, 800020000),
    check(Changes).

% Each step changes a cell of its own, and may leave a choice point or backtrack over collections.
walk(0, _, Changes, Changes) :- !.
walk(N, Cells, Earlier, Changes) :-
    arg(N, Cells, Cell),
    change(Cell, N),
    (   maybe -> churn
    ;   maybe -> ( member(_, [left, open]), churn )
    ;   ( churn, setarg(2, Cell, undone(N)), churn, keep(Cell, N), churn, fail ; true )
    ),
    check([N-Cell|Earlier]),
    M is N - 1,
    walk(M, Cells, [N-Cell|Earlier], Changes).

change(Cell, N) :-
    value(N, Bound), arg(1, Cell, Bound),
    value(N, Assigned), setarg(2, Cell, Assigned),
    keep(Cell, N),
    value(N, Attribute), arg(4, Cell, Var), put_attr(Var, old_terms, Attribute).

keep(Cell, N) :- value(N, Kept), nb_setarg(3, Cell, Kept), nb_setval(latest, Kept).

value(N, f(Text, Float, [N])) :- number_string(N, Text), Float is N / 7.0.

churn :- random_between(1, 40, Count), churn(Count).

churn(0) :- !.
churn(N) :- functor(Waste, waste, 4000), arg(1, Waste, N), M is N - 1, churn(M).

check(Changes) :-
    Changes = [Latest-_|_], nb_getval(latest, Global), must_be_value(Latest, Global),
    forall(member(N-cell(A, B, C, Var), Changes), ( get_attr(Var, old_terms, D), maplist(must_be_value(N), [A, B, C, D]) )).

must_be_value(N, Found) :- value(N, Value), ( Found == Value -> true ; throw(lost(N, Found)) ).

freed_by_backtracking :-
    statistics(stack, Before),
    ( numlist(1, 500000, Long), garbage_collect, Long = [_|_], fail ; true ),
    statistics(stack, After),
    ( After < Before + 100000 -> true ; writeln(After) ).
