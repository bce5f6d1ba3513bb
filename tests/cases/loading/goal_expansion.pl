% Goal expansion reaches every place where a goal stands, and keeps the meaning of the body around it.
:- use_module(library(dcg/high_order)).
:- dynamic fact/1.

goal_expansion(say(X), format("~w~n", [X])).
goal_expansion(is_big(N), N > 100).
goal_expansion(twice(X, Y), Y is 2 * X).
goal_expansion(plus_twice(K, X, Y), ( Z is 2 * X, Y is K + Z )).
goal_expansion(old_succ(X, Y), succ(X, Y)).
goal_expansion(first(Goal), (Goal -> true)).
goal_expansion(each(Goal), (Goal *-> true)).
goal_expansion(run(Goal), Goal).
goal_expansion(commit, !).
goal_expansion(four_times(X, Y), ( twice(X, Z), twice(Z, Y) )).
goal_expansion(parent(X), parent(X, _)).
goal_expansion(item(X, Start, End), Start = [X|End]).
goal_expansion((ping, pong), say(both)).
goal_expansion(tick, tock).
goal_expansion(tock, tick).
shop:goal_expansion(price(X), X = 3).

tick :- say(tick).
parent(ann, bob).
parent(cat, dan).

:- say(directive).
?- say(query).
:- initialization(say(initialization)).
:- initialization(say(now), now).
:- forall(member(X, [1]), say(X)).
:- if(is_big(1)).
:- elif(is_big(200)).
:- say(condition).
:- endif.

size(N, Size), is_big(N) => Size = big.
size(N, Size), \+ is_big(N) => twice(N, Size).

shop:(cost(X) :- price(X)).
shop:(costs(X) --> [], { price(X) }).
shop:(dear(X), price(X) => say(dear)).

doubles([Y|Ys]) --> item(X), !, { twice(X, Y) }, doubles(Ys).
doubles([]) --> [].

:- meta_predicate later(0, 1, ^, //, :, ?).
try(later) :- later(say(goal), say, _^say(quantified), (item(a), { say(grammar) }), say(qualified), say(data)).
try(guard) :- size(500, A), size(5, B), say(A-B).
try(loops) :- N := 0, for(I, 1, 2, say(I)), while(\+ is_big(N), N := N + 60), for(X, [N], say(X)).
try(if_then) :- findall(X, ( first(member(X, [a, b])) ; X = c ), All), say(All).
try(soft_if_then) :- findall(X, ( each(member(X, [a, b])) ; X = c ), All), say(All).
try(variable) :- Goal = (true -> X = a), findall(X, ( run(Goal) ; X = b ), All), say(All).
try(real_else) :- findall(X, ( run(true) -> X = a ; X = b ), All), say(All).
try(cut) :- findall(X, cut(X), All), say(All).
try(closures) :- maplist(twice, [1], A), K = 1, maplist(plus_twice(K), [1, 2], B), maplist(old_succ, [1], C), say(A-B-C).
try(call) :- call(twice, 1, A), call(twice(2), B), say(A-B).
try(lambdas) :-
    maplist([X, Y]>>four_times(X, Y), [1, 2], A), maplist([X]>>twice(X), [3], B),
    maplist({K}/[X]>>twice(X, K), [4]), say(A-B-K).
try(library) :- aggregate_all(count, ( member(X, [1, 200]), is_big(X) ), N), limit(1, say(N)), call_cleanup(say(a), say(b)).
try(added_variable) :- findall(All, setof(X, parent(X), All), Groups), say(Groups).
try(quantified) :- setof(Y, X^( member(X, [2, 1]), twice(X, Y) ), All), say(All).
try(grammar) :- phrase(doubles(A), [1, 2]), phrase((item(B), \+ item(z), sequence(item, C)), [a, b, c]), say(A-B-C).
try(modules) :- shop:price(A), shop:cost(B), shop:costs(C, [], _), shop:dear(3), maplist(shop:price, [D]), say(A-B-C-D).
try(construct) :- ping, pong.
try(circle) :- tick.
try(data) :- assertz((fact(X) :- twice(1, X))), clause(fact(1), Body), say(Body).

later(Goal, Closure, Quantified, Body, Qualified, Data) :-
    Goal, call(Closure, closure), bagof(x, Quantified, _), phrase(Body, [a]), say(Qualified-Data).

cut(X) :- member(X, [1, 2]), commit.
cut(3).

show(Goal) :- expand_goal(Goal, Expanded), \+ \+ ( numbervars(Expanded, 0, _), print(Expanded), nl ).

main :-
    forall(clause(try(Name), _), ( format("~w: ", [Name]), try(Name) )),
    maplist(show, [_, 1, run(_), \+ commit, (first(a) ; b), (b ; first(a)), _:commit, maplist(old_succ, _, _),
                   call(old_succ(1), _), bagof(X, parent(X), _)]),
    Kept = findall(X, member(X, [1]), _),
    expand_goal((Kept, commit), (Same, !)), same_term(Kept, Same),
    forall(member(Head, [phrase(_, _), assertz(_), initialization(_), format(_, _), call(_, _, _), (_, _), for(_, _, _)]),
           ( predicate_property(Head, meta_predicate(Kinds)), print(Kinds), nl )).
