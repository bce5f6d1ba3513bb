% A running clause sees each change to a predicate that is compiled into it, however the change came about.

replace(Name/Arity, Clauses) :- abolish(Name/Arity), maplist(assertz, Clauses).
replace(_, _) :- fail.

show(Goal) :- findall(X, call(Goal, X), Xs), format("~w: ~q~n", [Goal, Xs]).

a(1).
after_call(X-Y) :- a(X), replace(a/1, [a(2), a(3)]), a(Y).

b(1).
after_builtin(X-Y) :- b(X), abolish(b/1), assertz(b(2)), b(Y).

c(1).
next_clause(_) :- c(_), replace(c/1, [c(2)]), fail.
next_clause(X) :- c(X).

d(1).
other_branch(X) :- ( d(_), replace(d/1, [d(2)]), fail ; d(X) ).

e(1).
generator(X) :- between(1, 3, N), e(X), ( N == 1 -> replace(e/1, [e(2)]) ; true ).

f(1).
recursion(Xs) :- recursion([a, b, c], Xs).
recursion([], []).
recursion([Name|Names], [X|Xs]) :- f(X), abolish(f/1), assertz(f(Name)), recursion(Names, Xs).

itself(X) :- count([a, b], X).
count([], old).
count([_|Rest], X) :- abolish(count/2), assertz(count(_, new)), count(Rest, X).

g(1).
woken(X) :- freeze(V, replace(g/1, [g(2)])), bind(V, X).
bind(now, X) :- g(X).
bind(never, _) :- fail.

small(X) :- X < 5.
condition(R) :- replace(small/1, [small(7)]), member(X, [1, 7]), ( small(X) -> R = X-yes ; R = X-no ).

next(X, Y) :- Y is X + 1.
condition_binds(R) :-
    replace(next/2, [next(_, 0), next(_, 9)]),
    ( next(1, Y), Y > 1 -> R = Y ; R = none ).

never :- fail.
was_failing(X) :- replace(never/0, [never]), never, X = reached.

ok.
was_empty(X) :- X = first, replace(ok/0, [(ok :- fail)]), ok.
was_empty(second) :- ok.
was_empty(third).

ignores(_).
was_ignored(Y) :- replace(ignores/1, [ignores(bound)]), ignores(X), Y = X.

low(X) :- X < 5.
high(X) :- X >= 5.
excluded(R) :- excluded(1, R).
excluded(X, low) :- low(X), replace(high/1, [high(_)]).
excluded(X, high) :- high(X).

h(1).
before_cut(X) :- replace(h/1, [h(2), h(3)]), h(X), !.
before_cut(other).

i(1).
inner(X) :- replace(i/1, [i(2)]), i(X).
outer(X-Y) :- inner(X), i(Y).

j(1).
collected(Xs) :- findall(X, ( member(_, [a, b]), j(X), replace(j/1, [j(2)]) ), Xs).

k(1).
caught(X) :- catch(( replace(k/1, [(k(_) :- throw(new))]), k(X) ), Ball, X = Ball).

field(N, T, X) :- arg(N, T, X).
begun(X) :- field(_, t(1, 2), X), catch(abolish(field/3), _, true).

listed(X) :- open_string("member(own, _).", In), load_files(own, [stream(In)]), member(X, [library]).

check :- set_prolog_flag(occurs_check, true).
check :- fail.
cyclic(Goal, R) :- ( call(Goal) -> R = cyclic ; R = refused ), set_prolog_flag(occurs_check, false).
in_body :- check, X = f(X).
in_condition :- check, Y = f(X), ( X = Y -> true ; fail ).
in_difference :- check, \+ ( true, X \= f(X) ).
in_argument :- check, arg(1, t(f(X)), X).
in_head :- same(X, f(X)).
same(_, _) :- check, fail.
same(X, X).

main :-
    maplist(show, [after_call, after_builtin, next_clause, other_branch, generator, recursion, itself, woken]),
    maplist(show, [condition, condition_binds, was_failing, was_empty, was_ignored, excluded, before_cut]),
    maplist(show, [outer, collected, caught, begun]),
    maplist(show, [cyclic(in_body), cyclic(in_condition), cyclic(in_difference), cyclic(in_argument), cyclic(in_head)]),
    show(listed).
