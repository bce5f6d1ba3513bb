% Finding the faults of a program without running it, which is what pegboard --check does.
%
% The place of a term is at(Start, End, Places), with a place for each of its arguments.
:- module(check, ['$check_item'/4, '$check'/0]).
:- dynamic kept/4, made/2.

% '$check_item'(+File, +Module, +Term, +Place): The loader has come to a rule or a directive.
'$check_item'(File, Module, Term, Place) :-
    assertz(kept(File, Module, Term, Place)),
    ( ( Term = (:- Goal) ; Term = (?- Goal) ) -> '$obey'(Module:Goal) ; true ).

% '$check': Reports each call of an undefined predicate in the files that have been loaded.
'$check' :-
    forall(use(_, makes(Name, Arity)), ( made(Name, Arity) -> true ; assertz(made(Name, Arity)) )),
    forall(call_nth(( use(File, calls(Module, Name/Arity, Form, Path-Whole)), \+ is_known(Module, Name, Arity, Form) ), Nth),
           (   reverse(Path, Numbers), foldl(inner_place, Numbers, Whole, at(Start, End, _)),
               ( Module == user -> Culprit = Name/Arity ; Culprit = Module:Name/Arity ),
               '$report_call'(File, Start, End, error(existence_error(procedure, Culprit), _), Nth)
           )).

is_known(Module, Name, Arity, Form) :-
    (   made(Name, Arity) -> true
    ;   Form == written, '$has_modes'(Module:Name/Arity) -> true
    ;   functor(Head, Name, Arity), predicate_property(Module:Head, defined)
    ).

% A kept term of File `makes(Name, Arity)` or `calls(Module, Indicator, Form, Path-Place)`. The goal is
% `written` in full, or `built` at run time, when only the pair form of a predicate with modes can be called.
use(File, Use) :- kept(File, Module, Term, Place), in_term(Term, Place, Module, Use).

in_term(Term, Place, Module, Use) :- ( hook_makes(Term, Use) ; in_rule(Term, site(Module, rule, []), Place, Use) ).

% No hook runs, so what one rewrites or may produce counts as defined.
hook_makes(Term, makes(Name, Arity)) :-
    strip_module(Term, _, Clause), nonvar(Clause),
    ( Clause = (Qualified :- Body) -> true ; Qualified = Clause ),
    strip_module(Qualified, _, Head), nonvar(Head),
    (   ( Head = term_expansion(_, Expansion) ; Head = term_expansion(_, _, Expansion, _) ), sub_term(Made, Expansion-Body)
    ;   ( Head = goal_expansion(Made, _) ; Head = goal_expansion(Made, _, _, _) )
    ),
    callable(Made), functor(Made, Name, Arity).

% Place is that of the whole kept term.
in_rule(Rule, Site, Place, Use) :-
    '$map_body'(note, Site, Rule, _, Goals, []),
    member(Inner-Goal, Goals),
    \+ ( Goal == break, is_in_loop(Inner, Goals) ),
    in_goal(Goal, Inner, Place, Use).

is_in_loop(site(_, _, Path), Goals) :-
    member(site(Module, _, Outer)-Loop, Goals),
    '$role'(Module, Loop, Role), memberchk(Role, [for, while]),
    append(_, Outer, Path).

note(Site, Goal, Goal) -->
    { callable(Goal), Goal \= _:_, \+ '$is_control'(Goal) },
    [Site-Goal],
    '$map_arguments'(note, Site, Goal, _).

in_goal(Goal, site(Module, Kind, Path), Whole, calls(Module, Name/Arity, Form, Path-Whole)) :-
    functor(Goal, Name, Arity),
    ( integer(Kind), Kind > 0 -> Form = built ; Form = written ).
in_goal(Goal, site(Module, _, Path), Whole, Use) :-
    '$argument_kinds'(Module, Goal, Kinds),
    nth1(N, Kinds, Kind), arg(N, Goal, Argument),
    in_argument(Kind, Argument, site(Module, rule, [N|Path]), Whole, Use).

inner_place(Number, at(_, _, Places), Place) :- nth1(Number, Places, Place).

in_argument(clause, Clause, Site, Whole, Use) :-
    (   strip_module(Clause, _, Plain), nonvar(Plain), head_of(Plain, Qualified), strip_module(Qualified, _, Head),
        callable(Head), functor(Head, Name, Arity), Use = makes(Name, Arity)
    ;   hook_makes(Clause, Use)
    ;   in_rule(Clause, Site, Whole, Use)
    ).
in_argument(indicators, Indicators, _, _, makes(Name, Arity)) :-
    sub_term(Part, Indicators), ground(Part),
    ( Part = Qualified/Arity ; Part = Qualified//Written, integer(Written), Arity is Written + 2 ),
    strip_module(Qualified, _, Name).

head_of(Clause, Head) :-
    (   Clause = (Head :- _) -> true
    ;   Clause = (Left => _) -> ( subsumes_term((_, _), Left) -> arg(1, Left, Head) ; Head = Left )
    ;   Head = Clause
    ).
