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
    forall(( use(Number, calls(Module, Name/Arity, Form, at(Start, End, _))), \+ is_known(Module, Name, Arity, Form) ),
           (   ( Module == user -> Culprit = Name/Arity ; Culprit = Module:Name/Arity ),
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

only_asks(Module, Goal) :-
    callable(Goal),
    (   ( Goal = (A, B) ; Goal = (A ; B) ; Goal = (A -> B) ; Goal = catch(A, _, B) ; Goal = (\+ A), B = true )
    ->  only_asks(Module, A), only_asks(Module, B)
    ;   functor(Goal, Name, _),
        memberchk(Name, [true, fail, false, =, \=, ==, \==, <, >, =<, >=, =:=, =\=, @<, @>, @=<, @>=, current_op, current_module,
                         current_predicate, current_prolog_flag, predicate_property, exists_source, exists_file]),
        is_built_in(Module:Goal)
    ).

is_known(Module, Name, Arity, Form) :-
    (   made(Name, Arity) -> true
    ;   Form == written, '$has_modes'(Module:Name/Arity) -> true
    ;   functor(Head, Name, Arity), predicate_property(Module:Head, defined)
    ).

% The kept term of this number `makes(Name, Arity)` or `calls(Module, Indicator, Form, Place)`. The goal is
% `written` in full, or `built` at run time, when only the pair form of a predicate with modes can be called.
use(Number, Use) :-
    between(0, inf, Number),
    ( '$surveyed'(Number, read(Module, Term, Place)) -> in_term(Term, Place, Module, Use) ; !, fail ).

in_term(Term, _, _, _) :- var(Term), !, fail.
in_term(Module:Term, at(_, _, [_, Place]), _, Use) :- !, atom(Module), in_term(Term, Place, Module, Use).
% No hook runs, so what one rewrites or may produce counts as defined.
in_term(Term, _, _, makes(Name, Arity)) :-
    ( Term = (Qualified :- Body) -> true ; Qualified = Term ),
    strip_module(Qualified, _, Head), nonvar(Head),
    (   Head = term_expansion(_, Expansion), sub_term(Made, Expansion-Body)
    ;   Head = goal_expansion(Made, _)
    ),
    callable(Made), functor(Made, Name, Arity).
in_term((:- Goal), at(_, _, [Place]), Module, Use) :- \+ is_declaration(Goal), in_goal(Goal, 0, Place, Module, Use).
in_term((?- Goal), at(_, _, [Place]), Module, Use) :- in_goal(Goal, 0, Place, Module, Use).
in_term((_ :- Body), at(_, _, [_, Place]), Module, Use) :- in_goal(Body, 0, Place, Module, Use).
in_term((_ --> Body), at(_, _, [_, Place]), Module, Use) :- in_grammar(Body, Place, Module, Use).
in_term((Left => Body), at(_, _, [at(_, _, Places), Place]), Module, Use) :-
    (   nonvar(Left), Left = (_, Guard), Places = [_, GuardPlace], in_goal(Guard, 0, GuardPlace, Module, Use)
    ;   in_goal(Body, 0, Place, Module, Use)
    ).

is_declaration(Goal) :-
    compound(Goal), functor(Goal, Name, Arity), memberchk(Name/Arity, [module/2, (mode)/1, (type)/1, (const)/1]).

% Goal is called with Extra more arguments.
in_goal(Goal, _, _, _, _) :- \+ callable(Goal), !, fail.
in_goal(Module:Goal, Extra, at(_, _, [_, Place]), _, Use) :- !, atom(Module), in_goal(Goal, Extra, Place, Module, Use).
in_goal(Left>>Body, Extra, at(_, _, [_, Place]), Module, Use) :- !,
    ( nonvar(Left), Left = _/Parameters -> true ; Parameters = Left ),
    is_list(Parameters), length(Parameters, Taken),
    More is max(0, Extra - Taken),
    in_goal(Body, More, Place, Module, Use).
in_goal(Goal, Extra, Place, Module, Use) :-
    Goal =.. [Name|Arguments],
    length(Arguments, Given),
    Arity is Given + Extra,
    (   Name/Arity \== '|'/2, ( Extra =:= 0 -> Form = written ; Form = built ), Use = calls(Module, Name/Arity, Form, Place)
    ;   Given > 0,
        functor(Head, Name, Arity),
        argument_kinds(Module, Head, Kinds),
        Place = at(_, _, Places),
        nth1(N, Arguments, Argument), arg(N, Kinds, Kind), nth1(N, Places, Inner),
        in_argument(Kind, Argument, Inner, Module, Use)
    ).

in_argument(Kind, Goal, Place, Module, Use) :- integer(Kind), in_goal(Goal, Kind, Place, Module, Use).
in_argument(^, Goal, Place, Module, Use) :- in_goal(Goal, 0, Place, Module, Use).
in_argument(//, Body, Place, Module, Use) :- in_grammar(Body, Place, Module, Use).
in_argument(clause, Clause, Place, Module, Use) :-
    (   strip_module(Clause, _, Plain), nonvar(Plain),
        ( ( Plain = (Qualified :- _) ; Plain = (Qualified => _) ) -> strip_module(Qualified, _, Head) ; Head = Plain ),
        callable(Head), functor(Head, Name, Arity), Use = makes(Name, Arity)
    ;   in_term(Clause, Place, Module, Use)
    ).
in_argument(indicators, Indicators, _, _, makes(Name, Arity)) :-
    sub_term(Part, Indicators), ground(Part),
    ( Part = Qualified/Arity ; Part = Qualified//Written, integer(Written), Arity is Written + 2 ),
    strip_module(Qualified, _, Name).

argument_kinds(Module, Head, Kinds) :-
    (   kinds(Head, Own), ( is_built_in(Module:Head) ; Head = '|'(_, _) ) -> Kinds = Own
    ;   predicate_property(Module:Head, meta_predicate(Kinds))
    ).

kinds(Head, Kinds) :-
    functor(Head, Name, Arity),
    functor(Kinds, Name, Arity),
    memberchk(Kinds, [ '|'(0, 0), initialization(0), initialization(0, ?), for(?, ?, 0), for(?, ?, ?, 0), for(?, ?, ?, ?, 0),
                       while(0, 0), phrase(//, ?), phrase(//, ?, ?), call_dcg(//, ?, ?), phrase_from_file(//, ?),
                       assert(clause), asserta(clause), assertz(clause), assert(clause, ?), asserta(clause, ?),
                       assertz(clause, ?), retractall(clause), dynamic(indicators), thread_local(indicators) ]).

in_grammar(Body, _, _, _) :- ( \+ callable(Body) ; Body == [] ; Body = [_|_] ; Body == ! ; Body == {} ), !, fail.
in_grammar({Goal}, at(_, _, [Place]), Module, Use) :- !, in_goal(Goal, 0, Place, Module, Use).
in_grammar(Module:Body, at(_, _, [_, Place]), _, Use) :- !, atom(Module), in_grammar(Body, Place, Module, Use).
in_grammar(Body, at(_, _, Places), Module, Use) :-
    functor(Body, Name, Arity),
    memberchk(Name/Arity, [(',')/2, (;)/2, '|'/2, (->)/2, (*->)/2, (\+)/1]), !,
    nth1(N, Places, Place), arg(N, Body, Part),
    in_grammar(Part, Place, Module, Use).
in_grammar(Nonterminal, Place, Module, Use) :-
    in_goal(Nonterminal, 2, Place, Module, Found),
    ( Found = calls(_, Indicator, _, Place) -> Use = calls(Module, Indicator, written, Place) ; Use = Found ).
