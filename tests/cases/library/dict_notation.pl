% The dot of dicts, in heads, bodies, grammar rules and the functions that a module defines.
:- module(point, [main/0]).
:- include('../drivers/named_goals').

P.scaled(By) := point{x: X, y: Y} :- X is P.x * By, Y is P.y * By.
P.size() := Size :- Size is abs(P.x) + abs(P.y).

area(Box, Box.width * Box.height).

greeting(Who) --> [hello, Who.name].

case(field, X, X = A) :- D = t{a: 1}, A = D.a.
case(nested, X, X = B) :- D = _{a: _{b: [1]}}, B = D.a.b.
case(in_head, A, ( area(box{width: 2, height: 3}, E), A is E )).
case(in_grammar, L, phrase(greeting(_{name: ann}), L)).
case(functions, X, functions(X)).
case(each_key, X, each_key(X)).
case(missing_key, X, field(t{a: 1}, X)).
case(no_dict, X, field(f(x), X)).
case(unbound, X, field(_, X)).
case(options, X, field([b(1), c = 2], X)).
case(get, X, get(X)).
case(put, X, put(X)).
case(only_where_reached, X, guarded(t{}, X)).
case(inside_findall, X, names([_{name: a}, _{name: b}], X)).
case(inside_lambda, X, lengths([_{name: abc}, _{name: de}], X)).
case(standard_order, X, X = t{b: 1, 10: 2, a: 3, 9: 4, 'B': 5}).
case(still_lists, X, ( X = '.'(a, []) ; atom_to_term('[a|b].', X, _) )).
case(still_blocks, X, ( member(T, ['- {a}', '\\+{a}', 'a:{b}', 'X = {}']), term_to_atom(X, T) )).
case(written_back, S, ( member(T, ['X.a.b', 'X.put(a, 1).c', 'X.Y', '_{a: X}.a']), term_string(X, T), numbervars(X, 0, _), format(string(S), '~q', [X]) )).

functions(Q-Size) :- P = point{x: 1, y: -2}, Q = P.scaled(3), Size = P.scaled(2).size().

each_key(K-V) :- V = t{b: 2, a: 1}.K.

field(D, D.b).

get([A, B, C]) :- D = t{a: t{b: 1}}, A = D.get(a/b), B = D.get(z, none), ( D.get(a/z) = C -> true ; C = failed ).

put([D, A, B]) :- D = t{a: 1}, A = D.put(b, 2).put([a = 0]), B = D.put(p/q/r, 3).

guarded(D, X) :- ( get_dict(a, D, _) -> X = D.a ; X = absent ).

names(Dicts, Names) :- findall(N, ( member(D, Dicts), N = D.name ), Names).

lengths(Dicts, Lengths) :- maplist([D, L]>>atom_length(D.name, L), Dicts, Lengths).
