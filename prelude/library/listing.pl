% Printing clauses and predicates.
:- module(listing, [
    listing/0, listing/1, listing/2, portray_clause/1, portray_clause/2, portray_clause/3, vm_list/1, '$lift_loops'/7,
    '$unused_name'/3
]).
:- meta_predicate listing(:), listing(:, +), vm_list(:).

%! listing: Prints every predicate of the module user.
listing :-
    findall(Indicator, own_predicate(user, Indicator), Indicators),
    sort(Indicators, Sorted),
    forall(member(Indicator, Sorted), list_predicate(source, user, Indicator)).

%! listing(:What): Prints the predicates that Name, Name/Arity or a list of those means, in plain Prolog.
listing(What) :- for_each_meant(What, listing/1, list_predicate(source)).

%! listing(:What, +Options): The same. With `variable_names(generated)`, variables get letters and not their names in the file.
listing(What, Options) :-
    '$option'(variable_names(Naming), oneof([source, generated]), Options, source),
    for_each_meant(What, listing/2, list_predicate(Naming)).

%! vm_list(:What): Prints the instructions that the predicates compile to. What is as for listing/1.
vm_list(What) :- for_each_meant(What, vm_list/1, list_instructions).

list_instructions(Module, Name/Arity) :-
    functor(Head, Name, Arity),
    '$instructions'(Module:Head, Text),
    ( Module == user -> Shown = Name/Arity ; Shown = Module:Name/Arity ),
    format("% ~q~n~s~n", [Shown, Text]).

for_each_meant(Qualified, Caller, Print) :-
    strip_module(Qualified, Module, What),
    (   var(What) -> instantiation_error(What)
    ;   is_list(What) -> forall(member(One, What), for_each_meant(Module:One, Caller, Print))
    ;   setof(Indicator, meant(What, Module, Indicator), Indicators)
    ->  forall(member(Indicator, Indicators), call(Print, Module, Indicator))
    ;   throw(error(existence_error(procedure, What), context(Caller, _)))
    ).

meant(What, Module, Name/Arity) :-
    (   atom(What) -> Name = What
    ;   What = Name/Written, \+ ground(What) -> Arity = Written
    ;   '$pair_form'(Module:What, Arity), arg(1, What, Name)
    ),
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, built_in).

own_predicate(Module, Name/Arity) :-
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    \+ predicate_property(Module:Head, imported_from(_)).

list_predicate(Naming, Module, Name/Arity) :-
    functor(Head, Name, Arity),
    ( declared_modes(Module:Name/Arity, Modes) -> format("% :- mode ~W.~n", [Modes, [quoted(true), spacing(next_argument)]]) ; true ),
    findall(Declaration, declaration(Module:Head, Name/Arity, Declaration), Declarations),
    term_variables(Declarations, Blanks), maplist(=('$VAR'('_')), Blanks),
    forall(member(Kind-What, Declarations), format(":- ~w ~q.~n", [Kind, What])),
    ( Declarations == [] -> true ; nl ),
    findall(Reference-(Head :- Body), clause(Module:Head, Body, Reference), Clauses),
    findall(Taken, current_predicate(Module:Taken/_), Names),
    foldl(list_clause(Naming, Name), Clauses, Names-Loops, _-[]),
    nl,
    forall(member(Loop, Loops), ( portray_clause(Loop), nl )).

% A comment, since the clauses below it are those of the pair form.
declared_modes(Indicator, Modes) :-
    '$modes'(Indicator, Name/_, Parameters),
    maplist(written_mode, Parameters, Arguments),
    Modes =.. [Name|Arguments].

written_mode(Mode-Type, Written) :- ( Type == term -> Written = Mode ; Written =.. [Mode, Type] ).

declaration(Head, Indicator, Kind-Indicator) :- member(Kind, [(dynamic), (multifile)]), predicate_property(Head, Kind).
declaration(Head, _, (meta_predicate)-Arguments) :- predicate_property(Head, meta_predicate(Arguments)).
declaration(Head, Name/Arity, (table)-What) :-
    '$table_modes'(Head, Modes),
    ( maplist(var, Modes) -> What = Name/Arity ; What =.. [Name|Modes] ).

list_clause(source, _, Reference-Clause, State, State) :-
    source_names(Reference, Clause, Names),
    !,
    print_with_names(Clause, Names, []).
