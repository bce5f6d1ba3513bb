% Goals that wait for their variables.
%
% A variable's attribute is a list of waiting(IsWoken, Goal), latest first. Several variables may share one of
% these. The first of them to be bound wakes it, and the goal then runs or waits anew.
:- module(coroutines, [freeze/2, frozen/2, '$wait'/2, '$deciding'/2]).
:- meta_predicate freeze(?, 0).

%! freeze(@Var, :Goal): Runs Goal as soon as Var is bound.
freeze(Var, Goal) :- ( var(Var) -> '$wait'([Var], freeze(Var, Goal)) ; call(Goal) ).

%! frozen(@Term, -Goal): Goal is the conjunction of what waits for the variables of Term, or `true`.
frozen(Term, Goal) :-
    term_attvars(Term, Variables),
    copy_term(Variables, Copies, Goals),
    Copies = Variables,
    conjunction(Goals, Goal).

conjunction([], true).
conjunction([First|Rest], Goal) :- ( Rest == [] -> Goal = First ; Goal = (First, Others), conjunction(Rest, Others) ).

% '$deciding'(+Bindings, -Variables): Nothing decides whether Bindings hold before one of Variables is bound.
'$deciding'([], []).
'$deciding'([Var = Value|Bindings], [Var|Variables]) :-
    ( var(Value) -> Variables = [Value|Rest] ; Variables = Rest ),
    '$deciding'(Bindings, Rest).

% '$wait'(+Variables, +Goal): Runs Goal when the first of Variables is bound.
'$wait'(Variables, Goal) :- context_module(Key), maplist(attach(Key, waiting(_, Goal)), Variables).

attach(Key, Waiting, Var) :-
    ( get_attr(Var, Key, Earlier) -> without_woken(Earlier, Others) ; Others = [] ),
    put_attr(Var, Key, [Waiting|Others]).

without_woken(All, Rest) :- ( All = [waiting(IsWoken, _)|More], IsWoken == true -> without_woken(More, Rest) ; Rest = All ).

attr_unify_hook(All, _) :- wake(All).

wake([]).
wake([waiting(IsWoken, Goal)|Earlier]) :- wake(Earlier), ( var(IsWoken) -> IsWoken = true, call(Goal) ; true ).

attribute_goals(Var) --> { context_module(Key), get_attr(Var, Key, All) }, goals(All).

% Marking a goal as woken shows it for only one of its variables.
goals([]) --> [].
goals([waiting(IsWoken, Goal)|Earlier]) --> goals(Earlier), ( { var(IsWoken) } -> { IsWoken = true }, [Goal] ; [] ).
