% Random problems have the same solutions wherever their values lie: across the words of a bit set, too far apart for
% one, and at the edge of the small integers. Variables are also unified, several at once.
% scale
:- use_module(library(clpfd)).

main :-
    findall(Count, ( between(1, 1200, Seed), agrees(Seed, Count) ), Counts),
    exclude(==(0), Counts, Solvable),
    length(Solvable, Number),
    ( between(300, 1000, Number) -> writeln('all agree, and both outcomes are common') ; writeln(Number) ).

agrees(Seed, Count) :-
    problem(Seed, Vars, Values, Constraints, Goals),
    findall(Vars, ( maplist(member, Vars, Values), maplist(holds, Constraints) ), Expected),
    maplist(random_member, Options, [[leftmost, ff, ffc, min, max], [up, down], [step, enum, bisect]]),
    findall(Vars, ( maplist(call, Goals), labeling(Options, Vars) ), Labeled),
    findall(Vars, ( maplist(call, Goals), maplist(member, Tuple, Values), Vars = Tuple ), AtOnce),
    ( msort(Labeled, Expected), AtOnce == Expected -> true ; print(Seed-Goals-Options), nl ),
    length(Expected, Count).

problem(Seed, Vars, Values, Constraints, Goals) :-
    set_random(seed(Seed)),
    Vars = [_, _, _, _],
    Edge is 2^59 - 3,
    random_member(Base, [0, 0, 0, 29, -34, 1000, Edge]),
    random_member(Stride, [1, 1, 1, 11, 32, 700]),
    maplist(domain(Base-Stride), Vars, Domains, Values),
    random_between(1, 3, Number),
    length(Constraints, Number),
    maplist(constraint(Base-Stride, Vars), Constraints),
    append(Domains, Constraints, Ordered),
    ( maybe -> Goals = Ordered ; random_permutation(Ordered, Goals) ).

domain(Base-Stride, Var, Var in Domain, Values) :-
    (   Base == 0, maybe(1, 3) -> Values = [0, 1]
    ;   findall(Value, ( between(0, 5, N), ( N == 2 -> true ; maybe(2, 3) ), Value is Base + N*Stride ), Values)
    ),
    foldl([Value, Set, Set \/ Value]>>true, Values, 1..0, Domain).

constraint(Scale, Vars, Constraint) :-
    random_permutation(Vars, [A, B, C, D]),
    maplist(comparison(Scale, Vars), [P, Q, R]),
    random_member(Constraint, [P, P, P, P, P #\/ Q, P #<==> Q, P #==> Q #/\ R, P #\ Q, all_different([A, B, C]),
                               all_different(Vars), A = B, [A, C] = [B, D]]).

comparison(Base-Stride, Vars, Comparison) :-
    random_permutation(Vars, [A, B, C, D]),
    random_between(-2, 3, N),
    Offset is N*Stride, Value is Base + Offset, Sum is 2*Base + 3*Stride + Offset,
    random_member(Left-Right, [A-Value, A-(B + Offset), A-(B + Offset), (A + B)-Sum, (A + B)-(C + Value), (A + B)-(C + D),
                               (2*A - 3*B)-(Offset - C), (A*B)-(C*D), (A*A)-(B*C), (A*B*A)-(C*C), max(A, B)-C, min(A, Value)-B]),
    random_member(Name, [#=, #=, #=, #\=, #<, #>=]),
    Comparison =.. [Name, Left, Right].

holds(A = B) :- !, A == B.
holds(all_different(Values)) :- !, is_set(Values).
holds(P #/\ Q) :- !, holds(P), holds(Q).
holds(P #\/ Q) :- !, ( holds(P) -> true ; holds(Q) ).
holds(P #==> Q) :- !, ( holds(P) -> holds(Q) ; true ).
holds(P #<==> Q) :- !, holds(P #==> Q), holds(Q #==> P).
holds(P #\ Q) :- !, \+ holds(P #<==> Q).
holds(Comparison) :-
    Comparison =.. [Name, Left, Right],
    memberchk(Name-Plain, [(#=)-(=:=), (#\=)-(=\=), (#<)-(<), (#>=)-(>=)]),
    call(Plain, Left, Right).
