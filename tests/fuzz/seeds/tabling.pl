:- table path/2, cost(_, _, min), fib/2.
edge(a, b, 1). edge(b, c, 2). edge(c, a, 3). edge(a, c, 7).
path(X, Y) :- path(X, Z), edge(Z, Y, _).
path(X, Y) :- edge(X, Y, _).
cost(X, Y, C) :- edge(X, Y, C) ; cost(X, Z, A), edge(Z, Y, B), C is A + B.
fib(N, F) :- N < 2 -> F = N ; A is N - 1, B is N - 2, fib(A, G), fib(B, H), F is G + H.
main :- path(a, Y), cost(a, Y, C), \+ path(d, _), fib(C, _), abolish_all_tables.
