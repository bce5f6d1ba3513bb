M.scaled(K) := point{x: X, y: Y} :- X is M.x * K, Y is M.y rdiv 3 + 1r2.
:- mode hit(inout(term)).
hit(Game) :- Game.units[0].health := Game.units[0].health - 1.
:- P = user{x: 1, y: 2}.scaled(2), atom_json_dict(Text, P.put(z/a, "b").x, []), atom_json_dict(Text, _, []).
:- G = _{units: array(_{health: 3})}, hit(G), _{units: _} :< G.
