% Whatever the goals do, the result is that of running them once each, in order.
:- include('../drivers/named_goals').
:- dynamic seen/1.

square(N, S) :- S is N * N.
noted(N, Before) :- ( N mod 3 =:= 0 -> assertz(seen(N)) ; true ), findall(M, seen(M), Before).
counted(_, N) :- nb_getval(count, N0), N is N0 + 1, nb_setval(count, N).
added(Box, N) :- arg(1, Box, Old), New is Old + N, setarg(1, Box, New).
drawn(_, X) :- random_between(1, 1000000, X).
named(N, Name) :- atom_concat(made_in_a_fork_, N, Name).
forever :- repeat, fail.

:- table fib/2.
fib(N, F) :- ( N < 2 -> F = N ; A is N - 1, B is N - 2, fib(A, FA), fib(B, FB), F is FA + FB ).

case(pure, S, ( numlist(1, 200, L), concurrent_maplist(square, L, Squares), sum_list(Squares, S) )).
case(first_solutions, L, concurrent_maplist(member, L, [[a, b], [c, d]])).
case(three_lists, L, concurrent_maplist([X, Y, X-Y]>>true, [1, 2], [a, b], L)).
case(new_atoms, L, concurrent_maplist(named, [1, 2], L)).
case(output, S, with_output_to(string(S), concurrent_maplist(write, [a, b, c, d]))).
case(asserts, L, concurrent_maplist(noted, [1, 2, 3, 4, 6], L)).
case(globals, L, ( nb_setval(count, 0), concurrent_maplist(counted, [a, b, c], L) )).
case(setarg, B, ( B = box(0), concurrent_maplist(added(B), [1, 2, 3]) )).
case(random, same, ( set_random(seed(7)), maplist(drawn, [a, b, c], L), set_random(seed(7)), concurrent_maplist(drawn, [a, b, c], L) )).
case(shared_variable, X-Y, concurrent_maplist(call, [true, X = 1, ( repeat, X == 1 ), Y is X + 1])).
case(aliased_variables, same, concurrent_maplist(call, [X = Y, X == Y])).
case(kept_variable, X-L, concurrent_maplist([V, f(V)]>>true, [X, X], L)).
case(attributed, S, with_output_to(string(S), ( freeze(X, write(woken)), concurrent_maplist(=(1), [_, X]) ))).
case(constraint_made, L, ( concurrent_maplist(dif(a), [X, Y]), findall(X, member(X, [a, b]), L), Y = c )).
case(tables, L, concurrent_maplist(fib, [30, 40], L)).
case(failure_before_an_error, yes, concurrent_maplist(call, [true, fail, throw(late)])).
case(first_error, yes, concurrent_maplist(call, [true, throw(first), throw(second)])).
case(failure_before_no_end, yes, concurrent_maplist(call, [fail, forever])).
case(lengths_differ, yes, concurrent_maplist(square, [1, 2], [_])).
case(inference_limit, R, call_with_inference_limit(concurrent_maplist(call, [forever, forever]), 50000, R)).
case(forall, yes, concurrent_forall(between(1, 100, N), N > 0, [threads(3)])).
case(forall_stops, yes, concurrent_forall(between(1, inf, N), N < 50)).
case(forall_in_order, S, with_output_to(string(S), \+ concurrent_forall(member(X, [a, b, c, d]), ( write(X), X \== c )))).
case(race, X, first_solution(X, [forever, X = won], [])).
case(race_binds_only_its_template, X-Y, first_solution(X, [( X = 1, Y = 2 )], [])).
case(race_stops_at_failure, X, first_solution(X, [forever, fail], [])).
case(race_goes_on, X, first_solution(X, [fail, atom_length(_, _), X = 1], [on_fail(continue), on_error(continue)])).
case(race_error, X, first_solution(X, [forever, throw(oops)], [])).
case(race_with_an_effect, S-X, with_output_to(string(S), first_solution(X, [fail, ( write(w), X = 1 )], [on_fail(continue)]))).
case(jobs, X-Y, concurrent(2, [X = 1, Y = 2], [])).
