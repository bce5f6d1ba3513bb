% The fields of a dict are assigned as put_dict/4 would, and in place where no older version is read.
:- include('../drivers/named_goals').

:- mode score(inout, in).
score(Player, Points) :- Player.score := Player.score + Points.

:- mode clear(inout, in).
clear(Game, I) :- Game.board[I] := 0.

case(field, X, field(X)).
case(old_version_stays, X, versions(X)).
case(array_in_dict, X, board(X)).
case(dict_in_array, X, units(X)).
case(undone_by_backtracking, X, tries(X)).
case(key_in_a_variable, X, ( member(Key, [a, b]), keyed(Key, X) )).
case(missing_key, X, keyed(c, X)).
case(no_dict, X, not_a_dict(f(x), X)).

field(Final) :- P := player{name: ann, score: 1}, score(P, 2), score(P, 3), Final = P.

versions(Old-New) :- P := player{score: 1}, Old = P, P.score := 2, New = P.

board(Final) :- Game := game{board: array(1, 2, 3), turn: 0}, clear(Game, 1), Game.turn := Game.turn + 1, Final = Game.

units(Final) :-
    Unit = unit{health: 9},
    Units := array(Unit, Unit, Unit),
    Units[1].health := 0,
    Final = Unit-Units.

tries(Score) :- P := player{score: 0}, member(N, [1, 2]), score(P, N), score(P, N), Score = P.score.

keyed(Key, Final) :- D := t{a: 0, b: 0}, D.Key := 1, Final = D.

not_a_dict(Term, Final) :- D := Term, D.a := 1, Final = D.
