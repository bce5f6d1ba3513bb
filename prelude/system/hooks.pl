% The hooks term_expansion and goal_expansion, by which a program rewrites its own text as it is loaded.
:- module(hooks, [expand_term/2, expand_goal/2, '$expand_and_take'/3, '$expand_and_call'/1, '$expect_functions'/0]).
:- meta_predicate '$expand_and_call'(0).
:- dynamic has_functions/0.

%! expand_term(+Term, -Expanded): Expanded is what loading makes of Term: a clause, or a list of them.
expand_term(Term, Expanded) :-
    source_module(Module),
    expansion(Module, Term, Expansion),
    ( is_list(Expansion) -> maplist(without_grammar, Expansion, Result) ; without_grammar(Expansion, Result) ),
    Expanded = Result.

%! expand_goal(+Goal, -Expanded): Expanded is what goal_expansion/2 makes of Goal and of the goals inside it.
expand_goal(Goal, Expanded) :- source_module(Module), with_goals_expanded(Module, 0, Goal, Result), Expanded = Result.

source_module(Module) :- ( '$loading'(_, _, _, Own) -> Module = Own ; Module = user ).

without_grammar(Term, Clause) :- ( dcg_translate_rule(Term, Plain) -> Clause = Plain ; Clause = Term ).

'$expand_and_take'(Module, Term, Names) :-
    expansion(Module, Term, Expansion),
    ( Expansion == Term -> IsChanged = false ; IsChanged = true ),
    as_list(Expansion, Terms),
    '$take_expanded'(Terms, Term, Names, IsChanged).

'$expand_and_call'(Goal) :- expand_goal(Goal, Expanded), call(Expanded).

as_list(Expansion, Terms) :- ( is_list(Expansion) -> Terms = Expansion ; Terms = [Expansion] ).

% Grammar rules stay as they are, unless a goal in them is expanded.
expansion(Module, Term, Expansion) :-
    findall(Hook, hook(Module, term_expansion, Hook), Hooks),
    foldl(rewrite, Hooks, Term, Rewritten),
    ( is_list(Rewritten) -> maplist(in_clause(Module), Rewritten, Expansion) ; in_clause(Module, Rewritten, Expansion) ).

% A hook is a goal that lacks the term and its expansion. The module's own come first.
hook(Module, Name, with_positions(Definer:Name)) :- '$definers'(Module, Name/4, Definers), member(Definer, Definers).
hook(Module, Name, Definer:Name) :- '$definers'(Module, Name/2, Definers), member(Definer, Definers).
hook(Module, goal_expansion, '$expand_arithmetic'(Module)) :- has_functions.

% The program has arithmetic functions of its own.
'$expect_functions' :- ( has_functions -> true ; assertz(has_functions) ), '$expect_hooks'.

with_positions(Hook, Term, Expansion) :- call(Hook, Term, _, Expansion, _).

rewrite(Hook, Term, Rewritten) :-
    (   is_list(Term) -> maplist(rewrite(Hook), Term, Parts), maplist(as_list, Parts, Lists), append(Lists, Rewritten)
    ;   nonvar(Term), call(Hook, Term, Result) -> Rewritten = Result
    ;   Rewritten = Term
    ).

% A faulty grammar rule is left for the loader to report.
in_clause(Context, Clause, Expanded) :-
    strip_module(Context:Clause, Module, Rule),
    (   catch(dcg_translate_rule(Rule, Plain), error(_, _), fail)
    ->  with_goals_expanded(Module, rule, Plain, New),
        ( same_term(New, Plain) -> Expanded = Clause ; same_term(Rule, Clause) -> Expanded = New ; Expanded = Module:New )
    ;   with_goals_expanded(Context, rule, Clause, Expanded)
    ).

with_goals_expanded(Module, Kind, Term, Expanded) :- '$map_body'(expand([]), site(Module, Kind, []), Term, Expanded, _, _).

% Done are the goals whose expansion this one is part of. None of them is expanded again.
expand(Done, site(Module, _, Path), Goal, Expanded) -->
    {   callable(Goal), \+ ( member(Earlier, Done), Earlier == Goal ),
        hook(Module, goal_expansion, Hook), call(Hook, Goal, New), New \== Goal
    },
    '$map_body'(expand([Goal|Done]), site(Module, 0, Path), New, Expanded).
