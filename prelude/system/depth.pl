% Bounding the depth of a proof, by interpreting the program's own clauses.
:- module(depth, [call_with_depth_limit/3]).
:- meta_predicate call_with_depth_limit(0, +, -).

%! call_with_depth_limit(:Goal, +Limit, -Result): Calls deeper than Limit fail. Result is the greatest depth so far, or depth_limit_exceeded if no solution is left and the limit was passed. A built-in counts as one call.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    Bound = bound(Limit, 1),
    (   call_cleanup(prove(user, 1, Bound, Goal), IsLast = true),
        ( IsLast == true -> ! ; true ),
        arg(2, Bound, Deepest),
        Result = Deepest
    ;   arg(2, Bound, Deepest), Deepest > Limit,
        Result = depth_limit_exceeded
    ).

prove(Module, Depth, Bound, Body) :- must_be(callable, Body), bounded(Module, Depth, Bound, Body, Goal), call(Goal).

% The control constructs of a body stay as they are, so that its cuts keep their meaning.
bounded(Context, Depth, Bound, Qualified, Goal) :-
    strip_module(Context:Qualified, Module, Body),
    (   var(Body) -> Goal = prove(Module, Depth, Bound, Body)
    ;   memberchk(Body, [!, true]) -> Goal = Body
    ;   ( '$is_control'(Body) ; Body = (\+ _) )
    ->  Body =.. [Name|Parts], maplist(bounded(Module, Depth, Bound), Parts, Goals), Goal =.. [Name|Goals]
    ;   Goal = step(Module, Depth, Bound, Body)
    ).

step(Module, Depth, Bound, Goal) :-
    Bound = bound(Limit, Deepest),
    ( Depth > Deepest -> nb_setarg(2, Bound, Depth) ; true ),
    Depth =< Limit,
    Next is Depth + 1,
    (   predicate_property(Module:Goal, number_of_clauses(_))
    ->  ( predicate_property(Module:Goal, imported_from(Home)) -> true ; Home = Module ),
        findall(Goal-Body, clause(Module:Goal, Body), Clauses),
        '$try_clauses'(Clauses, Goal, bounded(Home, Next, Bound))
    ;   '$inner_goal'(Module:Goal, Inner) -> prove(Module, Next, Bound, Inner)
    ;   call(Module:Goal)
    ).
