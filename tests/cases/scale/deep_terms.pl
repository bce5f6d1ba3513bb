% scale: terms and goals far deeper than the Rust stack could follow.
:- dynamic(stored/1).

wrap(first, T, f(T, a)).
wrap(middle, T, f(a, T, _)).
wrap(list, T, [_|T]).
wrap(sum, T, T + 1).
wrap(conjunction, T, (T, true)).
wrap(disjunction, T, (fail ; T)).
wrap(condition, T, (T -> true ; fail)).
wrap(catch, T, catch(T, other, true)).
wrap(grammar, T, (T, [a])).

nest(Shape, Core, Term) :- nest(20000, Shape, Core, Term).

nest(0, _, Term, Term) :- !.
nest(N, Shape, Inner, Term) :- wrap(Shape, Inner, Outer), M is N - 1, nest(M, Shape, Outer, Term).

copy(T, Copy) :- copy_term(T, Copy).
copy(T, Copy) :- assertz(stored(T)), retract(stored(Copy)).
copy(T, Copy) :- assertz((stored(X) :- X = T)), stored(Copy), retractall(stored(_)).
copy(T, Copy) :- setof(T, true, [Copy]).
copy(T, Copy) :- catch(throw(T), Copy, true).
copy(T, Copy) :- term_to_atom(T, Text), term_to_atom(Copy, Text).
copy(T, Copy) :- with_output_to(string(Text), portray_clause(T)), term_string(Copy, Text).

main :-
    forall(member(Shape, [first, middle, list]),
           ( nest(Shape, [], T), aggregate_all(count, ( copy(T, Copy), Copy =@= T ), N), writeln(Shape-N) )),
    nest(sum, 0, Sum), Value is Sum, writeln(Value),
    forall(member(Shape, [conjunction, disjunction, condition, catch]),
           ( nest(Shape, write(Shape), Goal), Goal, assertz((stored(Shape) :- Goal, nl)), stored(Shape) )),
    nest(grammar, [], Body), phrase(Body, Text), length(Text, Length), writeln(Length).
