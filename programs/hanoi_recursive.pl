% The towers of Hanoi, by the textbook recursion.
%
%   ?- towers(3).
%   ?- plan(3, Moves).

% towers(+N): prints the moves that take N discs from the left peg to the right.
towers(N) :-
    move(N, left, right, middle, 0, Steps),
    format("That took a total of ~d steps.~n", [Steps]).

% move(+N, +From, +To, +Spare, +Steps0, -Steps): to move N discs, set aside all but the largest,
% move that one, and put the others back on top of it. Steps0 moves were made before, and Steps after.
move(0, _, _, _, Steps, Steps) :- !.
move(N, From, To, Spare, Steps0, Steps) :-
    N > 0,
    Smaller is N - 1,
    move(Smaller, From, Spare, To, Steps0, Steps1),
    Steps2 is Steps1 + 1,
    format("~d: Move one disc from ~w to ~w~n", [Steps2, From, To]),
    move(Smaller, Spare, To, From, Steps2, Steps).

% plan(+N, -Moves): the same moves as a list of move(Disc, From, To), where disc 1 is the smallest.
plan(N, Moves) :- phrase(moves(N, left, right, middle), Moves).

moves(0, _, _, _) --> !.
moves(N, From, To, Spare) -->
    { N > 0, Smaller is N - 1 },
    moves(Smaller, From, Spare, To), [move(N, From, To)], moves(Smaller, Spare, To, From).