list_clause(_, Name, _-(Head :- Body), Taken0-Loops0, Taken-Loops) :-
    (   acyclic_term(Body)
    ->  '$lift_loops'(Body, Name, Lifted, Taken0, Taken, Loops0, Loops)
    ;   Lifted-Taken-Loops = Body-Taken0-Loops0
    ),
    portray_clause((Head :- Lifted)).

% The names that the variables have in the clause's file, if that can be read and still has the same clause.
source_names(Reference, Clause, Names) :-
    \+ ground(Clause),
    catch('$clause_source'(Reference, Term, Named), error(permission_error(_, _, _), _), fail),
    ( subsumes_term((_ :- _), Term) -> Source = Term ; Source = (Term :- true) ),
    Source =@= Clause,
    Source = Clause,
    term_singletons(Clause, Singletons),
    maplist(blank, Singletons, Blanks),
    append(Named, Blanks, Names).

%! portray_clause(@Clause): Prints Clause in the usual layout, with letters for its variables.
portray_clause(Clause) :- print_lettered(Clause, []).

print_lettered(Clause, Options) :-
    select_option(variable_names(Given), Options, Others, []),
    term_variables(Clause, Variables),
    ( acyclic_term(Clause) -> term_singletons(Clause, Singletons) ; Singletons = [] ),
    term_variables(Given, Named),
    term_variables(Named-Singletons, Unlettered),
    term_variables(Unlettered-Variables, Ordered),
    append(Unlettered, Repeated, Ordered),
    foldl(lettered(Given), Repeated, Letters, 0, _),
    maplist(blank, Singletons, Blanks),
    append([Given, Letters, Blanks], Names),
    print_with_names(Clause, Names, Others).

print_with_names(Clause, Names, Options) :- '$print_clause'(Clause, narrow, [variable_names(Names), numbervars(true)|Options]), nl.

%! portray_clause(+Stream, @Clause): Prints Clause on Stream.
portray_clause(Stream, Clause) :- portray_clause(Stream, Clause, []).

%! portray_clause(+Stream, @Clause, +Options): The same, with the options of write_term/2, such as `variable_names(Names)`.
portray_clause(Stream, Clause, Options) :-
    '$option_list'(Options, List),
    '$prepare_for'(Stream, string(Text), print_lettered(Clause, List)),
    write(Stream, Text).

lettered(Given, Variable, Binding, Number, Next) :-
    format(atom(Name), '~w', ['$VAR'(Number)]),
    After is Number + 1,
    ( memberchk(Name = _, Given) -> lettered(Given, Variable, Binding, After, Next) ; Binding = (Name = Variable), Next = After ).

blank(Variable, '_' = Variable).

% '$lift_loops'(+Body, +Owner, -Lifted, +Taken0, -Taken, -Loops, ?Rest): Each loop in Body becomes a call of a
% predicate that is named after Owner, and whose clause is among Loops. Taken are the names that are in use.
'$lift_loops'(Body, Owner, Lifted, Taken0, Taken, Loops, Rest) :-
    atom_concat(Owner, '_loop', Stem),
    lift(Stem, '$again', Body, Lifted, Taken0-Loops, Taken-Rest).

lift(Stem, Enclosing, Term, Lifted, State0, State) :-
    (   \+ compound(Term)
    ->  ( Term == '$again' -> Lifted = Enclosing ; Lifted = Term ), State = State0
    ;   Term = '$loop'(Head, Body, Start)
    ->  State0 = Taken-[(Own :- Passes)|Loops],
        '$unused_name'(Stem, Taken, Name),
        foldl(lift(Stem, Name), [Head, Body, Start], [Own, Passes, Lifted], [Name|Taken]-Loops, State)
    ;   Term =.. [Name|Arguments],
        foldl(lift(Stem, Enclosing), Arguments, Parts, State0, State),
        ( Name == '$again' -> Lifted =.. [Enclosing|Parts] ; Lifted =.. [Name|Parts] )
    ).

% '$unused_name'(+Stem, +Taken, -Name): Name is Stem, with a number after it if that is among Taken.
'$unused_name'(Stem, Taken, Name) :-
    ( Name = Stem ; between(2, inf, Number), atomic_list_concat([Stem, '_', Number], Name) ),
    \+ memberchk(Name, Taken),
    !.
