% Labeling random small problems gives just the solutions that trying every assignment gives.
% scale
:- use_module(library(clpfd)).

main :-
    forall(between(1, 1500, Seed), agrees(Seed)),
    aggregate_all(count, solvable(_), Solvable),
    ( between(400, 1100, Solvable) -> writeln('all agree, and both outcomes are common') ; writeln(Solvable) ).

:- dynamic solvable/1, compiled/1.

agrees(Seed) :-
    set_random(seed(Seed)),
    Vars = [_, _, _],
    maplist(domain, Vars, Domains, Values),
    random_between(1, 2, Count),
    length(Constraints, Count),
    maplist(constraint(Vars), Constraints),
    findall(Vars, ( maplist(member, Vars, Values), maplist(true, Constraints) ), Expected),
    ( Expected == [] -> true ; assertz(solvable(Seed)) ),
    % Posting a constraint before the domains makes it work on unbounded ones.
    append(Domains, Constraints, Ordered),
    random_permutation(Ordered, Goals),
    maplist(random_member, Options, [[leftmost, ff, ffc, min, max], [up, down], [step, enum, bisect]]),
    findall(Vars, ( maplist(call, Goals), labeling(Options, Vars) ), Labeled),
    findall(Vars, ( maplist(call, Goals), maplist(member, Vars, Values) ), Unified),
    compile(Vars, Constraints),
    findall(Vars, ( maplist(member, Vars, Values), compiled(Vars) ), Known),
    (   msort(Labeled, Expected), Unified == Expected, Known == Expected -> true
    ;   print(Seed-Goals-Options), nl
    ).

% A clause evaluates its comparisons itself, if their variables have values.
compile(Vars, Constraints) :-
    foldl([Goal, Rest, (Goal, Rest)]>>true, Constraints, true, Body),
    retractall(compiled(_)),
    assertz(( compiled(Vars) :- Body )).

domain(Var, Var in Domain, Values) :-
    random_between(-5, 2, Low),
    random_between(2, 6, Size),
    High is Low + Size,
    random_between(Low, High, Hole),
    numlist(Low, High, All),
    Before is Hole - 1, After is Hole + 1,
    ( maybe -> Domain = Low..High, Values = All ; Domain = Low..Before \/ After..High, delete(All, Hole, Values) ).

constraint(Vars, Constraint) :-
    random_between(1, 11, Kind),
    (   Kind =< 5 -> comparison(Vars, Constraint)
    ;   Kind =< 7 -> connective(2, Vars, Constraint)
    ;   Kind =< 10 -> global(Vars, Constraint)
    ;   Constraint = (A, B, C, D, E), maplist(apart(Vars), [A, B, C, D, E])
    ).

