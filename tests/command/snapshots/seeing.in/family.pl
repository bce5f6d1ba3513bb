parent(tom, bob).
parent(tom, liz).
parent(bob, ann).
female(liz).
female(ann).
grandparent(A, C) :- parent(A, B), parent(B, C).
aunt(A, N) :- parent(P, N), parent(G, P), parent(G, A), A \== P, female(A).
len([], 0).
len([_|T], N) :- len(T, M), N is M + 1.
evens([]).
evens([X|Xs]) :- X mod 2 =:= 0, evens(Xs).
sign(X, pos) :- X > 0, !, fail.
sign(_, other).
childless(X) :- \+ parent(X, _).
:- mode incr(inout(integer)).
incr(X) :- X := X + 1.
loop(N) :- S := 0, for(I, 1, 2, (incr(S), S := S + I)), N = S.
ab --> [a], ( ab ; [] ), [b].
first_child(X) :- parent(tom, X), $, once(X \== ann).
