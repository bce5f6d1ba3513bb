:- module(counters, [incr/1, fill/3, count//1]).
:- mode incr(inout(integer)), fill(inout(array(integer)), in), step(inout).
:- mode count(inout(integer), in, out).

incr(X) :- step(X).

step(X) :- X := X + 1.

fill(A, V) :- array_size(A, N), for(I, 0, N - 1, A[I] := V).

count(N) --> [_], !, { incr(N) }, count(N).
count(_) --> [].