% Several of these on the same two variables share a propagator.
apart([X, Y, Z], A #\= B + Offset) :- random_member(A-B, [X-Y, X-Y, Y-X, Y-X, Z-X]), random_between(-3, 3, Offset).

comparison(Vars, Comparison) :-
    random_member(Name, [#=, #=, #=, #\=, #<, #>, #=<, #>=]),
    expression(2, Vars, Left),
    expression(1, Vars, Right),
    Comparison =.. [Name, Left, Right].

expression(Depth, Vars, Expression) :-
    (   ( Depth =:= 0 ; maybe(1, 5) ) -> operand(Vars, Expression)
    ;   random_member(Expression, [_+_, _-_, _*_, _*_, -(_), _//_, _ div _, _ mod _, _ rem _, _^_, abs(_), min(_, _), max(_, _),
                                   _/\_, _\/_, _ xor _, \(_), _<<_, _>>_, msb(_), popcount(_), huge]),
        Expression \== huge
    ->  Expression =.. [Name|Operands],
        ( memberchk(Name, [^, <<, >>]) -> Inner = 0 ; Inner is Depth - 1 ),
        maplist(expression(Inner, Vars), Operands)
    ;   Huge is 7^30, operand(Vars, A), operand(Vars, B), Expression = (A*Huge + B) // Huge
    ).

operand(Vars, Operand) :- ( maybe(2, 3) -> random_member(Operand, Vars) ; random_between(-3, 4, Operand) ).

operands(Count, Vars, Operands) :- length(Operands, Count), maplist(operand(Vars), Operands).

connective(Depth, Vars, Formula) :-
    random_member(Formula, [#\ _, _ #/\ _, _ #\/ _, _ #\ _, _ #==> _, _ #<== _, _ #<==> _]),
    Formula =.. [_|Parts],
    Inner is Depth - 1,
    maplist(formula(Inner, Vars), Parts).

formula(Depth, Vars, Formula) :-
    (   Depth > 0, maybe(1, 4) -> connective(Depth, Vars, Formula)
    ;   maybe(1, 5) -> random_member(Var, Vars), domain(Var, Formula, _)
    ;   comparison(Vars, Formula)
    ).

global(Vars, Constraint) :-
    operands(4, Vars, [A, B, C, D]),
    random_permutation(Vars, [X, Y, Z]),
    findall(Row, ( between(1, 30, _), operands(2, [0], Row) ), Rows),
    random_member(Constraint, [
        X = Y, all_different([X, Y, A]), all_distinct([X, Y, Z, A]), element(X, [A, B, C], D), tuples_in([[A, X]], Rows),
        circuit([X, Y, Z]), circuit([X, Y, Z, A]), global_cardinality([X, Y], [0-Z, 1-A, 2-_]), sum([A, B, C], #=<, D),
        scalar_product([2, -3, 6], [A, B, C], #=, D), chain([X, A, Y], #<), lex_chain([[A, B], [C, D]]), zcompare(_, A, B),
        serialized([X, Y, A], [1, 2, 2]), cumulative([task(X, 2, _, 1, a), task(Y, A, _, 2, b), task(Z, 3, _, B, c)], [limit(3)])
    ]).

% What each constraint means, of integers.

true(Constraint) :- \+ \+ holds(Constraint).

holds(X = Y) :- X =:= Y.
holds((P, Q)) :- holds(P), holds(Q).
holds(X in Low..High) :- between(Low, High, X).
holds(X in A \/ B) :- ( holds(X in A) ; holds(X in B) ).
holds(#\ P) :- \+ holds(P).
holds(P #/\ Q) :- holds(P), holds(Q).
holds(P #\/ Q) :- ( holds(P) ; holds(Q) ).
holds(P #\ Q) :- \+ holds(P #<==> Q).
holds(P #==> Q) :- ( holds(P) -> holds(Q) ; true ).
holds(P #<== Q) :- holds(Q #==> P).
holds(P #<==> Q) :- holds(P #==> Q), holds(Q #==> P).
holds(Comparison) :-
    Comparison =.. [Name, Left, Right],
    memberchk(Name-Plain, [(#=)-(=:=), (#\=)-(=\=), (#<)-(<), (#>)-(>), (#=<)-(=<), (#>=)-(>=)]),
    catch(call(Plain, Left, Right), error(_, _), fail),
    \+ ( sub_term(Base^Exponent, Comparison), Exponent < 0, abs(Base) =\= 1 ).
holds(all_different(Values)) :- is_set(Values).
holds(all_distinct(Values)) :- is_set(Values).
holds(element(Index, Items, Value)) :- Index > 0, nth1(Index, Items, Value).
holds(tuples_in([Tuple], Rows)) :- memberchk(Tuple, Rows).
holds(circuit(Nexts)) :- foldl(visit(Nexts), Nexts, Visited, 1, 1), is_set(Visited).
holds(global_cardinality(Values, Pairs)) :-
    forall(member(Value, Values), memberchk(Value-_, Pairs)),
    forall(member(Key-Count, Pairs), aggregate_all(count, member(Key, Values), Count)).
holds(sum([A, B, C], #=<, D)) :- A + B + C =< D.
holds(scalar_product([P, Q, R], [A, B, C], #=, D)) :- P*A + Q*B + R*C =:= D.
holds(chain([A, B, C], #<)) :- A < B, B < C.
holds(lex_chain([A, B])) :- A @=< B.
holds(zcompare(_, _, _)).
holds(serialized(Starts, Durations)) :- maplist([S, D, task(S, D, _, 1, _)]>>true, Starts, Durations, Tasks), holds(cumulative(Tasks, [limit(1)])).
holds(cumulative(Tasks, [limit(Limit)])) :-
    forall(member(task(Time, Duration, _, Use, _), Tasks),
           (   Duration > 0, Use >= 0,
               aggregate_all(sum(U), ( member(task(S, D, _, U, _), Tasks), S =< Time, Time < S + D ), Load),
               Load =< Limit
           )).

visit(Nexts, _, Node, Node, Next) :- Node > 0, nth1(Node, Nexts, Next).
