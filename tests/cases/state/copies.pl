% in place only
% What copies an array, and what does not.
:- type row = array(integer).
:- const steps = array([1, 2], [3]).

:- mode copies(in, inout(integer)).
copies(What, Before) :- statistics(array_copies, Now), N is Now - Before, print(What-N), nl, Before := Now.

:- mode sum(in(row), out), total(in(array(row)), out), incr(inout(integer)), clear(inout(row)), wipe(inout).
sum(A, S) :- array_size(A, N), S := 0, for(I, 0, N-1, S := S + A[I]).
total(G, T) :- sum(G[0], A), sum(G[1], B), T is A + B.
incr(X) :- X := X + 1.
clear(A) :- A[0] := 0.
wipe(G) :- clear(G[0]), clear(G[1]).

:- mode add(in(row), inout(row)), trade(inout(row), inout(row)), scratch(in(row)), spread(in(row), inout(term)).
add(A, B) :- B[0] := B[0] + A[1].
trade(A, B) :- T = A[0], A[0] := B[0], B[0] := T.
scratch(A) :- A[0] := 1, A[1] := 1, A[1] > 0.
spread(A, X) :- X := A[0].

:- dynamic keep/1.
keep(_).

main :-
    statistics(array_copies, C),
    new_array([2, 2], 1, G), wipe(G), copies(first_writes, C),
    total(G, _), array_size(G[0], _), G[0] == G[1], nonvar(G), keep(G[0][0]), wipe(G), copies(borrowing, C),
    incr(G[0][1]), add(G[0], G[1]), trade(G[0], G[1]), wipe(G), copies(rows, C),
    spread(G[0], G[1][0]), wipe(G), copies(row_and_element, C),
    for(I, 0, 1, for(S, steps[I], G[I][0] := S)), while(G[0][0] > 0, wipe(G)), copies(loops, C),
    for(E, G[0], G[0][1] := E), wipe(G), copies(items, C),
    \+ \+ wipe(G), forall(G[R][_] = 0, clear(G[R])), findall(G[0][0], wipe(G), _), catch(wipe(G), _, true),
    once(wipe(G)), call(wipe(G)), ( wipe(G), fail ; wipe(G) ), copies(control, C),
    bagof(K, G[K][0] = 0, _), setof(K, L^(G[K][L] = 0), _), aggregate_all(count, G[_][_] = 0, _),
    wipe(G), copies(all_solutions, C),
    \+ \+ keep(G), ( keep(G), fail ; true ), wipe(G), copies(undone_snapshot, C),
    keep(G[0]), wipe(G), wipe(G), copies(snapshot_of_row, C),
    keep(G), clear(G[0]), clear(G[0]), copies(snapshot_of_grid, C), wipe(G), copies(other_row, C),
    keep(G[0]), forall(between(1, 3, _), ( clear(G[0]), clear(G[0]) )), copies(three_branches, C),
    wipe(G), copies(fourth_branch, C),
    scratch(G[0]), copies(assigning_to_in, C), wipe(G), copies(its_lender, C),
    add(G[0], G[0]), wipe(G), copies(both_ways, C).
