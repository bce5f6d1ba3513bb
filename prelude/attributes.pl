% Attributed variables. A variable's attributes are a list of Module-Value.
:- module(attributes, [put_attr/3, get_attr/3, '$wake'/1, '$left_over_goals'/2]).

%! put_attr(-Var, +Module, +Value): Gives Var an attribute; binding Var then calls Module:attr_unify_hook/2.
put_attr(Var, Module, Value) :-
    ( atom(Module) -> true ; must_be(atom, Module) ),
    ( '$attributes'(Var, Old) -> true ; Old = [] ),
    replace(Old, Module, Value, New),
    '$set_attributes'(Var, New).

replace([], Module, Value, [Module-Value]).
replace([Key-Old|Rest], Module, Value, New) :-
    (   Key == Module
    ->  New = [Key-Value|Rest]
    ;   New = [Key-Old|Others], replace(Rest, Module, Value, Others)
    ).

%! get_attr(@Var, +Module, -Value): Var is a variable whose attribute for Module is Value.
get_attr(Var, Module, Value) :-
    '$attributes'(Var, Attributes),
    memberchk(Module-Found, Attributes),
    Value = Found.

% The machine calls this with the Attributes-Value of each variable that was bound, newest first.
'$wake'([]).
'$wake'([Attributes-Value|Earlier]) :- '$wake'(Earlier), call_hooks(Attributes, Value).

call_hooks([], _).
call_hooks([Module-Attribute|Rest], Value) :- Module:attr_unify_hook(Attribute, Value), call_hooks(Rest, Value).

% Goals would give the variables of an answer their attributes. This runs on a copy, which may have lost them.
'$left_over_goals'(Answer-Pairs, [Answer|Goals]) :-
    maplist(restore, Pairs),
    pairs_keys(Pairs, Variables),
    foldl(variable_goals, Variables, Goals, []).

restore(Var-Attributes) :- '$set_attributes'(Var, Attributes).

% A hook may bind or change other variables, so that a goal which they share is shown once.
variable_goals(Var) --> ( { '$attributes'(Var, Attributes) } -> foldl(module_goals(Var), Attributes) ; [] ).

module_goals(Var, Module-Value, Goals, Rest) :-
    (   current_predicate(Module:attribute_goals/3), Module:attribute_goals(Var, Goals, Rest) -> true
    ;   Goals = [put_attr(Var, Module, Value)|Rest]
    ).
