% Goals that wait for their variables.
%
% A variable's attribute is a list of waiting(IsWoken, Goal), latest first. Several variables may share one of
% these. The first of them to be bound wakes it, and the goal then runs or waits anew.
:- module(coroutines, [freeze/2, frozen/2, when/2, dif/2]).
:- meta_predicate freeze(?, 0), when(+, 0).

%! freeze(@Var, :Goal): Runs Goal as soon as Var is bound.
freeze(Var, Goal) :- ( var(Var) -> wait([Var], freeze(Var, Goal)) ; call(Goal) ).

%! frozen(@Term, -Goal): Goal is the conjunction of what waits for the variables of Term, or `true`.
frozen(Term, Goal) :-
    term_attvars(Term, Variables),
    copy_term(Variables, Copies, Goals),
    Copies = Variables,
    conjunction(Goals, Goal).

conjunction([], true).
conjunction([First|Rest], Goal) :- ( Rest == [] -> Goal = First ; Goal = (First, Others), conjunction(Rest, Others) ).

%! when(+Condition, :Goal): Runs Goal as soon as Condition holds. That is made of `nonvar/1`, `ground/1`, `?=/2`, `,` and `;`.
when(Condition, Goal) :-
    check_condition(Condition),
    ( blocking(Condition, Variables) -> wait(Variables, when(Condition, Goal)) ; call(Goal) ).

check_condition(Condition) :-
    (   var(Condition) -> instantiation_error(Condition)
    ;   ( Condition = (A, B) ; Condition = (A ; B) ) -> check_condition(A), check_condition(B)
    ;   ( Condition = nonvar(_) ; Condition = ground(_) ; Condition = ?=(_, _) ) -> true
    ;   domain_error(when_condition, Condition)
    ).

% The condition does not hold, and cannot before one of these variables is bound.
blocking(nonvar(Term), [Term]) :- var(Term).
blocking(ground(Term), [Var]) :- nonground(Term, Var).
blocking(?=(A, B), Variables) :- unifiable(A, B, [First|Rest]), deciding([First|Rest], Variables).
blocking((A, B), Variables) :- ( blocking(A, Own) -> Variables = Own ; blocking(B, Variables) ).
blocking((A ; B), Variables) :- blocking(A, Left), blocking(B, Right), append(Left, Right, Variables).

deciding([], []).
deciding([Var = Value|Bindings], [Var|Variables]) :-
    ( var(Value) -> Variables = [Value|Rest] ; Variables = Rest ),
    deciding(Bindings, Rest).

%! dif(@A, @B): A and B are different, and stay so whatever is bound later.
dif(A, B) :- ( unifiable(A, B, Bindings) -> Bindings \== [], deciding(Bindings, Variables), wait(Variables, dif(A, B)) ; true ).

wait(Variables, Goal) :- context_module(Key), maplist(attach(Key, waiting(_, Goal)), Variables).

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
