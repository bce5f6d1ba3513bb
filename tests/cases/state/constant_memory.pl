% in place only
% scale
% Long deterministic loops, also under a choice point. tests/random/state_reading.rs runs them in a small memory.
:- mode incr(inout(integer)), step(in(integer), inout(array(integer))), down(in(integer), inout(array(array(integer)))).
incr(X) :- X := X + 1.
step(I, A) :- incr(A[I mod 2]).
down(0, _).
down(N, G) :- N > 0, step(N, G[1]), M is N - 1, down(M, G).

loops(N) :-
    new_array([2, 2], 0, G), Sum := 0.0,
    for(I, 1, N, ( G[0][I mod 2] := I, Sum := Sum + 0.5 )),
    for(I, 1, N, step(I, G[0])),
    ( down(N, G) -> true ),
    (   K := 0, while(K < N, ( incr(K), ( step(K, G[1]), K mod 3 > 0 -> true ; catch(step(K, G[1]), _, true) ) )),
        print(G-Sum), nl, fail
    ;   print(G), nl
    ).

main :- loops(600000).
