% The reading of a file as a program in plain Prolog, which is what pegboard --expand prints.
%
% The program is a list of text(Comments) and code(Kind, Clause, Names, Stems, CommentAfter).
:- module(expansion, ['$expand'/1]).

% '$expand'(-Text): Text is the reading of the file that has been loaded.
'$expand'(Text) :-
    '$outline'(Outline),
    partition(subsumes_term(library(_, _)), Outline, Libraries, Items),
    maplist(reading, Items, Readings),
    convlist(source_term, Items, Terms),
    functors(Terms, Mentioned),
    pairs_keys(Mentioned, Taken),
    convlist(defined, Readings, Defined0),
    findall(Indicator, ( member(Term, Terms), declared(Term, dynamic, Indicator) ), Defined1, Defined0),
    sort(Defined1, Defined),
    ( memberchk(mode_checks, Taken) -> Check = check_by_flag ; Check = check_type ),
    support(Libraries, Check, Taken, Support, Public),
    support_names(Support, Public, Taken, Defined, Renaming),
    predicates(Readings, context(Renaming, Check), Taken, [], Own),
    convlist(type_fact, Items, Types),
    needed_support(Support, Public, Types, Renaming, Own, Needed),
    with_support(Own, Needed, Whole),
    preamble(Whole, Defined, Preamble),
    with_preamble(Whole, Preamble, Program),
    with_output_to(string(Text), forall(member(Part, Program), print_part(Part))).

source_term(item(_, _, Term, _, _), Term).

% An item in plain Prolog, but for its loops and the goals that stand for checks and subscripts.
reading(text(Text), text(Text)).
reading(item(Kind, Module, Term, Names, text(Before, Own, After)), Reading) :-
    (   Kind == declaration, Term = (:- const(Left = Value))
    ->  ( Left = (Name : _) -> true ; Name = Left ),
        % A numeric type has made a number of the value.
        ( Left \== Name, call(Module:Name, Number), number(Number) -> Fact =.. [Name, Number] ; Fact =.. [Name, Value] ),
        once(sub_atom(Own, Length, _, _, =)),
        sub_atom(Own, 0, Length, _, Start),
        commented(Before, Start, '= ...', Comment),
        Reading = clause(Module:Name/1, Comment, code(plain, (Fact :- true), [], [], After))
    ;   Kind == declaration -> commented(Before, Own, After, Comment), Reading = text(Comment)
    ;   Kind = directive((:- Goal), Versions)
    ->  pair_forms(Module, Goal, Paired),
        code(Module, Term, (:- Paired), Names, Versions, After, Code),
        Reading = directive(Before, Code)
    ;   '$expansion'(Module, Term, Clause, Versions),
        indicator(Clause, Indicator),
        ( Term = (_ :- _) -> Source = Term ; Source = (Term :- true) ),
        code(Module, Source, Clause, Names, Versions, After, Code),
        Reading = clause(Module:Indicator, Before, Code)
    ).

commented(Before, Text, After, Comment) :-
    atomic_list_concat(Lines, '\n', Text),
    atomic_list_concat(Lines, '\n% ', Own),
    atomic_list_concat([Before, '% ', Own, After, '\n'], Comment).

indicator((Head :- _), Indicator) :-
    ( Head = Module:Plain -> Indicator = Module:Name/Arity ; Plain = Head, Indicator = Name/Arity ),
    functor(Plain, Name, Arity).

defined(clause(_:Indicator, _, _), Indicator).

code(Module, Source, Clause, Names, Versions, After, code(Kind, Clause, Names, Stems, After)) :-
    (   Source == Clause -> Kind = plain, Stems = []
    ;   Kind = translated, foldl(version_stems(Names), Versions, Stems, Roles), fold_terms(role(Module), Clause, Roles, Texts),
        text_stems(Source, Clause, Texts)
    ).

% The other variables that are added to a grammar rule stand for what is left of the text.
text_stems(Source, Clause, Stems) :-
    (   Source = ((_ --> _) :- true)
    ->  term_variables(Source, Own), term_variables(Own-Clause, All), append(Own, Added, All),
        maplist(text_stem, Added, Stems)
    ;   Stems = []
    ).

