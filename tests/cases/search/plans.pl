% Shortest and cheapest plans.
:- dynamic expanded/1.

% On a ring of 200, so that the table of states has to grow.
hop(Move, From, To) :- assertz(expanded(From)), member(Move-Size, [one-1, seven-7]), To is (From + Size) mod 200.

% The estimate is never too high, but makes the dear way to c come first.
road(To, Cost, From, To) :- member(From-To-Cost, [s-a-1, s-b-1, a-c-1, b-c-2, c-goal-3]).
rest(a, 4) :- !.
rest(_, 0).

:- mode flip(out, inout(array(integer))).
flip(I, Lamps) :- Lamps[I] = 0, Lamps[I] := 1.

try(Template, Goal) :-
    catch(findall(Template, Goal, All), error(Error, _), All = Error), print(All), nl.

main :-
    try(Moves, shortest_plan(hop, ==(15), 0, Moves)),
    try(Moves, shortest_plan(hop, ==(0), 0, Moves)),
    retractall(expanded(_)),
    try(Moves, shortest_plan(hop, ==(200), 0, Moves)),
    aggregate_all(count, expanded(_), Expansions), print(Expansions), nl,
    try(Moves, shortest_plan(flip, ==(array(1, 1, 1)), array(0, 1, 0), Moves)),
    try(Moves, shortest_plan(hop, ==(1), _, Moves)),
    try(Moves-Cost, cheapest_plan(road, ==(goal), s, Moves, Cost, [])),
    try(Moves-Cost, cheapest_plan(road, ==(goal), s, Moves, Cost, [estimate(rest)])),
    try(Moves-Cost, cheapest_plan(road, ==(s), s, Moves, Cost, [])),
    try(Moves, cheapest_plan(road, ==(goal), s, Moves, 6, [])),
    try(Moves, cheapest_plan(road, ==(nowhere), s, Moves, _, [])),
    try(Moves, cheapest_plan([down, -1, _, low]>>true, ==(low), high, Moves, _, [])),
    try(Moves, cheapest_plan(road, ==(goal), s, Moves, _, [guess(rest)])).
