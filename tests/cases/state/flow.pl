% State through control constructs, loops, goal arguments and directives.
show(X) :- \+ \+ ( numbervars(X, 0, _), print(X) ), nl.

:- mode incr(inout(integer)), push(in, inout(list(term))).
incr(X) :- X := X + 1.
push(X, L) :- L := [X|L].

:- meta_predicate twice(0).
twice(Goal) :- \+ \+ Goal, Goal.

:- X := 1, incr(X), for(I, 1, 3, X := X * I), assertz(from_directive(X)).

branches :-
    X := 0,
    ( incr(X), X > 5 -> true ; show(X) ),
    ( member(Y, [1, 2]), X := X + Y *-> true ; true ), X > 1,
    once(incr(X)), ignore(( incr(X), fail ; incr(X) )), call(incr(X)), show(X),
    catch(( incr(X), throw(ball(X)) ), ball(B), X := X * 10), show(B-X),
    \+ \+ ( incr(X), show(X) ), forall(incr(X), show(X)), twice(( incr(X), show(X) )), show(X).

solutions :-
    A = array(1, 2, 1), S := 10,
    findall(S, ( S := S + A[_] ), Sums, [end]), show(Sums),
    forall(bagof(I, A[I] = V, Is), show(V-Is)),
    setof(S, I^( S := S - A[I], incr(S) ), Set), show(Set),
    bagof(A, K^( member(K, [0, 1]), for(J, 0, K, ( T = J, A[T] := 0 )) ), Arrays), show(Arrays),
    forall(bagof(S, ( member(D, [1, 2]), S := S + D ), Group), show(D-Group)),
    aggregate_all(max(S), ( S := S * A[_] ), Max), aggregate_all(sum(A[N]), between(0, 1, N), Sum),
    aggregate_all(count, A[_] = 1, Count), show([Max, Sum, Count, S]).

lambdas :-
    A = array(a, b), A[0] := c, Get = [I, X]>>(X = A[I]), A[0] := d,
    maplist(Get, [0, 1], Old), maplist([J, Y]>>(Y = A[J]), [0, 1], New), show(Old-New),
    foldl(push, [1, 2], [], L), maplist(incr, L, M), show(M).

choices(L) :- S := [], for(I, 1, 2, ( member(X, [a, b]), push(I-X, S) )), L = S.
cut_in_pass(L) :- S := [], for(_, 1, 2, ( member(X, [a, b]), !, push(X, S) )), L = S.
cut_in_pass(second_clause).

loops :-
    findall(L, choices(L), All), show(All), findall(L, cut_in_pass(L), Cut), show(Cut),
    N := 3, Seen := [], for(I, 1, N, ( incr(N), push(I, Seen) )), show(N-Seen),
    Step = -2, for(I, 5, 0, Step, push(I, Seen)), for(I, 1, 0, fail), show(Seen),
    for(K-V, [a-1, b-2], push(V-K, Seen)), show(Seen), ( for(a, [a, b], true) -> true ; show(failed) ),
    A = array(1, 2, 3), for(E, A, A[2] := A[2] + E), show(A),
    C := 0, while(( incr(C), C < 4 ), true), show(C),
    twice(for(I, 1, 2, ( Square is I * I, show(Square) ))),
    Goal = for(J, 1, 2, show(J)), call(Goal),
    Built = (_ := 1), catch(Built, error(Error, _), ( functor(Error, Name, _), show(Name) )).

main :- from_directive(X), show(X), branches, solutions, lambdas, loops.
