% det/1, $/0 and $/1 raise an error for a goal that fails, or leaves a choice.
:- det((colour/1, any/1, count/1, greeting//0, changing/1, tabled/1, next/1)).
:- dynamic changing/1.
:- table tabled/1.

colour(red).
any(1).
any(2).
greeting --> [hello].
tabled(X) :- any_of(X, [1, 2]).
any_of(X, List) :- member(X, List).

count(0) :- !.
count(N) :- M is N - 1, count(M).

:- mode next(inout(integer)).
next(X) :- X < 2, X := X + 1.
twice(From, To) :- X = From, next(X), next(X), To = X.

guarded(X) :- $, X > 0.
guarded(_) :- writeln('the cut is missing').
chooses(X) :- $, any_of(X, [1, 2]).
branches(X, Y) :- ( X > 0, $, Y = 1 ; X =:= 0 -> Y = 0 ; Y = 2 ), Y > 1.
ends(X) :- any_of(X, [1, 2]), $ .
walks([]).
walks([_|Rest]) :- $, walks(Rest).

try(Goal) :-
    catch(findall(Goal, Goal, Result), error(Result, _), true),
    \+ \+ ( numbervars(Goal-Result, 0, _), print(Goal), write(': '), print(Result), nl ).

main :-
    forall(member(Goal, [colour(_), colour(blue), any(1), any(_), phrase(greeting, [bye]), changing(1), tabled(1), tabled(_),
                         twice(0, _), twice(1, _), guarded(1), guarded(0), chooses(_), branches(1, _), branches(0, _),
                         branches(-1, _), ends(_), $(true), $(fail), $(any_of(_, [1, 2])), call((any_of(_, [1, 2]), $))]),
           try(Goal)),
    forall(member(Action, [silent, error]), ( set_prolog_flag(determinism_error, Action), try(any(_)), try(colour(blue)) )),
    % A chain of last calls is checked once.
    set_prolog_flag(stack_limit, 1_000_000),
    count(20_000),
    length(List, 5000), walks(List).
