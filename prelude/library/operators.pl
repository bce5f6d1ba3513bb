% Changing operators for a while.
:- module(operators, [push_operators/1, push_operators/2, push_op/3, pop_operators/0, pop_operators/1]).
:- meta_predicate push_operators(:), push_operators(:, -), push_op(+, +, :).
:- dynamic pushed/1.

%! push_operators(:Operators, -Undo): Defines each `op(Priority, Type, Name)`. Undo is for pop_operators/1.
push_operators(Qualified, Undo) :-
    strip_module(Qualified, Module, Operators),
    must_be(list, Operators),
    foldl(define(Module), Operators, [], Undo).

define(Context, Operator, Undo0, Undo) :-
    ( Operator = op(Priority, Type, Qualified) -> true ; type_error(operator, Operator) ),
    strip_module(Context:Qualified, Module, Written),
    ( is_list(Written) -> Names = Written ; Names = [Written] ),
    findall(Old, ( member(Name, Names), definition(Type, Module:Name, Old) ), Undo, Undo0),
    op(Priority, Type, Module:Written).

% The types of one class have their `f` in the same place.
definition(Type, Name, Definition) :-
    (   current_op(Priority, Own, Name), atom_length(Own, Length), atom_length(Type, Length),
        sub_atom(Own, At, 1, _, f), sub_atom(Type, At, 1, _, f)
    ->  Definition = op(Priority, Own, Name)
    ;   Definition = op(0, Type, Name)
    ).

%! pop_operators(+Undo): Puts back the operators as they were before push_operators/2.
pop_operators(Undo) :- must_be(list, Undo), forall(member(op(Priority, Type, Name), Undo), op(Priority, Type, Name)).

%! push_operators(:Operators): Defines the operators until pop_operators/0.
push_operators(Operators) :- push_operators(Operators, Undo), asserta(pushed(Undo)).

%! push_op(+Priority, +Type, :Name): As op/3, until the pop_operators/0 that ends the last push_operators/1.
push_op(Priority, Type, Name) :-
    push_operators([op(Priority, Type, Name)], Own),
    ( retract(pushed(Earlier)) -> append(Own, Earlier, Undo) ; Undo = Own ),
    asserta(pushed(Undo)).

%! pop_operators: Undoes the last push_operators/1.
pop_operators :- ( retract(pushed(Undo)) -> pop_operators(Undo) ; true ).
