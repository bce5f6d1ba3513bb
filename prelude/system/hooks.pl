% The hooks term_expansion and goal_expansion, by which a program rewrites its own text as it is loaded.
:- module(hooks, [expand_term/2, expand_goal/2, '$expand_and_take'/2]).

%! expand_term(+Term, -Expanded): Expanded is what loading makes of Term: a clause, or a list of them.
expand_term(Term, Expanded) :-
    source_module(Module),
    expansion(Module, Term, Expansion),
    ( is_list(Expansion) -> maplist(without_grammar, Expansion, Result) ; without_grammar(Expansion, Result) ),
    Expanded = Result.

%! expand_goal(+Goal, -Expanded): Expanded is what goal_expansion/2 makes of Goal and of the goals inside it.
expand_goal(Goal, Expanded) :- source_module(Module), goal(Module, [], Goal, Result), Expanded = Result.

source_module(Module) :- ( '$loading'(_, _, _, Own) -> Module = Own ; Module = user ).

without_grammar(Term, Clause) :- ( dcg_translate_rule(Term, Plain) -> Clause = Plain ; Clause = Term ).

'$expand_and_take'(Module, Term) :-
    expansion(Module, Term, Expansion),
    ( Expansion == Term -> IsChanged = false ; IsChanged = true ),
    as_list(Expansion, Terms),
    '$take_expanded'(Terms, IsChanged).

as_list(Expansion, Terms) :- ( is_list(Expansion) -> Terms = Expansion ; Terms = [Expansion] ).

% Grammar rules stay as they are, unless a goal in them is expanded.
expansion(Module, Term, Expansion) :-
    hooks(Module, term_expansion, Hooks),
    foldl(rewrite, Hooks, Term, Rewritten),
    (   hooks(Module, goal_expansion, []) -> Expansion = Rewritten
    ;   is_list(Rewritten) -> maplist(in_clause(Module), Rewritten, Expansion)
    ;   in_clause(Module, Rewritten, Expansion)
    ).

% Each hook is a goal that lacks the term and its expansion. The module's own come first.
hooks(Module, Name, Hooks) :-
    '$definers'(Module, Name/4, WithPositions),
    '$definers'(Module, Name/2, Plain),
    findall(with_positions(Definer:Name), member(Definer, WithPositions), Hooks, Rest),
    findall(Definer:Name, member(Definer, Plain), Rest).

with_positions(Hook, Term, Expansion) :- call(Hook, Term, _, Expansion, _).

rewrite(Hook, Term, Rewritten) :-
    (   is_list(Term) -> maplist(rewrite(Hook), Term, Parts), maplist(as_list, Parts, Lists), append(Lists, Rewritten)
    ;   nonvar(Term), call(Hook, Term, Result) -> Rewritten = Result
    ;   Rewritten = Term
    ).

in_clause(Module, Clause, Expanded) :-
    (   var(Clause) -> Expanded = Clause
    ;   Clause = (Head :- Body) -> Expanded = (Head :- New), goal(Module, [], Body, New)
    ;   Clause = (Head => Body) -> Expanded = (Head => New), goal(Module, [], Body, New)
    ;   Clause = (:- Body) -> Expanded = (:- New), goal(Module, [], Body, New)
    ;   dcg_translate_rule(Clause, Plain), in_clause(Module, Plain, New), New \== Plain -> Expanded = New
    ;   Expanded = Clause
    ).

% Done are the goals whose expansion this one is part of. None of them is expanded again.
goal(Module, Done, Goal, Expanded) :-
    (   \+ callable(Goal) -> Expanded = Goal
    ;   \+ ( member(Earlier, Done), Earlier == Goal ),
        hooks(Module, goal_expansion, Hooks), member(Hook, Hooks), call(Hook, Goal, New), New \== Goal
    ->  goal(Module, [Goal|Done], New, Expanded)
    ;   Goal = Other:Inner, atom(Other) -> Expanded = Other:New, goal(Other, Done, Inner, New)
    ;   compound(Goal), predicate_property(Module:Goal, meta_predicate(Declaration))
    ->  Goal =.. [Name|Arguments], Declaration =.. [_|Kinds],
        maplist(argument(Module, Done), Kinds, Arguments, New),
        Expanded =.. [Name|New]
    ;   Expanded = Goal
    ).

argument(Module, Done, Kind, Argument, Expanded) :-
    (   Kind == (^), nonvar(Argument), Argument = Free^Goal -> Expanded = Free^New, argument(Module, Done, ^, Goal, New)
    ;   ( Kind == 0 ; Kind == (^) ) -> goal(Module, Done, Argument, Expanded)
    ;   integer(Kind), callable(Argument), Argument \= _:_, closure(Module, Done, Kind, Argument, New) -> Expanded = New
    ;   Expanded = Argument
    ).

closure(Module, Done, Missing, Closure, {Closure}/Parameters>>New) :-
    length(Parameters, Missing),
    Closure =.. Given, append(Given, Parameters, All), Goal =.. All,
    goal(Module, Done, Goal, New),
    New \== Goal.