text_stem(Variable, Variable-role('Text')).

version_stems(Names, Version-Variable, Stems, Rest) :-
    (   member(Name = Known, Names), Known == Variable
    ->  Stems = [Version-own(Name), Variable-own(Name)|Rest]
    ;   Stems = Rest
    ).

role(Module, Term, Stems, Rest) :-
    (   names_part(Term, Part, Role) -> Stems = [Part-role(Role)|Rest]
    ;   Term =.. [_, Value], '$definition'(Module:Term, program, _) -> Stems = [Value-role('Constant')|Rest]
    ;   Stems = Rest
    ).

names_part('$element'(_, _, Element), Element, 'Element').
names_part('$any_element'(_, _, Element), Element, 'Element').
names_part('$set_element'(_, _, _, Row), Row, 'Row').
names_part('$items'(_, List), List, 'List').
names_part(array_size(_, Size), Size, 'Size').
names_part(Flag == Value, Flag, 'Exit') :- Value == break.
names_part(Items \== _, Items, 'Items').
names_part(_ = List, Rest, 'Rest') :- nonvar(List), List = [_|Rest].
names_part(_ =< Last, Last, 'Last').
names_part(_ >= Last, Last, 'Last').

% Calls Visit on each part of Term that is no variable, from the top and from the left.
fold_terms(Visit, Term, State0, State) :-
    (   var(Term) -> State = State0
    ;   call(Visit, Term, State0, State1), Term =.. [_|Arguments], foldl(fold_terms(Visit), Arguments, State1, State)
    ).

% Replaces each part of Term for which Rule succeeds, from the bottom up.
rewrite(Rule, Term, New) :-
    (   compound(Term)
    ->  Term =.. [Name|Arguments], maplist(rewrite(Rule), Arguments, Parts), Rebuilt =.. [Name|Parts],
        ( call(Rule, Rebuilt, Replaced) -> New = Replaced ; New = Rebuilt )
    ;   New = Term
    ).

% The ordered set of each Name-Arity in a term.
functors(Term, Functors) :- fold_terms(note_functor, Term, All, []), sort(All, Functors).

note_functor(Term, All, Rest) :-
    ( callable(Term) -> functor(Term, Name, Arity), All = [Name-Arity|Rest] ; All = Rest ).

% Directives that name predicates.

pair_forms(Module, Goal, Paired) :-
    (   var(Goal) -> Paired = Goal
    ;   Goal = (First, Second) -> Paired = (A, B), pair_forms(Module, First, A), pair_forms(Module, Second, B)
    ;   '$effects'(Module:Goal, [part(Effect, _, Inner:Plain)]), memberchk(Effect, [header, declares, loads])
    ->  functor(Plain, Name, _), rewrite(pair_form(Inner, Name), Goal, Paired)
    ;   Paired = Goal
    ).

