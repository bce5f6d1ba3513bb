% The search of triangle.pl in plain Prolog, with no declaration and no assignment. Each jump takes an old board and
% gives a new one. Nothing looks at the old board again, so the engine updates it in place all the same.
%
%   ?- triangle(0, Moves).

% For each hole, the Over-To of every jump that starts there.
jumps_from(0, [1-3, 2-5]).
jumps_from(1, [3-6, 4-8]).
jumps_from(2, [4-7, 5-9]).
jumps_from(3, [1-0, 4-5, 7-12, 6-10]).
jumps_from(4, [7-11, 8-13]).
jumps_from(5, [2-0, 4-3, 8-12, 9-14]).
jumps_from(6, [3-1, 7-8]).
jumps_from(7, [4-2, 8-9]).
jumps_from(8, [7-6, 4-1]).
jumps_from(9, [8-7, 5-2]).
jumps_from(10, [6-3, 11-12]).
jumps_from(11, [7-4, 12-13]).
jumps_from(12, [11-10, 7-3, 8-5, 13-14]).
jumps_from(13, [12-11, 8-4]).
jumps_from(14, [13-12, 9-5]).

% triangle(+Hole, -Moves): Moves leaves one peg on a board that starts with Hole empty.
triangle(Hole, Moves) :-
    new_array(15, 1, Full),
    array_set(Full, Hole, 0, Board),
    jumps(13, Board, Moves).

jumps(0, _, []).
jumps(Left, Board0, [Move|Moves]) :-
    Left > 0,
    jump(Move, Board0, Board),
    Next is Left - 1,
    jumps(Next, Board, Moves).

jump((From, Over, To), Board0, Board) :-
    array_get(Board0, From, 1),         % From is unbound, so this finds each peg in turn
    jumps_from(From, Jumps),
    member(Over-To, Jumps),
    array_get(Board0, Over, 1), array_get(Board0, To, 0),
    array_set(Board0, From, 0, Board1), array_set(Board1, Over, 0, Board2), array_set(Board2, To, 1, Board).
