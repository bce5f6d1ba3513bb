% in place only
% Dynamic predicates with modes, and what the database shows of pair forms.
show(X) :- \+ \+ ( numbervars(X, 0, _), print(X) ), nl.

:- dynamic bump/1, mark/3.
:- mode bump(inout(integer)), mark(in(integer), inout(array(term))), stay(inout), peek(in(array(term)), out).
:- dynamic stay/1, peek/2.
bump(X) :- X := X + 1.
mark(I, A) :- A[I] := x.
stay(here).

listed(Head) :- forall(clause(Head, Body), show((Head :- Body))).

main :-
    assertz((bump(Y) :- Y := Y * 10)), assertz(bump(2, two)), assertz((bump(P, Q) :- Q is -P)),
    X := 2, findall(X, bump(X), Xs), findall(Z, bump(3, Z), Zs), show(Xs-Zs),
    listed(bump(_, _)), listed(mark(_, _, _)), listed(stay(_, _)),
    retract((bump(_, _) :- _ is _ + 1)), retract(bump(2, _)), findall(X, bump(X), Left), show(Left),
    retractall(bump(_, _)), ( bump(X) -> true ; show(none) ),
    assertz(stay(there)), retract(stay(here, _)), listed(stay(_, _)),
    assertz((mark(_, B, B) :- nb_setval(seen, B))), assertz(peek(C, C)),
    A = array(a, b), A[0] := c, peek(A, Peeked), A[0] := d,
    forall(mark(1, A), ( A[0] := e, show(A) )), nb_getval(seen, Seen), show(Peeked-Seen),
    assertz((total(L, T) :- S := 0, for(E, L, S := S + E), T = S)), total([1, 2, 3], Total), show(Total),
    clause(total([4, 5], Sum), Body), call(Body), show(Sum),
    assertz((second(R, V) :- V = R[1])), second(A, Second), show(Second), listed(second(_, _)),
    catch(bump(a, _), error(Error, _), show(Error)),
    Goal = stay(_), catch(Goal, error(Unknown, _), show(Unknown)).
