% Attributed variables. A variable's attributes are a list of Module-Value.
:- module(attributes, [put_attr/3, get_attr/3, del_attr/2, put_attrs/2, get_attrs/2, del_attrs/1, copy_term/3,
                       call_residue_vars/2, '$wake'/1, '$left_over_goals'/2]).
:- meta_predicate call_residue_vars(0, -).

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
    lookup(Attributes, Module, Found),
    Value = Found.

lookup([Key-Own|Rest], Module, Value) :- ( Key = Module -> Value = Own ; lookup(Rest, Module, Value) ).

%! del_attr(@Var, +Module): Removes the attribute of Var for Module, if it has one.
del_attr(Var, Module) :-
    ( '$attributes'(Var, Old), selectchk(Module-_, Old, New) -> '$set_attributes'(Var, New) ; true ).

%! put_attrs(-Var, +Attributes): Var has just these attributes, written `att(Module, Value, More)` and ending in `[]`.
put_attrs(Var, Chain) :- must_be(nonvar, Chain), chain(Attributes, Chain), !, '$set_attributes'(Var, Attributes).

%! get_attrs(@Var, -Attributes): Var has these attributes, as put_attrs/2 takes them.
get_attrs(Var, Chain) :- '$attributes'(Var, Attributes), chain(Attributes, Chain).

chain([], []).
chain([Module-Value|Attributes], att(Module, Value, Chain)) :- chain(Attributes, Chain).

%! del_attrs(@Var): Removes every attribute of Var.
del_attrs(Var) :- ( var(Var) -> '$set_attributes'(Var, []) ; true ).

%! copy_term(@Term, -Copy, -Goals): Copy has no attributes, and Goals would give it those of Term.
copy_term(Term, Copy, Goals) :-
    term_attvars(Term, Variables),
    findall(Plain, ( foldl(variable_goals, Variables, Own, []), copy_term_nat(Term-Own, Plain) ), [Copy-Goals]).

%! call_residue_vars(:Goal, -Variables): Variables are those that Goal has given attributes, and has left unbound.
call_residue_vars(Goal, Variables) :-
    '$residue'(Outer, [start]),
    call(Goal),
    '$residue'(Newest, []),
    ( Outer == [] -> true ; append(Newest, Outer, All), '$residue'(_, All) ),
    reverse(Newest, Noted),
    include(attvar, Noted, Left),
    term_variables(Left, Variables).

% The machine calls this with the Attributes-Value of each variable that was bound, newest first.
'$wake'([]).
'$wake'([Attributes-Value|Earlier]) :- '$wake'(Earlier), call_hooks(Attributes, Value).

call_hooks([], _).
call_hooks([Module-Attribute|Rest], Value) :-
    (   Module == '$fd' -> '$fd_bound'(Attribute, Value)
    ;   Module == '$global' -> missing_global(Attribute, Value)
    ;   Module:attr_unify_hook(Attribute, Value)
    ),
    call_hooks(Rest, Value).

% nb_getval/2 wakes this, so that the program's exception/3 can make the variable.
missing_global(Name, [Value]) :-
    ( user:exception(undefined_global_variable, Name, Action) -> true ; Action = error ),
    Action \== fail,
    ( Action == retry, nb_current(Name, Found) -> Value = Found ; existence_error(variable, Name) ).

% Goals would give the variables of an answer their attributes. This runs on a copy, which may have lost them.
% That is in a new fork for each answer, so it calls no library that the fork would have to load.
'$left_over_goals'(Answer-Pairs, [Answer|Goals]) :-
    restore(Pairs),
    pairs_goals(Pairs, Qualified, []),
    ( current_op(_, _, #=) -> as_typed(Qualified, Goals) ; Goals = Qualified ).

as_typed([], []).
as_typed([Goal|Goals], [Typed|Rest]) :- ( Goal = clpfd:Own -> Typed = Own ; Typed = Goal ), as_typed(Goals, Rest).

restore([]).
restore([Var-Attributes|Pairs]) :- '$set_attributes'(Var, Attributes), restore(Pairs).

pairs_goals([]) --> [].
pairs_goals([Var-_|Pairs]) --> variable_goals(Var), pairs_goals(Pairs).

% A hook may bind or change other variables, so that a goal which they share is shown once.
variable_goals(Var) --> ( { '$attributes'(Var, Attributes) } -> modules_goals(Attributes, Var) ; [] ).

modules_goals([], _) --> [].
modules_goals([Attribute|Attributes], Var) --> module_goals(Var, Attribute), modules_goals(Attributes, Var).

module_goals(Var, Module-Value, Goals, Rest) :-
    (   Module == '$fd' -> domain_goals(Var, Goals, Rest)
    ;   '$definition'(Module:attribute_goals(_, _, _), _, _), Module:attribute_goals(Var, Goals, Rest) -> true
    ;   Goals = [put_attr(Var, Module, Value)|Rest]
    ).

% Constraints are shown as they were posted, so a variable that only stands for a part of one is left out.
domain_goals(Var) -->
    { '$fd_posted'(Var, Pairs), '$fd_domain'(Var, Domain) },
    ( { is_untold(Pairs, Var, Domain) } -> [] ; [clpfd:in(Var, Domain)] ),
    posted_goals(Pairs).

is_untold([_-(_-Goal)|_], Var, _) :- term_variables(Goal, Own), term_variables(Own-Var, All), All \== Own.
is_untold(Pairs, _, ..(inf, sup)) :- is_at_work(Pairs).

is_at_work([IsAtWork-_|Pairs]) :- ( IsAtWork == true -> true ; is_at_work(Pairs) ).

posted_goals([]) --> [].
posted_goals([IsAtWork-(IsShown-Goal)|Pairs]) -->
    posted_goals(Pairs),
    ( { IsAtWork == true, var(IsShown) } -> { IsShown = true }, [clpfd:Goal] ; [] ).
