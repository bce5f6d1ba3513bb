% The triangle puzzle in plain Prolog, to compare with triangle.pl: each jump takes the old board as a
% list and builds a new one. The solutions are the same, and come in the same order.
%
%   ?- triangle(0, Moves).

% jumps_from(?Hole, ?Jumps): Jumps has the Over-To of every jump that starts at Hole.
jumps_from(0,  [1-3, 2-5]).
jumps_from(1,  [3-6, 4-8]).
jumps_from(2,  [4-7, 5-9]).
jumps_from(3,  [1-0, 4-5, 7-12, 6-10]).
jumps_from(4,  [7-11, 8-13]).
jumps_from(5,  [2-0, 4-3, 8-12, 9-14]).
jumps_from(6,  [3-1, 7-8]).
jumps_from(7,  [4-2, 8-9]).
jumps_from(8,  [7-6, 4-1]).
jumps_from(9,  [8-7, 5-2]).
jumps_from(10, [6-3, 11-12]).
jumps_from(11, [7-4, 12-13]).
jumps_from(12, [11-10, 7-3, 8-5, 13-14]).
jumps_from(13, [12-11, 8-4]).
jumps_from(14, [13-12, 9-5]).

% triangle(+Hole, -Moves): Moves leaves one peg on a board that starts with Hole empty.
triangle(Hole, Moves) :-
    replace(Hole, [1, 1,1, 1,1,1, 1,1,1,1, 1,1,1,1,1], 0, Board),
    jumps(13, Board, _, Moves).

% jumps(+Left, +Board0, -Board, -Moves): Left more jumps lead from Board0 to Board.
jumps(Left, Board0, Board, Moves) :-
    (   Left > 0
    ->  nth0(From, Board0, 1),
        jumps_from(From, Jumps),
        member(Over-To, Jumps),
        nth0(Over, Board0, 1), nth0(To, Board0, 0),
        replace(From, Board0, 0, Board1), replace(Over, Board1, 0, Board2), replace(To, Board2, 1, Board3),
        Moves = [(From, Over, To)|Rest],
        Next is Left - 1,
        jumps(Next, Board3, Board, Rest)
    ;   Board = Board0,
        Moves = []
    ).

% replace(+Index, +Old, +Value, -New): New is a copy of the list Old, with Value at Index.
replace(Index, [First|Old], Value, New) :-
    (   Index =:= 0
    ->  New = [Value|Old]
    ;   New = [First|Rest],
        Next is Index - 1,
        replace(Next, Old, Value, Rest)
    ).
