% scale: what is made and dropped again leaves nothing in the memory account.
:- dynamic(item/1).

step(atoms, I) :- atom_concat(name, I, _).
step(strings, I) :- string_concat(text, I, Text), nb_setval(kept, Text).
step(big_integers, I) :- Big is 2^200 + I, assertz(item(Big)), retract(item(Big)).
step(rules, I) :- assertz((item(I) :- atom(a))), item(I), retract((item(I) :- _)).
step(predicates, I) :- atom_concat(name, I, Name), assertz(Name), call(Name), abolish(Name/0).
step(records, I) :- recordz(I, I, Reference), erase(Reference).
step(streams, I) :- with_output_to(string(Text), write(I)), open_string(Text, In), close(In).

main :-
    forall(clause(step(Kind, _), _), leaves_nothing(Kind)),
    assertz(gone(1), Old), abolish(gone/1), used(_), assertz(gone(2)),
    ( catch(clause(_, _, Old), error(_, _), fail) -> writeln(revived) ; writeln(erased) ).

leaves_nothing(Kind) :-
    step(Kind, 0),
    used(Before), forall(between(1, 5000, I), step(Kind, I)), used(After),
    ( After - Before < 50000 -> writeln(Kind) ; writeln(Kind-leaks) ).

used(Bytes) :- garbage_collect, call(statistics, memory, [Bytes, _]).
