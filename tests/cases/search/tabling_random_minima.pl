% scale: seeded random rules for least values agree with a plain fixpoint. Which calls a rule makes depends on the
% values so far, so a component may grow while its consumers run.
:- table least(_, min).
:- dynamic rule/2.

least(_, 30).
least(Key, Value) :- rule(Key, Steps), foldl(step(least), Steps, 0, Value).

step(_, add(N), Value0, Value) :- Value is Value0 + N.
step(Least, use(Key), Value0, Value) :- call(Least, Key, N), Value is max(Value0, N - 2).
step(Least, below(Key, Bound), Value, Value) :- call(Least, Key, N), N < Bound.
step(Least, glance(Key, Bound, Other), Value, Value) :- call(Least, Key, N), ( N > Bound -> call(Least, Other, _) ; true ).

fixpoint(Known, Final) :- maplist(improved(Known), [1, 2, 3, 4, 5, 6], Next), ( Next == Known -> Final = Known ; fixpoint(Next, Final) ).

improved(Known, Key, Least) :-
    aggregate_all(min(Value), ( Value = 30 ; rule(Key, Steps), foldl(step(known(Known)), Steps, 0, Value) ), Least).

known(Known, Key, Value) :- nth1(Key, Known, Value).

random_step(Step) :-
    random_between(1, 6, Key), random_between(1, 6, Other), random_between(0, 31, Bound), random_between(0, 3, N),
    random_member(Step, [add(N), use(Key), use(Key), below(Key, Bound), glance(Key, Bound, Other)]).

agrees(Seed) :-
    set_random(seed(Seed)), retractall(rule(_, _)),
    forall(( between(1, 9, _), random_between(1, 6, Key), random_between(1, 3, Length), length(Steps, Length) ),
           ( maplist(random_step, Steps), assertz(rule(Key, Steps)) )),
    fixpoint([30, 30, 30, 30, 30, 30], Final),
    random_permutation([1, 2, 3, 4, 5, 6], Keys),
    forall(member(Key, Keys), ( findall(Value, least(Key, Value), [Only]), known(Final, Key, Only) )).

main :- findall(Seed, ( between(1, 500, Seed), \+ agrees(Seed) ), Wrong), print(disagreeing(Wrong)), nl.
