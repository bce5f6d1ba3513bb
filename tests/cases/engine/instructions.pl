% The code of small predicates, so that a lost optimisation shows.

% One switch and no choice point. The recursion reads the next list cell itself.
app([], List, List).
app([Head|Tail], List, [Head|Rest]) :- app(Tail, List, Rest).

% A guard picks the clause before the head binds anything.
max(X, Y, X) :- X >= Y.
max(X, Y, Y) :- X < Y.

% The loop is in the same block, has no frame, and assigns in place.
:- mode double(inout(array(integer)), in(integer)).
double(Array, Last) :- for(Index, 0, Last, Array[Index] := 2 * Array[Index]).

% No call of square/2 is left.
square(X, Y) :- Y is X * X.
norm(X, Y, Norm) :- square(X, A), square(Y, B), Norm is A + B.

% Only what a call would overwrite goes to the frame.
both(X, Z) :- app(X, X, Y), atom_length(abc, _), app(Y, X, Z).

% The cases are past the tests that they have made.
colour(red, 1.0).
colour(mix(_, _), "mixed").
colour(7, [f(a), g(b)]).

% Each rule of a dynamic predicate has its own code.
:- dynamic shop:stock/1.
shop:stock(none).
shop:(stock(Item) :- atom(Item), user:colour(Item, _)).

main :-
    vm_list([app/3, max, double, norm, both, colour, shop:stock/1]),
    forall(member(Head, [max(_, _, _), norm(_, _, _)]), ( '$procedure'(Head, Text), write(Text) )),
    forall(member(Wrong, [_, missing, app/2]), catch(vm_list(Wrong), error(Error, _), ( print(Error), nl ))).
