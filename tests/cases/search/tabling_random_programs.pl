% scale: seeded random rules over tabled relations give the answers that a plain fixpoint does, in any order of calls.
:- table p/2 as (dynamic), q/2 as (dynamic), r/2 as (dynamic).
:- dynamic e/2.

relation(Names, X, Y, Goal) :- random_member(Name, Names), Goal =.. [Name, X, Y].

% Each body is a chain from X to Y, whose links may point either way.
chain(0, X, X, []).
chain(Length, X, Y, [Goal|Goals]) :-
    Length > 0, Rest is Length - 1,
    random_permutation([X, Z], [A, B]), relation([p, q, r, e, e], A, B, Goal),
    chain(Rest, Z, Y, Goals).

rule(Head-Goals) :- relation([p, q, r], X, Y, Head), random_between(1, 3, Length), chain(Length, X, Y, Goals).

fixpoint(Rules, Known, All) :-
    findall(Head, ( member(Head-Goals, Rules), maplist(among(Known), Goals) ), Found),
    append(Known, Found, Both), sort(Both, Next),
    ( Next == Known -> All = Known ; fixpoint(Rules, Next, All) ).

among(Known, Goal) :- member(Goal, Known).

agrees(Seed) :-
    set_random(seed(Seed)), maplist(retractall, [p(_, _), q(_, _), r(_, _), e(_, _)]),
    findall(e(A, B), ( between(1, 6, _), random_between(1, 5, A), random_between(1, 5, B) ), Edges),
    findall(Rule, ( between(1, 7, _), rule(Rule) ), Rules),
    maplist(assertz, Edges),
    forall(( member(Head-Goals, Rules), foldl(conjoin, Goals, true, Body) ), assertz((Head :- Body))),
    fixpoint(Rules, Edges, All),
    forall(( between(1, 6, _), random_between(1, 5, N), random_member(X-Y, [N-_, _-N, _-_]), relation([p, q, r], X, Y, Call) ),
           ( findall(Call, Call, Found), msort(Found, Sorted), findall(Call, member(Call, All), Sorted) )).

conjoin(Goal, Before, (Before, Goal)).

% Each answer goes to each consumer once.
:- table even/1, odd/1.
even(0).
even(N) :- odd(M), M < 200, N is M + 1.
odd(N) :- even(M), flag(uses, Uses, Uses + 1), N is M + 1.

main :-
    findall(Seed, ( between(1, 150, Seed), \+ agrees(Seed) ), Wrong), print(disagreeing(Wrong)), nl,
    aggregate_all(count, even(_), Count), flag(uses, Uses, Uses), print(Count-Uses), nl.
