% in place only
% scale
% Every solution of the triangle, on one array.
:- type hole = 0..14.
:- const jumps_from : array(hole, list(hole-hole)) = array(
    [1-3, 2-5], [3-6, 4-8], [4-7, 5-9], [1-0, 4-5, 7-12, 6-10], [7-11, 8-13],
    [2-0, 4-3, 8-12, 9-14], [3-1, 7-8], [4-2, 8-9], [7-6, 4-1], [8-7, 5-2],
    [6-3, 11-12], [7-4, 12-13], [11-10, 7-3, 8-5, 13-14], [12-11, 8-4], [13-12, 9-5]).

:- mode jump(inout(array(hole, 0..1))).
jump(Board) :-
    Board[From] = 1, member(Over-To, jumps_from[From]), Board[Over] = 1, Board[To] = 0,
    Board[From] := 0, Board[Over] := 0, Board[To] := 1.

main :-
    statistics(array_copies, Before),
    new_array(15, 1, Board), Board[0] := 0,
    aggregate_all(count, for(_, 1, 13, jump(Board)), Count),
    statistics(array_copies, After), Copies is After - Before,
    print(Count-Copies), nl.
