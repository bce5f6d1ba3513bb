% Options, the modes sum and po, tnot/1, untable/1, and what a program can learn about a tabled predicate.
:- table (twice/1, word//0) as subsumptive, (fact/1 as (dynamic)) as shared.
:- table total(_, sum), ways(_, sum), circular(sum), least(_, po(below/2)), both(sum, max).
:- table reach/1, unreached/1, liar/0, noisy/0.

twice(1). twice(1).
word --> word, [a].
word --> [].

total(Key, N) :- member(Key-N, [a-1, b-5, a-1, a-2]).
ways(N, 1) :- N =< 1.
ways(N, Ways) :- N > 1, member(Step, [1, 2]), M is N - Step, ways(M, Ways).
circular(1).
circular(N) :- circular(N).
least(k, N) :- member(N, [3, 1, 4, 2]).
below(A, B) :- A < B.
both(N, N) :- member(N, [2, 3, 2]).

reach(1).
reach(N) :- reach(M), N is M * 2 mod 6.
unreached(N) :- between(0, 5, N), tnot(reach(N)).
liar :- tnot(liar).
noisy :- writeln(computing).

try(Goal) :-
    call_delays(catch(( findall(Goal, Goal, All), msort(All, Result) ), error(Result, _), true), Condition),
    print(Result), ( Condition == true -> nl ; writeln(' is undefined') ).

main :-
    maplist(try, [twice(_), word([a, a], []), fact(_), table(other/1 as opaque), table(other/1 as fast)]),
    maplist(try, [total(_, _), ways(20, _), circular(_), least(_, _), both(_, _)]),
    maplist(try, [unreached(_), liar, tnot(below(1, 2)), tnot(_)]),
    maplist(try, [predicate_property(twice(1), tabled), predicate_property(below(_, _), tabled)]),
    listing([fact/1, least/2]),
    noisy, use_module(library(ugraphs)), sumlist([], _), gensym(a, _), noisy,
    untable(twice/1), maplist(try, [twice(_), predicate_property(twice(_), tabled)]).
