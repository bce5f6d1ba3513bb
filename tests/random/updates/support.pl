% What the random programs call. Every compound in their data has two arguments.

:- dynamic saved/1, stored_same/2, stored_set/4.
:- table tabled_same/2, tabled_set/4.
:- meta_predicate twice(0), keep_goal(0), apply_to(2, ?, ?), on_both(2, ?, ?, ?).

run :-
    nb_setval(ticks, 40), nb_setval(coin, 0), nb_setval(copied, none), b_setval(kept, none), b_setval(goal, true),
    catch(( main, recall, tick, fail ; true ), Ball, show(Ball)),
    forall(saved(X), show(X)), recall.

recall :- nb_getval(copied, X), b_getval(kept, Y), show(X-Y), b_getval(goal, Goal), ignore(Goal).

% Ends a run that has gone on for long enough.
tick :- nb_getval(ticks, N), ( N > 0 -> M is N - 1, nb_setval(ticks, M) ; throw(stop) ).

% An index that no compiler can know.
coin(I) :- nb_getval(coin, N), M is (N * 5 + 3) mod 16, nb_setval(coin, M), I is M // 11.

show(X) :- copy_term(X, Y, _), numbervars(Y, 0, _), write(Y), nl.

% Writes a value with built-ins that only look.
peek(X) :- leaves(X), nl.
leaves(X) :- var(X), !, write('_ ').
leaves(X) :- atomic(X), !, write(X), write(' ').
leaves(X) :- arg(1, X, A), leaves(A), arg(2, X, B), leaves(B).

same(X, X).
both(X, X, X).
wrap(X, Y, s(X, Y)).
swap(s(X, Y), s(Y, X)).
first(s(X, _), X).
either(X, _, X).
either(_, X, X).
unknown_part(s(X, X), X).
far_apart(X, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _, X).
same_rule(X, X, Y) => Y = X.
whole_and_part(S, S, X) :- S = s(X, _).
row(A, I, Row) :- array_get(A, I, Row).
put(I, V, A, B) :- array_set(A, I, V, B).
put_and_old(A, V, B, A) :- array_set(A, 0, V, B).
put_and_peek(A, Other, V, B) :- array_set(A, 0, V, B), peek(Other).
put_twice(A, B, V, W, C, D) :- array_set(A, 0, V, C), array_set(B, 0, W, D).
put_same(A, A, V, B) :- array_set(A, 0, V, B).
put_wrapped(A, V, s(B, B)) :- array_set(A, 0, V, B).
put_first(s(A, Other), V, s(B, Other)) :- array_set(A, 0, V, B).
put_and_fail(A, V, _) :- array_set(A, 0, V, B), peek(B), fail.
put_and_fail(A, _, A).
put_and_throw(A, V) :- array_set(A, 0, V, B), throw(ball(B)).
put_then_again(A, V, W, B, C) :- array_set(A, 0, V, B), array_set(B, 1, W, C).
put_each([], _, []).
put_each([A|As], V, [B|Bs]) :- array_set(A, 0, V, B), put_each(As, V, Bs).
versions([], _, []).
versions([V|Vs], A, [B|Bs]) :- array_set(A, 0, V, B), versions(Vs, B, Bs).
history([], A, A, Log, Log).
history([V|Vs], A, C, Log0, Log) :- array_set(A, 0, V, B), history(Vs, B, C, [A|Log0], Log).
rotate([], A, B, A, B).
rotate([V|Vs], A, B, C, D) :- array_set(A, 0, V, E), rotate(Vs, B, E, C, D).
put_rule(A, V, B), nonvar(A) => array_set(A, 0, V, B).
put_text(V) --> put(0, V), same.

stored_same(X, X).
stored_set(A, I, V, B) :- array_set(A, I, V, B).
tabled_same(X, X).
tabled_set(A, I, V, B) :- array_set(A, I, V, B).
other:put(I, V, A, B) :- array_set(A, I, V, B).
other:same(X, X).

twice(Goal) :- \+ \+ Goal, Goal.
keep_goal(Goal) :- b_setval(goal, Goal).
apply_to(Goal, X, Y) :- call(Goal, X, Y).
on_both(Goal, X, Y, Z) :- call(Goal, X, Y), call(Goal, X, Z).

% watch/1 only looks and relay/2 only passes on, until they are redefined.
hooks(looks, "watch(X) :- peek(X). relay(X, X).").
hooks(keeps, "watch(X) :- b_setval(kept, X). relay(X, X) :- b_setval(kept, X).").
hooks(updates, "watch(X) :- ( X = array(_, _) -> array_set(X, 0, new, Y), peek(Y) ; true ). relay(X, X) :- watch(X).").

redefine(abolish) :-
    abolish(watch/1), assertz(( watch(X) :- b_setval(kept, X) )),
    abolish(relay/2), assertz(( relay(Y, Y) :- b_setval(kept, Y) )).
redefine(Kind) :- hooks(Kind, Text), open_string(Text, In), load_files(hooks, [stream(In)]), close(In).

watch_after(Kind, X) :- once(redefine(Kind)), watch(X).
relay_after(Kind, X, Y) :- once(redefine(Kind)), relay(X, Y).

:- once(redefine(looks)).

% The libraries are loaded once, and not by each fork.
:- foldl([_, X, X]>>true, [a], 0, _), freeze(_, true), when(nonvar(_), true), aggregate_all(count, member(_, []), _),
   bagof(Y, member(Y, [a]), _), tabled_same(a, _), copy_term(_, _, _).

put_paused(A0, V, A) :- array_set(A0, 0, V, A1), array_get(A1, 1, W), shift(A1), array_set(A1, 0, W, A).

% The inner frame gives the outer an array, which it has to keep as it was for a second run.
paused_twice(A0, V, A) :- array_set(A0, 0, V, A1), pause_and_swap(A1, A2), peek(A2), array_set(A2, 1, V, A).

pause_and_swap(A0, A) :- shift(paused), array_get(A0, 0, V), array_get(A0, 1, W), array_set(A0, 0, W, A1), array_set(A1, 1, V, A).

% An array of its own waits with the clause for each answer.
:- table tabled_growth/3.
tabled_growth(A, _, A).
tabled_growth(A0, V, A) :-
    array_set(A0, 0, V, Own), tabled_growth(A0, V, Earlier), array_get(Earlier, 0, W), array_get(Own, 1, U),
    array_set(Own, 1, W, A1), array_set(A1, 0, U, A).
