% The modes that a unit of tests declares are its own.
double(plain).

:- begin_tests(doubling).
:- mode double(inout(integer)).
double(X) :- X := X * 2.
test(twice) :- X := 1, double(X), print(X), nl.
:- end_tests(doubling).

main :- run_tests(doubling, [silent(true)]), double(X), print(X), nl.
