% No assignment to an argument reaches a constant or a stored clause.

:- const origin = point(0, inner(0)).
:- const points = array(point(0, inner(0))).
:- dynamic stored/1, stored_rule/1.

fact(point(0, inner(0))).
body(Point) :- Point = point(0, inner(0)).
argument(Point) :- same(point(0, inner(0)), Point).
stored(point(0, inner(0))).
stored_rule(Point) :- same(point(0, inner(0)), Point).
constant(Point) :- same(points[0], Point).
record(Point) :- recorded(key, Point).
inspected(Point) :- clause(fact(Point), true).

same(X, X).

main :-
    recordz(key, point(0, inner(0))),
    numlist(1, 5000, Numbers),
    assertz((large(Point) :- same(point(0, inner(0))-Numbers, Point-_))),
    Sources = [fact, body, argument, stored, stored_rule, constant, origin, record, inspected, large],
    forall(member(Source, Sources), try(Source)),
    Value = point(0, inner(0)),
    nb_setval(global, Value),
    nb_getval(global, Own),
    spoil(nb_setarg, Own),
    writeln(Value).

try(Source) :-
    call(Source, First), spoil(setarg, First),
    call(Source, Second), spoil(nb_setarg, Second),
    call(Source, Third),
    writeln(Source-First-Third).

spoil(Assign, Point) :- arg(2, Point, Inner), call(Assign, 1, Inner, 1), call(Assign, 1, Point, 1).
