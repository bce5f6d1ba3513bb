% A declaration holds for the directives above it, however it is written.
a(X) :- print(X), nl.
b(X) :- print(X), nl.
c(X) :- print(X), nl.
try(Goal) :- catch(Goal, error(type_error(Type, _), _), ( print(Type), nl )).

:- try(a(x)), try(b(x)), try(c(x)).

text('. :- mode try(in(integer)). ', 0'.).
:- /* why */ mode(a(in(integer))).
?- mode(b(in(float))).
':-'(mode(c(in(string)))).

main.
