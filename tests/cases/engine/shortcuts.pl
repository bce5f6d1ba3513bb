% What the compiler does in place of a call has to mean the same as the call.

:- include('../drivers/named_goals').

case(between_counts, X, count(1, 3, X)).
case(between_is_empty, X, count(3, 1, X)).
case(between_has_no_end, X, limit(3, count(1, inf, X))).
case(between_passes_a_word, X, count(576460752303423486, 576460752303423489, X)).
case(between_without_end_passes_a_word, X, limit(3, count(576460752303423486, inf, X))).
case(between_of_no_integer, X, count(1, a, X)).
case(between_of_a_variable, X, count(_, 1, X)).
case(between_is_deterministic_at_last, Det, ( call_cleanup(count(1, 2, X), Det = yes), X == 2 )).
case(member_of_a_partial_list, L, ( L = [a|_], limit(3, has(b, L)), once(length(L, _)), maplist(default, L) )).
case(member_of_a_variable, L, ( once(has(b, L)), once(length(L, _)) )).
case(member_of_no_list, X, ( has(X, [a|b]) ; has(X, c) )).
case(member_is_deterministic_at_last, Det, ( call_cleanup(has(X, [a, b]), Det = yes), X == b )).
case(member_wakes_at_once, X, ( dif(X, a), has(X, [a, b]) )).
case(member_matches_a_pattern, K-V, pair_in(K, V, [a-1, b, c-2])).
case(functor_takes_apart, Parts, ( member(T, [f(x), [x], a, 1.5]), parts(T, Parts) )).
case(functor_of_a_variable, Parts, parts(_, Parts)).
case(functor_makes, N, ( member(A, [0, 2, 100]), made(f, A, T), functor(T, f, N) )).
case(functor_makes_nothing, T, made(1.5, 1, T)).
case(a_search_skips_only_what_clashes, V, lookup(b, [a-1, b-2, c, f(b), _-3, b-4], V)).
case(a_search_goes_on_in_a_partial_list, V, ( once(lookup(b, [a-1, c-2|T], 5)), T = [b-V|_] )).
case(a_search_of_a_cycle_can_be_stopped, R, ( L = [a-1, c-2|L], call_with_inference_limit(lookup(b, L, _), 5000, R) )).
case(a_search_passes_no_earlier_clause, X, ( member(X, [a, b]), before_stop(X, [a, c, stop, b]) )).
case(an_inlined_cut_cuts_what_its_head_woke, Y, woken_once(Y)).
case(alike_arguments_leave_no_choice, Det, call_cleanup(relation(same, a, a), Det = yes)).
case(nan_differs_and_is_alike, R, ( N is nan, unequal_or_alike(N, N, R) )).
case(recursion_sees_abolish, x, vanishing(2)).
case(a_call_sees_abolish_through_another, X, after_abolish(X)).
case(an_inlined_cut_is_local, X-Y, first_of_each(X, Y)).
case(a_cut_as_an_argument_is_local, X, ( has(X, [1, 2]), run(!) )).
case(a_failed_unification_leaves_nothing, X-Y, ( same_or_not(f(X, 1), f(2, 3), Y), default(X) )).
case(a_unification_in_a_condition_stays, X-Y, same_or_not(f(X, 1), f(2, 1), Y)).
case(a_hook_can_refuse_a_shape, Shape, ( freeze(X, fail), shape(X, Shape) )).
case(a_variable_takes_the_first_shape, Shape, shape(_, Shape)).
case(products_of_any_numbers, P, ( member(Fs, [[2, 3, 4, 5], [1, 1, 1, 100000000000000000000], [3, 100000000000000000000, 0, 7],
    [576460752303423487, 2, -3, 576460752303423487], [0.1, 3, 3, 7], [3, 3, 7, 0.1], [1+1, 2, 3, 4]]), product(Fs, P) )).
case(a_product_of_no_number, P, product([0, 0, a, 1], P)).
case(a_new_clause_outdates_inlining, Xs, ( settings(Before), abolish(setting/1), assertz(setting(new)), settings(After), Xs = Before-After )).
case(a_table_is_looked_up, N, ( member(Key, [b, z, f(a), [a], 1.5, a]), neighbours(Key, N) )).
case(a_table_gives_each_row_for_a_variable, Key-N, ( dif(Key, a), neighbours(Key, N) )).
case(a_row_is_a_copy, N, ( neighbours(a, Old), nb_setarg(1, Old, changed), neighbours(a, N) )).
case(a_cut_after_a_table_cuts_its_rows, Key, first_key(Key)).
case(a_table_can_change_under_its_caller, X, colour_after_change(sky, X)).

count(Low, High, X) :- between(Low, High, Y), X = Y.
has(X, List) :- member(X, List).
pair_in(K, V, List) :- member(Key-Value, List), K = Key, V = Value.
parts(Term, Parts) :- functor(Term, Name, Arity), ( Name == '.' -> Parts = list/Arity ; Parts = Name/Arity ).
made(Name, Arity, Made) :- functor(Term, Name, Arity), Made = Term.
product([A, B, C, D], Three-Four) :- Three is A*B*C, Four is A*B*C*D.
default(X) :- ( var(X) -> X = unbound ; true ).

lookup(Key, [Key-Value|_], Value).
lookup(Key, [_|Pairs], Value) :- lookup(Key, Pairs, Value).

before_stop(_, [stop|_]) :- !, fail.
before_stop(X, [X|_]).
before_stop(X, [_|Rest]) :- before_stop(X, Rest).

woken_once(Y) :- freeze(X, member(Y, [1, 2])), only_a(X).
only_a(a) :- !.

relation(same, X, X).
relation(less, X, Y) :- X < Y.

unequal_or_alike(X, Y, R) :- X =\= Y, R = unequal.
unequal_or_alike(X, X, R) :- R = alike.

after_abolish(X) :- quietly(abolish(doomed/1)), doomed(X).
quietly(Goal) :- Goal, !.
quietly(_).
doomed(still_here).

vanishing(0) :- !.
vanishing(N) :- abolish(vanishing/1), M is N - 1, vanishing(M).

first_of_each(X, Y) :- member(X, [1, 2]), first(Y).
first(Y) :- member(Y, [a, b]), !.
run(Goal) :- runs(Goal), runs(!).
runs(Goal) :- Goal.

same_or_not(A, B, Result) :- ( A = B -> Result = same ; Result = differs ).
shape(X, Shape) :- ( X = [_|_] -> Shape = list ; X = f(_, _) -> Shape = pair ; Shape = other ).

setting(old).
settings(X) :- setting(X).

edges(a, [b, c], 2). edges(b, [c], 1). edges(c, [], 0).
neighbours(Key, Nodes) :- edges(Key, Found, Count), length(Found, Count), Nodes = Found.
first_key(Key) :- edges(Key, _, _), !.
first_key(none).

colour(sky, blue). colour(grass, green).
colour_after_change(Thing, Old-New) :-
    colour(Thing, Before), abolish(colour/2), assertz(colour(sky, grey)), colour(Thing, After), Old-New = Before-After.
