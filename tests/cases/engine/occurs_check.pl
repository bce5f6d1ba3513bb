% Compiled clauses heed the flag, even those that ran before it was set.

main :-
    forall(member(Flag, [false, true, error, false]),
           ( set_prolog_flag(occurs_check, Flag),
             findall(Outcome, ( goal(Goal), outcome(Goal, Outcome) ), Outcomes),
             writeln(Flag-Outcomes) )),
    set_prolog_flag(occurs_check, true),
    ( X = f(X) -> writeln(cycle) ; writeln(none) ).

outcome(Goal, Outcome) :- catch(( Goal -> Outcome = yes ; Outcome = no ), error(occurs_check(_, _), _), Outcome = error).

goal(same(X, f(X))).
goal(same(X, X)).
goal(nested(f(X, g(X)), X)).
goal(joined([a], X, X)).
goal(body(X, X)).
goal(type([], fun(x, apply(x, x)), _)).
goal(type([], fun(x, x), _)).
goal(( length(Padding, 5000), assertz(large(X, Padding, X)), large(Y, _, f(Y)) )).

same(X, X).
nested(f(_, Y), Y).
body(X, Y) :- X = [a|Y].

joined([], List, List).
joined([Item|Items], List, [Item|Rest]) :- joined(Items, List, Rest).

type(Types, Name, Type) :- atom(Name), memberchk(Name:Type, Types).
type(Types, fun(Name, Body), (From -> To)) :- type([Name:From|Types], Body, To).
type(Types, apply(F, X), To) :- type(Types, F, (From -> To)), type(Types, X, From).