pair_form(Module, _, Name/Declared, Name/Arity) :- atom(Name), integer(Declared), '$pair_form'(Module:Name/Declared, Arity).
pair_form(Module, Directive, Name//Given, Paired) :-
    integer(Given), Declared is Given + 2, pair_form(Module, Directive, Name/Declared, Paired), Paired \== Name/Declared.
pair_form(Module, Directive, Head, Paired) :-
    memberchk(Directive, [meta_predicate, table]),
    Head =.. [Name|Specifiers],
    functor(Head, _, Declared),
    '$pair_form'(Module:Name/Declared, Arity),
    '$modes'(Module:Name/Arity, _, Parameters),
    foldl(paired_specifier(Directive), Parameters, Specifiers, Doubled, []),
    Paired =.. [Name|Doubled].

paired_specifier(Directive, Mode-_, Specifier, All, Rest) :-
    (   Mode \== inout -> All = [Specifier|Rest]
    ;   Directive == (table) -> All = [index, Specifier|Rest]
    ;   All = [Specifier, ?|Rest]
    ).

declared(Directive, Property, Name/Arity) :-
    Directive = (:- Goal),
    nonvar(Goal),
    Goal =.. [Property, Indicators],
    fold_terms(note_indicator, Indicators, All, []),
    member(Name/Arity, All).

note_indicator(Term, All, Rest) :- ( Term = _/_, ground(Term) -> All = [Term|Rest] ; All = Rest ).

% Predicates, each with its checks and then its loops. Seen are those with modes that have had a clause.

predicates([], _, _, _, []).
predicates([Reading|Readings], Context, Taken0, Seen, Parts) :-
    (   Reading = directive(Before, Code0)
    ->  finish(Context, directive, Code0, Code, Taken0-Parts, Taken-[text(Before), Code|Rest]),
        predicates(Readings, Context, Taken, Seen, Rest)
    ;   Reading = clause(Indicator, _, _)
    ->  run([Reading|Readings], Indicator, Run0, Later),
        checked(Indicator, Context, Seen, Later, Run0, Run),
        strip_module(Indicator, _, Name/_),
        foldl(finish(Context, Name), Run, Own, Taken0-Loops, Taken-Rest),
        append(Own, Loops, Parts),
        ( '$modes'(Indicator, _, _) -> Seen1 = [Indicator|Seen] ; Seen1 = Seen ),
        predicates(Later, Context, Taken, Seen1, Rest)
    ;   Parts = [Reading|Rest], predicates(Readings, Context, Taken0, Seen, Rest)
    ).

run(Readings, Indicator, Run, Later) :-
    (   Readings = [clause(Indicator, Before, Code)|More]
    ->  Run = [text(Before), Code|Rest], run(More, Indicator, Rest, Later)
    ;   Run = [], Later = Readings
    ).

finish(_, _, text(Text), text(Text), State, State) :- !.
finish(_, _, Code, Code, State, State) :- arg(1, Code, plain), !.
finish(Context, Owner, code(Kind, Clause0, Names, Stems, After), code(Kind, Clause, Names, Stems, After),
       Taken0-Parts, Taken-Rest) :-
    rewrite(plain_goal(Context), Clause0, Clause1),
    '$lift_loops'(Clause1, Owner, Clause, Taken0, Taken, Loops, []),
    foldl(loop_part(Names, Stems), Loops, Parts, Rest).

loop_part(Names, Stems, Loop, [text('\n'), code(loop, Loop, Names, Stems, '')|Rest], Rest).

plain_goal(context(Renaming, Check), Goal, Plain) :- support_goal(Goal, Check, Own), renamed(Renaming, Own, Plain).

support_goal('$element'(Array, Index, Element), _, array_get(Array, Index, Element)).
support_goal('$any_element'(Array, Index, Element), _, array_get(Array, Index, Element)).
support_goal('$set_element'(Array0, Index, Element, Array), _, array_set(Array0, Index, Element, Array)).
support_goal('$items'(Items, List), _, loop_items(Items, List)).
support_goal('$step'(Step), _, loop_step(Step)).
support_goal('$check'(Value, Number), Check, Goal) :-
    '$checked'(Number, Type, Declared, Position, Depth),
    ( Depth =:= 0 -> What = 'argument ' ; What = 'an element of argument ' ),
    atom_concat(What, Position, Place),
    Goal =.. [Check, Value, Type, Declared, Place].
support_goal('$argument'(symbolic, Value, Type, _, _), _, post_ranges(Value, Type)).
support_goal('$argument'(Mode, Value, Type, Declared, Position), Check, Goal) :-
    Mode \== symbolic,
    atom_concat('argument ', Position, Place),
    ( Mode == out -> Name = check_result ; Name = Check ),
    Goal =.. [Name, Value, Type, Declared, Place].

% Arguments are checked before a clause is picked: by a first clause that fails, unless one clause takes every call.
% A dynamic predicate gets no such clause, which the program could find and retract.
checked(Indicator, context(_, Check), Seen, Later, Run0, Run) :-
    (   '$modes'(Indicator, Declared, Parameters)
    ->  Modes = Declared-Parameters,
        maplist(with_domains(Modes), Run0, Posting),
        (   Check == check_by_flag -> maplist(with_exit_checks(Modes), Posting, Run1) ; Run1 = Posting ),
        (   \+ memberchk(Indicator, Seen), \+ '$is_dynamic'(Indicator), member(Mode-_, Parameters), is_given(Mode)
        ->  with_entry_checks(Indicator, Modes, Later, Run1, Run)
        ;   Run = Run1
        )
    ;   Run = Run0
    ).

is_given(in).
is_given(inout).

with_entry_checks(Indicator, Modes, Later, [Before, First|Others], [Before|Run]) :-
    First = code(_, (Head :- Body), Names, Stems, After),
    ( Head = Module:Plain -> General = Module:Open ; Plain = Head, General = Open ),
    functor(Plain, Name, Arity),
    functor(Open, Name, Arity),
    (   Others == [], Plain =@= Open, \+ memberchk(clause(Indicator, _, _), Later)
    ->  checks(Modes, is_given, Head, Checks),
        conjoined(Checks, Body, Checked),
        Run = [code(translated, (Head :- Checked), Names, Stems, After)]
    ;   checks(Modes, is_given, General, Checks),
        conjoined(Checks, fail, Guard),
        Open =.. [_|Variables],
        Plain =.. [_|Arguments],
        maplist(argument_stem(Names), Variables, Arguments, Roles),
        Run = [code(translated, (General :- Guard), [], Roles, '  % only checks the arguments'), First|Others]
    ).

argument_stem(Names, Variable, Argument, Variable-role(Stem)) :-
    (   member(Stem = Known, Names), Known == Argument, \+ sub_atom(Stem, 0, 1, _, '_') -> true
    ;   Stem = 'Argument'
    ).

with_domains(Modes, Part, Posting) :-
    (   Part = code(_, (Head :- Body), Names, Stems, After),
        checks(Modes, ==(symbolic), Head, Checks),
        exclude(has_no_range, Checks, [Post|Posts])
    ->  conjoined([Post|Posts], Body, Both),
        Posting = code(translated, (Head :- Both), Names, Stems, After)
    ;   Posting = Part
    ).

has_no_range('$argument'(_, _, Type, _, _)) :- memberchk(Type, [term, integer, float, number, atom, string]).

with_exit_checks(Modes, Part, Checked) :-
    (   Part = code(_, (Head :- Body), Names, Stems, After), checks(Modes, ==(out), Head, [Check|Checks])
    ->  conjoined([Check|Checks], true, Exit),
        Checked = code(translated, (Head :- Both), Names, Stems, After),
        followed_by(Body, Exit, Both)
    ;   Checked = Part
    ).

checks(Declared-Parameters, Test, Head, Checks) :-
    strip_module(Head, _, Plain),
    Plain =.. [_|Arguments],
    checks(Parameters, Arguments, 1, Declared, Test, Checks).

checks([], [], _, _, _, []).
checks([Mode-Type|Parameters], [Value|Arguments], Position, Declared, Test, Checks) :-
    ( Mode == inout -> Arguments = [_|Rest] ; Rest = Arguments ),
    ( call(Test, Mode) -> Checks = ['$argument'(Mode, Value, Type, Declared, Position)|More] ; Checks = More ),
    Next is Position + 1,
    checks(Parameters, Rest, Next, Declared, Test, More).

conjoined([], Last, Last).
conjoined([Goal|Goals], Last, (Goal, Rest)) :- conjoined(Goals, Last, Rest).

followed_by(Body, Last, Both) :-
    (   nonvar(Body), Body = (First, Rest) -> Both = (First, More), followed_by(Rest, Last, More)
    ;   Both = (Body, Last)
    ).

% The support predicates. One that the program may call gives way to a definition, and any other to a mention.

% Support has a Comments-Code for each clause, and Public the names that the program may call.
support(Libraries, Check, Taken, Support, Public) :-
    (   setof(Name, Imports^member(library(Name, Imports), Libraries), Names)
    ->  foldl(library_support(Libraries, Check, Taken), Names, Support-Public, Own-Words),
        support([], Check, Taken, Own, Words)
    ;   '$support'(Terms),
        maplist(plain_support, Terms, Support),
        Public = [new_array, array_size, array_list, array_get, array_set, for, while, :=]
    ).

plain_support(source(Clause, Names, Before), Before-code(plain, Rule, Names, [], '')) :-
    ( Clause = (_ :- _) -> Rule = Clause ; Rule = (Clause :- true) ).

library_support(Libraries, Check, Taken, Library, Support-Public, MoreSupport-MorePublic) :-
    '$library_source'(Library, Module, Terms),
    maplist(library_reading(Module), Terms, Readings),
    predicates(Readings, context([], Check), Taken, [], Parts),
    commented_codes(Parts, '', Support, Aliases),
    findall('\n'-code(plain, Alias, [], [], ''), alias(Libraries, Library, Module, Alias), Aliases, MoreSupport),
    findall(Name,
            (   '$documentation'(library(Library), Name/_, _, _, _)
            ;   alias(Libraries, Library, Module, (Head :- _)), functor(Head, Name, _)
            ),
            Public, MorePublic).

library_reading(Module, source(Term, Names, Before), Reading) :-
    reading(item(clause, Module, Term, Names, text(Before, '', '')), Reading).

commented_codes([], _, Rest, Rest).
commented_codes([Part|Parts], Before, Codes, Rest) :-
    (   Part = text(Text) -> commented_codes(Parts, Text, Codes, Rest)
    ;   Codes = [Before-Part|More], commented_codes(Parts, '', More, Rest)
    ).

% A clause for each predicate that is imported under another name.
alias(Libraries, Library, Module, (Head :- Goal)) :-
    member(library(Library, [Imports]), Libraries),
    ( Imports = except(List) -> true ; List = Imports ),
    member(Name/Declared as New, List),
    '$pair_form'(Module:Name/Declared, Arity),
    length(Arguments, Arity),
    Head =.. [New|Arguments], Goal =.. [Name|Arguments].

support_names(Support, Public, Taken, Defined, Renaming) :-
    findall(Name/Arity-New,
            (   member(_-code(_, Clause, _, _, _), Support),
                indicator(Clause, Name/Arity),
                (   memberchk(Name, Public) -> memberchk(Name/Arity, Defined) ; memberchk(Name, Taken) ),
                ( Name == (:=) -> Stem = assign ; Stem = Name ),
                '$unused_name'(Stem, [Name|Taken], New)
            ),
            Renaming).

renamed(Renaming, Goal, Renamed) :-
    Goal =.. [Name|Arguments],
    functor(Goal, _, Arity),
    ( memberchk(Name/Arity-New, Renaming) -> Renamed =.. [New|Arguments] ; Renamed = Goal ).

type_fact(item(declaration, Module, (:- type(Name = _)), _, _), declared_type(Name, Type)) :-
    '$named_type'(Module, Name, Type).

needed_support(Support, Public, Types, Renaming, Own, Needed) :-
    foldl(support_clauses(Types, Renaming), Support, Available, []),
    findall(Clause, member(code(_, Clause, _, _, _), Own), Clauses),
    functors(Clauses, Functors),
    % The program itself may hand a predicate to call/N with fewer arguments.
    findall(Name-Arity,
            (   member(Name/Arity-_, Available), memberchk(Name, Public), \+ memberchk(Name, [for, while, :=]),
                member(Name-Given, Functors), Given =< Arity
            ),
            Called, Functors),
    needs(Called, Available, [], Indicators),
    findall(Part, ( member(Indicator-Parts, Available), memberchk(Indicator, Indicators), member(Part, Parts) ), Needed).

support_clauses(Types, Renaming, Before-code(Kind, Clause, Names, Stems, After), Available, Rest) :-
    (   Clause = (declared_type(_, _) :- _), Types = [First|Others]
    ->  findall(source(Fact, [], ''), member(Fact, Others), Facts),
        maplist(plain_support, [source(First, [], Before)|Facts], Support),
        foldl(support_clauses([], Renaming), Support, Available, Rest)
    ;   rewrite(renamed(Renaming), Clause, Renamed),
        indicator(Renamed, Indicator),
        Available = [Indicator-[text(Before), code(Kind, Renamed, Names, Stems, After)]|Rest]
    ).

needs(Functors, Available, Known, Indicators) :-
    findall(Name/Arity-Clause,
            (   member(Name/Arity-[_, code(_, Clause, _, _, _)], Available),
                \+ memberchk(Name/Arity, Known),
                memberchk(Name-Arity, Functors)
            ),
            New),
    (   New == [] -> Indicators = Known
    ;   pairs_keys_values(New, Added, Clauses), append(Added, Known, All),
        functors(Clauses, More), needs(More, Available, All, Indicators)
    ).

% The support comes last, unless a directive could call it sooner.
with_support(Own, Needed, Whole) :-
    (   Needed == [] -> Whole = Own
    ;   Support = [text('\n% What the reading needs in place of built-in state.\n')|Needed],
        (   append(Start, [Before, Directive|End], Own), Directive = code(_, (:- Goal), _, _, _),
            \+ is_declarative(Goal)
        ->  append([Start, Support, [text('\n'), Before, Directive|End]], Whole)
        ;   append(Own, Support, Whole)
        )
    ).

% It calls nothing of the program while that is loaded, and what follows it is loaded as what came before.
is_declarative(Goal) :-
    '$effects'(user:Goal, Parts),
    \+ ( member(part(Effect, _, _), Parts), memberchk(Effect, [runs, condition, unit]) ).

% The directives that another Prolog needs in order to load the program without a word.
preamble(Parts, Defined, Preamble) :-
    findall(Clause, member(code(_, Clause, _, _, _), Parts), Clauses),
    functors(Clauses, Functors),
    convlist(indicator, Clauses, Indicators),
    clumped(Indicators, Runs),
    pairs_keys(Runs, Starts),
    msort(Starts, Sorted),
    clumped(Sorted, Counts),
    findall(code(plain, (:- Goal), [], [], ''),
            (   member(Goal, [op(450, xfx, ..), op(800, xfx, :=)]), arg(3, Goal, Name), memberchk(Name-_, Functors)
            ;   member(Name/Arity, Defined), is_protected(Name/Arity), functor(Head, Name, Arity),
                Goal = catch(redefine_system_predicate(Head), _, true)
            ;   member(Indicator-Count, Counts), Count > 1, Goal = discontiguous(Indicator),
                \+ ( member(Clause, Clauses), declared(Clause, discontiguous, Indicator) )
            ),
            Preamble).

% What SWI-Prolog protects beyond the standard's own predicates.
is_protected(Indicator) :-
    (   memberchk(Indicator, [length/2, numbervars/3, phrase/2, phrase/3, predicate_property/2, with_mutex/2]) -> true
    ;   Indicator = Name/_, member(Prefix, [thread_, mutex_, message_queue_]), atom_concat(Prefix, _, Name) -> true
    ).

with_preamble(Parts, Preamble, Program) :-
    (   Preamble == [] -> Program = Parts
    ;   Parts = [Before, Header|Rest], Header = code(_, (:- module(_, _)), _, _, _)
    ->  append([Before, Header|Preamble], Rest, Program)
    ;   Parts = [text(Script)|Rest], sub_atom(Script, 0, _, _, '#!') -> append([text(Script)|Preamble], Rest, Program)
    ;   append(Preamble, [text('\n')|Parts], Program)
    ).

print_part(text(Text)) :- write(Text).
print_part(code(Kind, Clause0, Source, Stems, After)) :-
    '$name_variables'(Kind, Clause0, Source, Stems, Clause, Names),
    '$print_clause'(Clause, wide, [variable_names(Names)]),
    write(After),
    nl,
    ( Clause = (:- Goal) -> obey_operators(Goal) ; true ).

obey_operators(Goal) :-
    (   var(Goal) -> true
    ;   Goal = (First, Second) -> obey_operators(First), obey_operators(Second)
    ;   Goal = op(_, _, _), ground(Goal) -> call(Goal)
    ;   Goal = module(_, Exports) -> maplist(obey_operators, Exports)
    ;   true
    ).
