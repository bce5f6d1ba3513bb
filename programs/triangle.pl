% The triangle puzzle, on one board that is updated in place.
%
%            0              Every hole but one starts with a peg. A peg jumps in a straight
%          1   2            line over its neighbour into an empty hole, and the neighbour is
%        3   4   5          taken off. Thirteen jumps leave a single peg.
%      6   7   8   9
%   10  11  12  13  14      ?- triangle(0, Moves).
%                           ?- show(0).

:- type hole  = 0..14.
:- type board = array(hole, 0..1).      % 1 is a peg
:- type move  = (hole, hole, hole).     % (From, Over, To)

% For each hole, the Over-To of every jump that starts there.
:- const jumps_from : array(hole, list(hole-hole)) = array(
    [1-3, 2-5],
    [3-6, 4-8], [4-7, 5-9],
    [1-0, 4-5, 7-12, 6-10], [7-11, 8-13], [2-0, 4-3, 8-12, 9-14],
    [3-1, 7-8], [4-2, 8-9], [7-6, 4-1], [8-7, 5-2],
    [6-3, 11-12], [7-4, 12-13], [11-10, 7-3, 8-5, 13-14], [12-11, 8-4], [13-12, 9-5]).

% triangle(+Hole, -Moves): Moves leaves one peg on a board that starts with Hole empty.
triangle(Hole, Moves) :-
    new_array(15, 1, Board),
    Board[Hole] := 0,
    jumps(13, Board, Moves).

% Makes Left more jumps. Backtracking undoes the assignments, so nothing puts the pegs back.
:- mode jumps(in(integer), inout(board), out(list(move))).
jumps(Left, Board, Moves) :-
    (   Left > 0
    ->  Board[From] = 1,                % From is unbound, so this finds each peg in turn
        member(Over-To, jumps_from[From]),
        Board[Over] = 1, Board[To] = 0,
        Board[From] := 0, Board[Over] := 0, Board[To] := 1,
        Moves = [(From, Over, To)|Rest],
        jumps(Left - 1, Board, Rest)
    ;   Moves = []
    ).

% show(+Hole): draws the board at the start, and after each jump of the first solution.
show(Hole) :-
    once(triangle(Hole, Moves)),
    new_array(15, 1, Board),
    Board[Hole] := 0,
    draw(Board),
    replay(Moves, Board).

:- mode replay(in(list(move)), inout(board)).
replay([], _).
replay([(From, Over, To)|Moves], Board) :-
    Board[From] := 0, Board[Over] := 0, Board[To] := 1,
    format("~n~d jumps over ~d to ~d~n", [From, Over, To]),
    draw(Board),
    replay(Moves, Board).

:- mode draw(in(board)).
draw(Board) :-
    forall(between(0, 4, Row), draw_row(Row, Board)).

:- mode draw_row(in(integer), in(board)).
draw_row(Row, Board) :-
    Indent is 4 - Row,
    First is Row * (Row + 1) // 2,
    Last is First + Row,
    tab(Indent),
    forall(between(First, Last, Hole), draw_hole(Board[Hole])),
    nl.

draw_hole(0) :- write(' .').
draw_hole(1) :- write(' o').
