% in place only
% Old state in, new state out, with no declaration and no assignment.
strike(M, Step, Max, S0, S) :- ( M > Max -> S = S0 ; array_set(S0, M, 0, S1), N is M + Step, strike(N, Step, Max, S1, S) ).
sift(P, Max, _, Count, Count) :- P > Max, !.
sift(P, Max, S0, Count0, Count) :-
    (   array_get(S0, P, 1) -> Square is P * P, strike(Square, P, Max, S0, S), Count1 is Count0 + 1
    ;   S = S0, Count1 = Count0
    ),
    Next is P + 1, sift(Next, Max, S, Count1, Count).
primes(Count) :- new_array(1001, 1, S), sift(2, 1000, S, 0, Count).

% The state is a term around the array, and the search backtracks.
walk(0, State, State).
walk(Left, at(Here, Seen0), State) :-
    Left > 0, member(Step, [1, 3, 5]), Next is (Here + Step) mod 10,
    array_get(Seen0, Next, no), array_set(Seen0, Next, yes, Seen),
    Fewer is Left - 1, walk(Fewer, at(Next, Seen), State).
walks(Count) :- new_array(10, no, Seen), aggregate_all(count, walk(8, at(0, Seen), _), Count).

% Here the old version is read again, so it must be intact.
both(Old-New) :- new_array(2, 0, Old), strike_first(Old, New).
strike_first(A0, A) :- array_set(A0, 0, 9, A).

report(Name) :-
    statistics(array_copies, Before), call(Name, Result), statistics(array_copies, After), Copies is After - Before,
    ( Copies =< 2 -> Cost = in_place ; Cost = copies(Copies) ), print(Name-Result-Cost), nl.
main :- maplist(report, [primes, walks, both]).
