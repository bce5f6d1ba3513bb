% The run-time checks raise the same errors in the reading.
:- type hole = 0..2.
:- type board = array(hole, 0..1).

:- mode pick(in(hole), out(atom)).
pick(0, zero).
pick(1, One) :- One = 1.

:- mode put(in(integer), in, inout(board)).
put(I, Value, Board) :- Board[I] := Value.

:- mode first(in(list(hole-atom)), out).
first([First|_], First).

stride(Step) :- for(_, 1, 2, Step, true).
each(Items) :- for(_, Items, true).

try(Goal) :-
    catch(( Goal -> print(yes) ; print(no) ), error(Formal, context(Culprit, Place)),
          ( print(Formal-Culprit), ( var(Place) -> true ; print(Place) ) )),
    nl.

main :-
    maplist(try, [pick(_, _), pick(3, _), pick(2, _), pick(1, _), first([7-a], _), first(none, _)]),
    maplist(try, [put(0, 2, array(0, 0, 0), _), put(0, 1, array(0), _)]),
    catch(put(3, 1, array(0, 0, 0), _), error(Formal, _), ( print(Formal), nl )),
    maplist(try, [stride(0), each(none), each([a|_]), new_array(-1, 0, _), array_list(none, _)]),
    try(for(I, 1, 2, print(I))),
    set_prolog_flag(mode_checks, deep),
    maplist(try, [pick(1, _), pick(0, _), first([7-a], _), first([1-_], _), first([1-a], _)]).
