% in place only
% A dict and the array in it are copied once, since they are written in the clause, and then never again.
:- mode turn(inout, in).
turn(Game, I) :- Game.board[I mod 3] := 0, Game.score := Game.score + I.

main :-
    statistics(array_copies, Before),
    Game := game{board: array(1, 2, 3), score: 0},
    for(I, 0, 999, turn(Game, I)),
    statistics(array_copies, After),
    Count is After - Before,
    print(Count-Game), nl.
