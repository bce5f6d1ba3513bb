% A tabled answer has a proof without a cycle.
:- table path/2, fare(_, min), win/1, noisy/1.

path(X, Y) :- path(X, Z), link(Z, Y).
path(X, Y) :- edge(X, Y).
link(X, Y) :- path(X, Y).
edge(a, b). edge(b, a). edge(b, c).

fare(a, 0).
fare(Y, Cost) :- fare(X, Before), edge(X, Y), Cost is Before + 1.

win(X) :- edge(X, Y), tnot(win(Y)).
noisy(1) :- writeln(computing).

main :-
    why(path(a, c)), why(path(a, a)), why(fare(c, _)), \+ why(path(c, _)), why(win(b)), why(noisy(_)),
    assertz(( odd :- tnot(odd) )), table(odd/0), call_delays(why(odd), _).
