:- use_module(library(clpfd)).
main :-
    Vs = [X, Y, Z], Vs ins -3..9 \/ 20..22, all_distinct(Vs), sum(Vs, #=<, 30),
    X * Y #= Z + abs(X) mod 3, B #<==> (X #> Y #\/ Z #\= 2 ^ X), element(_, [1, Y, 4], Z),
    W #= max(X, Y) // 2 + 100000000000000000000 * B, copy_term(W, _, _), labeling([ff, down], Vs).
