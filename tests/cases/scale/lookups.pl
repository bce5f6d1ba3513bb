% scale: each clause that is tried counts as an inference, so a lookup that scans shows in the count.
:- dynamic(fact/3).

key(integer, I, I).
key(string, I, Key) :- number_string(I, Key).
key(big, I, Key) :- Key is 2^100 + I.
key(float, I, Key) :- Key is float(I).
key(compound, I, f(I)).
key(nested, I, f(g(a, h(I)))).
key(open, I, f(I, _)).
key(codes, I, Key) :- format(codes(Key), "a_common_start_~d", [I]).

main :-
    forall(key(Kind, 0, _), cheap(Kind, changing(Kind))),
    cheap(two_arguments, grid),
    variables_in_heads,
    more_patterns_than_indexes.

cheap(Name, Goal) :-
    statistics(inferences, Before), call(Goal), statistics(inferences, After),
    ( After - Before < 200000 -> writeln(Name) ; writeln(Name-scans) ),
    retractall(fact(_, _, _)).

changing(Kind) :-
    forall(( between(1, 3000, I), key(Kind, I, Key) ), assertz(fact(same, Key, I))),
    forall(( between(1, 3000, Back), I is 3001 - Back, key(Kind, I, Key) ),
           ( findall(J, fact(same, Key, J), [I]), retract(fact(_, Key, _)), asserta(fact(same, Key, new)) )).

grid :-
    forall(( between(1, 90, X), between(1, 90, Y) ), assertz(fact(X, Y, X-Y))),
    forall(( between(1, 90, X), between(1, 90, Y) ), findall(At, fact(X, Y, At), [X-Y])).

variables_in_heads :-
    assertz(fact(p(_, 7), a, first)),
    forall(between(1, 50, I), assertz(fact(p(I, I), a, I))),
    assertz(fact(_, a, last)),
    findall(V, ( fact(p(7, 7), a, V), assertz(fact(p(7, 7), a, added)) ), Seen), writeln(Seen),
    findall(V, fact(p(_, 7), a, V), Later), writeln(Later),
    retractall(fact(_, _, _)).

more_patterns_than_indexes :-
    findall(Bits, ( length(Bits, 6), maplist(between(0, 1), Bits) ), Rows),
    forall(member(Row, Rows), assertz(fact(Row, a, b))),
    forall(( length(Pattern, 6), maplist(bit_or_hole, Pattern) ),
           ( findall(Pattern, member(Pattern, Rows), Found), findall(Pattern, fact(Pattern, a, _), Found) )),
    writeln(patterns).

bit_or_hole(Bit) :- member(Bit, [0, 1, _]).
