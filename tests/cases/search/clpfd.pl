% Constraints together with modes, arrays, big terms and the limits.
:- use_module(library(clpfd)).

:- type digit = 0..9.
:- mode odd(symbolic(digit)), pair(symbolic(list(1..2))), square(symbolic(array(array(1..2)))).
odd(X) :- X mod 2 #= 1.
pair([A, B]) :- A #< B.
square(Grid) :- Grid[0][0] #\= Grid[0][1], all_different(Grid[1]), Grid[0][0] #= Grid[1][1].

factorial(0, 1).
factorial(N, F) :- N #> 0, M #= N - 1, F #= N * G, factorial(M, G).

ratio(X, Y, Z) :- Z #= X // Y.
power(X, Y, Z) :- X ^ Y #= Z.

doubled(0, X, X) :- !.
doubled(N, X, E + E) :- M is N - 1, doubled(M, X, E).

main :-
    show(X, ( odd(X), indomain(X) )),
    show(-, odd(11)),
    show(-, odd(a)),
    show(L, ( L = [_, _], pair(L) )),
    show(G, ( new_array(2, array(_, _), G), square(G), label(G) )),
    show(F, factorial(25, F)),
    show(N, ( factorial(30, F), once(factorial(N, F)) )),
    show(Z, ratio(7, 2, Z)),
    show(Z, ratio(7, 0, Z)),
    show(Z, ratio(7.0, 2, Z)),
    show(-, ratio(7, 2, 3.0)),
    show(-, ratio(7, 2, 1 + 2)),
    show(Z, power(2, -1, Z)),
    show(Y, power(3, Y, 717897987691852588770249)),
    show(X, ( X #> 10^30, X #< 10^30 + 2 )),
    show(X, ( doubled(200, X, E), E #= 3 << 200 )),
    show(X, ( numlist(1, 2000, Ns), foldl([A, S, S - A]>>true, Ns, X, E), E #= 0 )),
    show(-, catch(( E = E + 1, _ #= E ), error(domain_error(clpfd_expression, _), _), true)),
    show(-, ( X #> X * X, X #> 2, X #< 10^100 )),
    show(D, ( X in 1..5, Y #= X + 2, X #\= 3, fd_dom(Y, D) )),
    show(D, ( [X, Y] ins 1..2, Z #> 0, all_distinct([X, Y, Z]), fd_dom(Z, D) )),
    show(Goals, ( X #= Y * Z + 1, Y in 1..3, copy_term([X, Y, Z], [x, y, z], Goals) )),
    show(Goals, ( zcompare(Order, X, 3), copy_term([Order, X], [order, x], Goals) )),
    show(Result, call_with_inference_limit(( X in 0..1000000000000, X #> Y, Y #> X ), 20000, Result)),
    show(-, ( X in 1..3, get_attr(X, '$fd', Record), setarg(3, Record, junk), setarg(5, Record, [junk]), X = 2 )).

show(Template, Goal) :- catch(findall(Template, Goal, Result), error(Result, _), true), print(Result), nl.
