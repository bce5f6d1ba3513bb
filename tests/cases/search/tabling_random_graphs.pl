% scale: on seeded random graphs, each kind of recursion agrees with a plain closure and a plain shortest path.
:- table left/2, right/2, double/2, ping/2, pong/2, via_left(_, _, min), via_right(_, _, min), via_both(_, _, lattice(less/3)).
:- dynamic edge/3.

left(X, Y) :- left(X, Z), edge(Z, Y, _).
left(X, Y) :- edge(X, Y, _).
right(X, Y) :- edge(X, Z, _), right(Z, Y).
right(X, Y) :- edge(X, Y, _).
double(X, Y) :- edge(X, Y, _).
double(X, Y) :- double(X, Z), double(Z, Y).
ping(X, Y) :- pong(X, Z), edge(Z, Y, _).
ping(X, Y) :- edge(X, Y, _).
pong(X, Y) :- edge(X, Z, _), ping(Z, Y).
pong(X, Y) :- ping(X, Y).

via_left(X, Y, C) :- via_left(X, Z, A), edge(Z, Y, B), C is A + B.
via_left(X, Y, C) :- edge(X, Y, C).
via_right(X, Y, C) :- edge(X, Z, A), via_right(Z, Y, B), C is A + B.
via_right(X, Y, C) :- edge(X, Y, C).
via_both(X, Y, C) :- via_both(X, Z, A), via_both(Z, Y, B), C is A + B.
via_both(X, Y, C) :- edge(X, Y, C).
less(A, B, C) :- C is min(A, B).

% Known grows by an edge at a time, until no pair is new or cheaper.
distances(Known, All) :-
    findall(X-Y-C, ( edge(X, Y, C) ; member(X-Z-A, Known), edge(Z, Y, B), C is A + B ), Found),
    msort(Found, Sorted), cheapest(Sorted, Next),
    ( Next == Known -> All = Known ; distances(Next, All) ).

cheapest([], []).
cheapest([Pair-C, Pair-_|Rest], Best) :- !, cheapest([Pair-C|Rest], Best).
cheapest([First|Rest], [First|Best]) :- cheapest(Rest, Best).

agrees(Seed) :-
    set_random(seed(Seed)), retractall(edge(_, _, _)),
    random_between(1, 8, Nodes), Most is 2 * Nodes, random_between(0, Most, Edges),
    forall(between(1, Edges, _),
           ( random_between(1, Nodes, A), random_between(1, Nodes, B), random_between(0, 9, C), assertz(edge(A, B, C)) )),
    distances([], All),
    random_between(1, Nodes, From), random_between(1, Nodes, To),
    random_permutation([From-_, _-To, From-To, _-_, Same-Same], Calls),
    forall(member(X-Y, Calls),
           (   forall(member(Name, [left, right, double, ping, pong]), same(X-Y, call(Name, X, Y), member(X-Y-_, All))),
               forall(member(Name, [via_left, via_right, via_both]), same(X-Y-D, call(Name, X, Y, D), member(X-Y-D, All)))
           )).

same(Template, Tabled, Plain) :- findall(Template, Tabled, Found), msort(Found, Sorted), findall(Template, Plain, Sorted).

main :- findall(Seed, ( between(1, 150, Seed), \+ agrees(Seed) ), Wrong), print(disagreeing(Wrong)), nl.
