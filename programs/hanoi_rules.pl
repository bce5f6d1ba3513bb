% The towers of Hanoi from the rules alone: searches that know no strategy.
%
% A state is [Left, Center, Right]. Each tower lists its discs from the bottom up, by size.
%
%   ?- towers(2).
%   ?- shortest(4).
%   ?- call_nth(plan(4, other_disc, States), 5), showmoves(1, States).

% The rules

start(N, [Tower, [], []]) :-
    findall(Disc, between(1, N, Disc), Discs),
    reverse(Discs, Tower).

done([[], [], _]).

% move(?Move, +State0, -State): Move is move(Disc, From, To), and leads from State0 to State.
move(move(Disc, left, center),  [L0, C0, R], [L, C, R]) :- transfer(Disc, L0, C0, L, C).
move(move(Disc, left, right),   [L0, C, R0], [L, C, R]) :- transfer(Disc, L0, R0, L, R).
move(move(Disc, center, right), [L, C0, R0], [L, C, R]) :- transfer(Disc, C0, R0, C, R).
move(move(Disc, center, left),  [L0, C0, R], [L, C, R]) :- transfer(Disc, C0, L0, C, L).
move(move(Disc, right, center), [L, C0, R0], [L, C, R]) :- transfer(Disc, R0, C0, R, C).
move(move(Disc, right, left),   [L0, C, R0], [L, C, R]) :- transfer(Disc, R0, L0, R, L).

% Disc leaves the top of one tower for the top of another.
transfer(Disc, From0, To0, From, To) :-
    append(From, [Disc], From0),
    fits(Disc, To0),
    append(To0, [Disc], To).

fits(_, []).
fits(Disc, Tower) :- last(Tower, Top), Disc < Top.

% The search

% plan(+N, +Rule, -States): States follow the start, one move apart, and end the game for N discs.
% Rule is any_disc, or other_disc, which never moves one disc twice running.
plan(N, Rule, States) :-
    start(N, Start),
    search(Start, Rule, none, [], States).

search(State, _, _, _, []) :-
    done(State).
search(State, Rule, LastDisc, Reached, [Next|States]) :-
    \+ done(State),
    move(move(Disc, _, _), State, Next),
    allows(Rule, LastDisc, Disc),
    \+ memberchk(Next, Reached),
    search(Next, Rule, Disc, [Next|Reached], States).

allows(any_disc, _, _).
allows(other_disc, LastDisc, Disc) :- Disc \== LastDisc.

% shortest(+N, -Moves): a plan with the fewest moves, found from the same rules.
shortest(N, Moves) :-
    start(N, Start),
    shortest_plan(move, done, Start, Moves).

% Printing

% towers(+N): prints the first plan for N discs.
towers(N) :-
    once(plan(N, any_disc, States)),
    showmoves(1, States).

% shortest(+N): prints the states of the shortest plan.
shortest(N) :-
    shortest(N, Moves),
    start(N, Start),
    once(scanl(move, Moves, Start, [_|States])),
    showmoves(1, States).

% showmoves(+Number, +States): prints a plan, numbering its states from Number.
showmoves(_, []) :-
    format("Done.~n").
showmoves(Number, [[Left, Center, Right]|States]) :-
    format("State[~d]: Left ~w, Center ~w, Right ~w~n", [Number, Left, Center, Right]),
    Next is Number + 1,
    showmoves(Next, States).
