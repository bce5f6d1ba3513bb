% in place only
% The checks at run time, of outer shapes and then throughout.
:- type digit = 0..9.
:- mode digit(in(digit)), any(in), items(in(list(digit))), pair(in(atom-float)), row(in(array(0..1, digit))).
digit(_).
any(_).
items(_).
pair(_).
row(_).

:- mode incr(inout(integer)), raise(inout(digit)), put(in, inout(array(array(digit)))), give(symbolic, out(list(digit))).
incr(X) :- X := X + 1.
raise(D) :- incr(D).
put(V, G) :- G[0][0] := V, incr(G[0][0]).
give(X, X).

:- dynamic stored/1.
:- mode stored(out(digit)).

try(Goal) :- catch(( Goal, Outcome = yes ), error(Error, context(Where, Why)), Outcome = Error-Where-Why), print(Outcome), nl.

tries :-
    forall(member(Goal, [
        digit(9), digit(10), digit(_), any(_), any(f(_)), items([a]), items(a), items([1|_]), pair(a-1), pair(a+1.0),
        row(array(1)), row(array(1, 10)), raise(8, _), raise(9, _), put(a, array(array(0)), _),
        put(9, array(array(0)), _), put(1, array(array(0, x)), _), give([a], _), give(_, _), give([1], _), stored(_)
    ]), try(Goal)).

main :- assertz(stored(a)), tries, set_prolog_flag(mode_checks, deep), nl, tries.
