% Finding the faults of a program without running it, which is what pegboard --check does.
%
% The place of a term is at(Start, End, Places), with a place for each of its arguments.
:- module(check, ['$check'/1, '$obey'/1, '$presume'/1]).
:- meta_predicate '$obey'(:), '$presume'(:).
:- dynamic made/2.

% '$check'(+Files): Reports errors, warnings and undefined predicates. It fails if a file cannot be read.
'$check'(Files) :-
    '$survey',
    exclude(loads, Files, Unread),
    forall(use(_, makes(Name, Arity)), ( made(Name, Arity) -> true ; assertz(made(Name, Arity)) )),
    forall(( use(Number, calls(Module, Name/Arity, Form, Path-Whole)), \+ is_known(Module, Name, Arity, Form) ),
           (   reverse(Path, Numbers), foldl(inner_place, Numbers, Whole, at(Start, End, _)),
               ( Module == user -> Culprit = Name/Arity ; Culprit = Module:Name/Arity ),
               '$report_call'(Number, Start, End, error(existence_error(procedure, Culprit), _))
           )),
    Unread == [].

loads(File) :-
    Ball = error(_, _),
    catch(ensure_loaded(user:File), Ball, ( '$describe'(Ball, Text), format(user_error, 'error: ~w~n', [Text]), fail )).

% '$obey'(:Directive): Runs the parts of Directive that say how to read the program.
'$obey'(Qualified) :-
    strip_module(Qualified, Module, Goal),
    (   var(Goal) -> true
    ;   Goal = (First, Second) -> '$obey'(Module:First), '$obey'(Module:Second)
    ;   steers_reading(Goal), is_built_in(Module:Goal) -> catch(Module:Goal, error(instantiation_error, _), true)
    ;   true
    ).

steers_reading([_|_]).
steers_reading(set_prolog_flag(Flag, _)) :- atom(Flag), memberchk(Flag, [double_quotes, back_quotes, char_conversion]).
steers_reading(Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, [op, encoding, char_conversion, style_check, dynamic, thread_local, discontiguous, multifile, meta_predicate, table,
                     consult, include, ensure_loaded, load_files, use_module, autoload, reexport, import, export,
                     begin_tests, end_tests]).

is_built_in(Goal) :- predicate_property(Goal, defined), \+ '$definition'(Goal, program, _).

% '$presume'(:Condition): The condition of an `if` holds. One that would run the program is taken to.
'$presume'(Module:Condition) :- ( only_asks(Module, Condition) -> call(Module:Condition) ; true ).

only_asks(Module, Condition) :- '$map_body'(note_action, site(Module, 0, []), Condition, _, Actions, []), Actions == [].

note_action(site(Module, _, _), Goal, Goal) -->
    { \+ ( '$role'(Module, Goal, Role), memberchk(Role, [and, or, if, not, once, catch]) ) },
    ( { is_question(Module, Goal) } -> [] ; [Goal] ).

is_question(Module, Goal) :-
    callable(Goal),
    functor(Goal, Name, _),
    memberchk(Name, [true, fail, false, =, \=, ==, \==, <, >, =<, >=, =:=, =\=, @<, @>, @=<, @>=, current_op, current_module,
                     current_predicate, current_prolog_flag, predicate_property, exists_source, exists_file]),
    is_built_in(Module:Goal).

is_known(Module, Name, Arity, Form) :-
    (   made(Name, Arity) -> true
    ;   Form == written, '$has_modes'(Module:Name/Arity) -> true
    ;   functor(Head, Name, Arity), predicate_property(Module:Head, defined)
    ).

% The kept term of this number `makes(Name, Arity)` or `calls(Module, Indicator, Form, Path-Place)`. The goal is
% `written` in full, or `built` at run time, when only the pair form of a predicate with modes can be called.
use(Number, Use) :-
    between(0, inf, Number),
    ( '$surveyed'(Number, read(Module, Term, Place)) -> in_term(Term, Place, Module, Use) ; !, fail ).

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
    \+ is_declaration(Rule),
    '$map_body'(note, Site, Rule, _, Goals, []),
    member(Inner-Goal, Goals),
    in_goal(Goal, Inner, Place, Use).

is_declaration(Term) :-
    subsumes_term((:- _), Term), arg(1, Term, Goal),
    compound(Goal), functor(Goal, Name, Arity), memberchk(Name/Arity, [module/2, (mode)/1, (type)/1, (const)/1]).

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
