% Arithmetic functions that a program defines as predicates. A module keeps its own as facts of '$evaluable'/1.
:- module(arithmetic, [arithmetic_function/1, arithmetic_expression_value/2, '$expand_arithmetic'/3]).
:- meta_predicate arithmetic_function(:), arithmetic_expression_value(:, -).

%! arithmetic_function(:Indicator): In the clauses that are loaded later, Name/Arity is a function. The predicate with one more argument gives its value.
arithmetic_function(Qualified) :-
    strip_module(Qualified, Module, Indicator),
    pi_head(Indicator, Function),
    ( is_declared(Module, Function) -> true ; assertz(Module:'$evaluable'(Function)) ),
    '$expect_functions'.

%! arithmetic_expression_value(:Expression, -Value): As is/2, and Expression may have the functions of arithmetic_function/1.
arithmetic_expression_value(Qualified, Value) :-
    strip_module(Qualified, Module, Expression),
    must_be(acyclic, Expression),
    ( '$expand_arithmetic'(Module, Value is Expression, Goal) -> call(Module:Goal) ; Value is Expression ).

% '$expand_arithmetic'(+Module, +Goal, -Expanded): Goal evaluates such a function, and Expanded calls its predicate first.
'$expand_arithmetic'(Module, Goal, Expanded) :-
    (   Goal = (Value is Expression)
    ->  phrase(plain(Module, Expression, Plain), Calls), Last = (Value is Plain)
    ;   Goal =.. [Name, Left, Right], memberchk(Name, [=:=, =\=, <, >, =<, >=]),
        phrase(foldl(plain(Module), [Left, Right], Sides), Calls), Last =.. [Name|Sides]
    ),
    Calls \== [],
    append(Calls, [Last], Goals),
    comma_list(Expanded, Goals).

plain(Module, Expression, Plain) -->
    (   { \+ callable(Expression) ; Expression = [_|_] } -> { Plain = Expression }
    ;   { Expression =.. [Name|Arguments] },
        (   { is_function(Module, Expression) }
        ->  foldl(value(Module), Arguments, Values), { Function =.. [Name|Values], extend_goal(Function, [Plain], Call) }, [Call]
        ;   foldl(plain(Module), Arguments, Parts), { Plain =.. [Name|Parts] }
        )
    ).

% A variable is passed as it is, so a function may take any term that way.
value(Module, Expression, Value) -->
    plain(Module, Expression, Plain),
    ( { callable(Plain), Plain \= [_|_] } -> [Value is Plain] ; { Value = Plain } ).

is_function(Module, Function) :- is_declared(Module, Function), !.
is_function(Module, Function) :-
    extend_goal(Function, [_], Head),
    functor(Head, Name, Arity),
    current_predicate(Module:Name/Arity),
    predicate_property(Module:Head, imported_from(Home)),
    is_declared(Home, Function).

is_declared(Module, Function) :-
    '$definers'(Module, '$evaluable'/1, Definers),
    member(Definer, Definers),
    \+ \+ Definer:'$evaluable'(Function).
