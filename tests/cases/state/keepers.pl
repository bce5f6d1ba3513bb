% in place only
% Whatever keeps an array keeps it as it was.
:- const grid = array(array(1, 2), array(3, 4)).
:- dynamic saved/1.

show(X) :- print(X), nl.

:- mode same(in(array(term)), out), row(in(array(term)), out), first(in(array(term)), out).
same(A, A).
row(G, R) :- R = G[0].
first(array(R, _), R).

:- mode local(in(array(term)), out), both(in(array(term)), inout(array(term))), two(inout, inout).
local(A, B) :- A[0] := local, B = A.
both(A, B) :- B[0] := new, B[1] := A[0].
two(A, B) :- A[0] := left, B[1] := A[1] + 10, B[0] := [B[0]].

:- mode triple(inout(array(integer, integer, integer)), out).
triple(T, Old) :- Old = T, T[0] := 9.

:- mode part_and_whole(inout(atom), inout(array(term))).
part_and_whole(X, A) :- X := overwritten, A[1] := whole.

:- mode sized(in(array(0..5, term))).
sized(_).

attr_unify_hook(A, _) :- show(A).

keepers :-
    A = array(0, 0), A[0] := 1,
    Box = box(none), setarg(1, Box, A), A[0] := 2,
    nb_setval(kept, A), A[0] := 3,
    b_setval(held, A), A[0] := 4,
    copy_term(A, Copy), A[0] := 5,
    put_attr(V, note, A), A[0] := 6,
    assertz(saved(A)), A[0] := 7,
    put_attr(W, user, A), A[0] := 8,
    catch(( A[1] := 1, throw(A) ), Ball, true), A[0] := 9, W = 1,
    nb_getval(kept, Kept), b_getval(held, Held), get_attr(V, note, Noted), saved(Saved),
    show([Box, Kept, Held, Copy, Noted, Saved, Ball, A]).

culprits :-
    A = array(0, 0), A[0] := 1,
    catch(sized(A), error(type_error(_, B), _), true), C = B, C[0] := 2, show(B-C),
    catch(_ = A[A], error(type_error(_, D), _), true), E = D, E[0] := 3, show(D-E).

borrowers :-
    grid(G), G[0][0] := a, same(G, Same), G[0][0] := b, row(G, Row), G[0][0] := c,
    first(G, First), G[0][0] := d, local(G[0], Local), show([Same, Row, First, Local, G]),
    T = array(0, 0, 0), T[1] := 1, triple(T, Old), show(Old-T).

both_ways :-
    grid(G), G[0][0] := 5, both(G[0], G[0]), show(G),
    G[1][0] := 6, I = 1, J = 1, two(G[I], G[J]), show(G),
    G[1][1] := 7, both(G, G[1]), show(G),
    G[1][1] := 8, for(Row, G, ( G[1][1] := 0, show(Row) )),
    G[0][0] := kept, part_and_whole(G[0][0], G[0]), show(G).

constants :-
    Row = grid[0], setarg(1, Row, changed), show(Row - grid[0]),
    Other = grid[1], nb_setarg(1, Other, changed), garbage_collect, show(Other - grid[1]),
    grid(G), setarg(1, G, changed), grid(Again), show(Again - grid[0]),
    R = grid[0], R[0] := changed, show(R - grid[0]),
    new_array([2, 1], 0, New), setarg(1, New[0], changed), show(New).

main :- keepers, culprits, borrowers, both_ways, constants.
