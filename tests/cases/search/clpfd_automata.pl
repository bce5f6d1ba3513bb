% Automata, sets of integers, and the search for better solutions.
% scale
:- use_module(library(clpfd)).

main :-
    forall(between(1, 40, Seed), automaton_agrees(Seed)),
    forall(between(1, 40, Seed), sets_agree(Seed)),
    show(Ls-Peaks, ( length(Ls, 3), Ls ins 0..1, peaks(Ls, Peaks), Peaks #> 1, label(Ls) )),
    show(X-Y, ( [X, Y] ins 1..3, labeling([improving(10 - X - Y)], [X, Y]) )),
    show(X, ( X in 1..9, labeling([down, bisect, improving(abs(X - 6))], [X]) )),
    show(X-Y, ( [X, Y] ins 1..2, labeling([max(X), improving(X - 2*Y)], [X, Y]) )),
    show(X, ( X in 1..2, labeling([improving(_)], [X]) )),
    show(-, labeling([improving(1), improving(2)], [])),
    show(X-Y, ( [X, Y] ins 1..3, freeze(X, Y #> X), labeling([ff], [X, Y]) )),
    show(D, ( X * 2 * X * X #= 54, fd_dom(X, D) )),
    show(D, ( (X + 1) * Y * (X + 1) #= 50, Y = 2, fd_dom(X, D) )),
    show(Set, fdset_union(a, b, Set)),
    show(-, automaton([_], [source(a)], [arc(a, 1)])),
    show(done, forall(junk, true)).

show(Template, Goal) :- catch(findall(Template, Goal, Result), error(Result, _), true), print(Result), nl.

peaks(Labels, Peaks) :-
    automaton(_, _, Labels, [source(low), sink(low), sink(high)],
              [arc(low, 0, low), arc(low, 1, high, [C + 1]), arc(high, 1, high), arc(high, 0, low)], [C], [0], [Peaks]).

automaton_agrees(Seed) :-
    set_random(seed(Seed)),
    findall(arc(From, Label, To), ( member(From, [a, b, c]), between(0, 2, Label), member(To, [a, b, c]), maybe(1, 3) ), Arcs),
    length(Word, 3),
    findall(Word, ( foldl({Arcs}/[L, P, Q]>>member(arc(P, L, Q), Arcs), Word, a, End), End \== b ), Paths),
    sort(Paths, Expected),
    findall(Word, ( automaton(Word, [source(a), sink(a), sink(c)], Arcs), label(Word) ), Found),
    ( Found == Expected -> true ; print(Arcs), nl ).

sets_agree(Seed) :-
    set_random(seed(Seed)),
    length(Lists, 2),
    maplist([List]>>findall(N, ( between(-3, 4, N), maybe ), List), Lists),
    maplist(list_to_fdset, Lists, Sets),
    forall(member(Own-Plain, [fdset_union-ord_union, fdset_intersection-ord_intersection, fdset_subtract-ord_subtract]),
           (   append(Sets, [Set], Arguments), apply(Own, Arguments), fdset_to_list(Set, Values), is_fdset(Set),
               append(Lists, [Expected], Others), apply(Plain, Others), Values == Expected
           ->  true
           ;   print(Own-Lists), nl
           )),
    forall(member(Own-Plain, [fdset_subset-ord_subset, fdset_disjoint-ord_disjoint, fdset_intersect-ord_intersect, fdset_eq-(==)]),
           ( ( apply(Own, Sets) -> apply(Plain, Lists) ; \+ apply(Plain, Lists) ) -> true ; print(Own-Lists), nl )).

% A program can reach what the solver keeps. Whatever it puts there, the solver has to end without a fault.
junk :-
    Huge is 2^59 - 1, Least is -(2^59), Cycle = [_|Cycle],
    member(Junk, [junk, [junk], -1, Huge, Least, '$holes'(-1), '$holes'(a, b, c), ..(3), Cycle]),
    [X, Y, Z] ins 1..4, X #\= Y, X + Y #= Z, X #< Z, all_different([X, Y, Z]), ( X #= 1 #<==> Y #< Z ), _ #= X * Z, Y #= _ + 1,
    get_attr(Y, '$fd', Record),
    ( Term = Record ; between(5, 9, List), arg(List, Record, [Term|_]) ),
    arg(N, Term, _),
    setarg(N, Term, Junk),
    ignore(catch(call_with_inference_limit(forall(labeling([ffc], [X, Y, Z]), true), 3000, _), error(_, _), true)).
