% why/1 gives the solutions that a goal has without it, whatever steers it.

n(1).
n(2).

shop:n(3).
shop:n(4).

case(dollar, X) :- n(X), $, X > 0.
case(cut_in_module, X) :- shop:(n(X), !).
case(cut_in_branch, X) :- ( n(X), ! ; X = 0 ).
case(cut_in_condition, X) :- ( n(X), !, X > 1 -> true ; X = 0 ).
case(soft_if_then, X) :- ( n(X) *-> true ; X = 0 ).
case(once_and_ignore, X) :- once(n(X)), ignore(n(5)).
case(catch, X) :- catch(( n(X), throw(ball) ), ball, shop:n(X)).
case(variable, X) :- Goal = ( n(X), ! ), ( Goal ; X = 0 ).
case(own_ignore, X) :- own:ignore(n(X)).
case(_, last).

own:ignore(n(own)).

main :-
    forall(( clause(case(Name, _), _), nonvar(Name) ),
           (   findall(X, case(Name, X), Plain),
               with_output_to(string(_), findall(X, why(case(Name, X)), Explained)),
               print(Name-Plain-Explained), nl
           )),
    catch(why(( $, n(_) )), error(determinism_error(_, det, Outcome, _), _), true),
    print(Outcome), nl.
