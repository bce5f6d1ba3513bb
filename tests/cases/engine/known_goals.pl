% maplist/N and its kin do the same whether they are compiled into a loop or called as terms.

main :-
    forall(clause(case(Name, Result), Body), compare_ways(Name, Result, Body)),
    aggregate_all(count, clause(case(_, _), _), Count), writeln(Count),
    cheap, redefined.

compare_ways(Name, Result, Body) :-
    outcome(Result, case(Name, Result), Compiled),
    outcome(Result, Body, Called),
    ( Compiled =@= Called -> true ; print(Name-Compiled-Called), nl ).

% The first few answers, each with whether it was the last, and what they wrote.
outcome(Result, Goal, Answers-Text) :-
    with_output_to(string(Text),
                   catch(findall(Result-IsLast, limit(4, ( call_cleanup(Goal, Done = true), copy_term(Done, IsLast) )), Answers),
                         error(Error, _), Answers = Error)).

add(A, B, C) :- C is A + B.
small(X) :- X < 3.
either(_, a).
either(X, X).
triple(A, B, C, A-B-C).
bump(Counter, _) :- arg(1, Counter, N), M is N + 1, nb_setarg(1, Counter, M).
same(X, X).

case(closure, Ys) :- maplist(add(10), [1, 2, 3], Ys).
case(empty, Ys) :- maplist(add(10), [], Ys).
case(four_lists, Ts) :- maplist(triple, [1, 2], [3, 4], [5, 6], Ts).
case(uneven, x) :- maplist(add, [1, 2], [3], _).
case(choices, Ys) :- maplist(either, [1, 2], Ys).
case(unbound, Xs-Ys) :- maplist(same, Xs, Ys).
case(backwards, Xs) :- maplist(same, Xs, [1, 2]).
case(partial, T) :- maplist(=(a), [_, _|T]).
case(no_list, x) :- maplist(writeln, [a|b]).
case(shared_argument, Y-Xs) :- Xs = [_, _], maplist(same(f(Y)), Xs).
case(one_term, Counter) :- Counter = n(_), nb_setarg(1, Counter, 0), maplist(bump(Counter), [a, b, c]).
case(error, x) :- maplist(add(1), [1, a], _).
case(unknown, x) :- maplist(no_such_predicate, [1]).
case(unknown_unused, x) :- maplist(no_such_predicate, []).
case(control, x) :- maplist(;(write(a)), [write(b), !]).
case(call, x) :- maplist(call, [write(a), !, member(_, [1, 2])]).
case(negation, x) :- maplist(\+, [fail, (!, fail)]).
case(nested, Yss) :- maplist(maplist(succ), [[1], [2, 3]], Yss).
case(qualified, Ys) :- maplist(lists:reverse, [[1, 2]], Ys).
case(qualified_call, Ys) :- lists:maplist(reverse, [[1, 2]], Ys).
case(woken, Ys) :- Ys = [A, _], freeze(A, write(woken)), maplist([X, X]>>write(X), [1, 2], Ys).
case(fold, S) :- foldl(add, [1, 2, 3], 0, S).
case(fold_two, S) :- foldl(triple, [1, 2], [3, 4], z, S).
case(fold_end, x) :- foldl([X, A, B]>>(write(X), B is A + X), [1, 2], 0, 4).
case(fold_open, T-S) :- foldl([_, A, s(A)]>>true, [a|T], 0, S).
case(include, Ys) :- include(small, [1, 5, 2], Ys).
case(include_given, x) :- include([X]>>(write(X), small(X)), [1, 5, 2], [1, 3]).
case(include_binds, Xs-Ys) :- Xs = [_, b], include(either(z), Xs, Ys).
case(exclude, Ys) :- exclude(small, [1, 5, 2], Ys).
case(partition, As-Bs) :- partition(small, [1, 5, 2, 7], As, Bs).
case(partition_open, T-As-Bs) :- partition(var, [1|T], As, Bs).
case(lambda, Ys) :- maplist([X, Y]>>(Z is X * 2, Y = Z), [1, 2], Ys).
case(lambda_cut, Ys) :- member(L, [[1], [2]]), maplist([X, Y]>>(either(X, Y), !), L, Ys).
case(lambda_pattern, Ys) :- maplist([K-_, K]>>true, [a-1, b-2], Ys).
case(ground_global, Ys) :- N = 3, maplist([X, Y]>>(Y is X * N), [1, 2], Ys).
case(later_global, Z-Ys) :- maplist([X, Y]>>(Z = X, Y = Z), [1, 2], Ys).
case(unbound_global, Z) :- same(Z, _), maplist([X]>>(Z = X), [1, 2]).
case(open_global, Z-Ys) :- G = f(Z), maplist([_, G]>>true, [1, 2], Ys).
case(bound_meanwhile, Z-W) :- maplist([X]>>(X = 1, ( var(Z) -> write(free) ; write(Z) )), [Z, W]).
case(parameter_outside, X) :- X = 1, maplist([X]>>true, [1, 2]).
case(shared, Z) :- maplist({Z}/[X]>>(Z = X), [1, 1]).
case(shared_fails, Z) :- maplist({Z}/[X]>>(Z = X), [1, 2]).
case(shared_inside, Z) :- G = f(Z, _), maplist({Z}/[X]>>(G = f(X, X)), [1, 1]).
case(attributed_global, x) :- freeze(Z, write(woken)), maplist([X]>>(Z = X), [1]).
case(changed_global, Counter) :- Counter = n(_), nb_setarg(1, Counter, 0), maplist([X]>>bump(Counter, X), [a, b]).
case(goal_inside, x) :- G = !, maplist([_]>>(member(_, [1, 2]), G), [a]).
case(fewer_parameters, Ys) :- maplist([X]>>add(X, 1), [1, 2], Ys).
case(more_parameters, x) :- maplist([_, _]>>true, [1]).
case(bad_shared, x) :- maplist(a/[_]>>true, [1]).
case(bad_body, x) :- maplist([_]>>(write(a), 1), [1]).
case(inner_lambda, Yss) :- maplist([N, Ys]>>maplist([X, Y]>>(Y is X + N), [1, 2], Ys), [10, 20], Yss).
case(in_condition, R) :- ( maplist([X]>>small(X), [1, 4]) -> R = yes ; R = no ).
case(shifted, Ball-Ys) :- reset(maplist([X, X]>>shift(X), [1], Ys), Ball, Rest), call(Rest).

% A loop makes one call for each item.
cheap :-
    numlist(1, 1000, Xs),
    statistics(inferences, Before), foldl([X, A, B]>>(B is A + X), Xs, 0, Sum), statistics(inferences, After),
    ( After - Before < 1100 -> writeln(Sum) ; writeln(slow) ).

% A running clause sees the program's own definition.
redefined :-
    maplist(write, [a, b]), assertz((maplist(_, _) :- write(own))), maplist(write, [a, b]), nl.
