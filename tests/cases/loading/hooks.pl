% Expansion hooks, conditional loading and included files.
:- dynamic event/1.

colour(red).
:- include(included).
colour(blue).
:- assertz(event(after_include)).

term_expansion(pair(A, B), [side(A), side(B)]).
term_expansion(dropped(_), []).
term_expansion(letter(Name), (Name --> [Name])).
term_expansion(here, line(Line)) :- source_location(_, Line).
term_expansion(counter(Name), [(:- mode(Declaration)), (Head :- X := X + 1)]) :-
    Declaration =.. [Name, inout], Head =.. [Name, X].
term_expansion(end_of_file, [(:- assertz(event(end))), end_of_file]).

goal_expansion(double(X, Y), Y is 2 * X).
goal_expansion(again(X), ( again(X) ; X = more )).

again(once).

pair(left, right).
dropped(1).
letter(a).
here.
counter(tick).

doubled(Y) --> [X], { double(X, Y) }.

:- if(fail).
this is (not read.
:- if(true).
branch(inner).
:- endif.
:- elif(current_predicate(side/1)).
branch(second).
:- elif(true).
branch(third).
:- else.
branch(last).
:- endif.

show(Goal) :- forall(Goal, ( print(Goal), nl )).

main :-
    maplist(show, [colour(_), event(_), side(_), line(_), branch(_), current_predicate(dropped/1), a([a], _)]),
    show(tick(1, _)),
    show(doubled(_, [4], [])),
    findall(X, again(X), All), print(All), nl,
    maplist(double, [1, 2], Doubles), print(Doubles), nl,
    expand_term(letter(b), Clause), portray_clause(Clause).

% needs files
