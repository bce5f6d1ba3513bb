:- set_test_options([timeout(0.05), output(on_failure)]).

:- begin_tests(timed).
test(endless) :- repeat, fail.
test(swallows, throws(_)) :- repeat, fail.
test(longer, timeout(600)) :- sleep(0.1).
test(unlimited, timeout(0)) :- sleep(0.1).
:- end_tests(timed).

:- begin_tests(others, [timeout(600), sto(finite_trees)]).
test(inherits) :- sleep(0.1), X \= f(X), writeln(hidden).
test(own, sto(rational_trees)) :- X = f(X).
test(shows) :- writeln(shown), fail.
test(steps, [setup(A = 1), setup(B = 2), forall(member(C, [3])), forall(member(D, [4])), true(Sum == 10)]) :- Sum is A + B + C + D.
test(conditions, [condition(true), condition(fail)]) :- fail.
test(both, [throws(oops), true(fail)]) :- throw(oops).
test(bad_mode, occurs_check(maybe)).
test(quiet, [blocked(later), show_blocked(false)]).
:- end_tests(others).
