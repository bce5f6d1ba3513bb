% Names for the variables of a clause in an expansion.
:- module(naming, ['$name_variables'/6]).

% '$name_variables'(+Kind, +Clause0, +Source, +Stems, -Clause, -Names): Clause is Clause0 with no singleton in any
% branch. Source has the names that were written, and Stems a Variable-Stem for each variable that was added or has
% versions. Kind is plain for a clause that was not translated, loop for a lifted loop, and else translated.
'$name_variables'(Kind, Clause0, Source, Stems, Clause, Names) :-
    tidy(Kind, Clause0, Tidy),
    ( Kind == translated, Tidy = (Fact :- Moves), passes_on(Moves) -> Clause = (Fact :- true) ; Clause = Tidy ),
    term_singletons(Clause, Singletons),
    ( Clause = (Head :- Body) -> true ; Clause = (:- Body), Head = [] ),
    term_variables(Singletons-Body-Head, Ordered),
    append(Singletons, Repeated, Ordered),
    maplist(singleton_name(Source), Singletons, Blanks),
    partition(keeps_name(Source, Stems), Repeated, Kept, Others),
    maplist(written_name(Source), Kept, Written),
    map_list_to_pairs(stem(Source, Stems), Others, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Families),
    term_variables(Head, InHead),
    foldl(name_family(Kind, Source, InHead), Families, Written, Named),
    append(Named, Blanks, Names).

% A body that only passes values on says no more than a head can.
passes_on(Body) :-
    nonvar(Body),
    (   Body = (First, Rest) -> passes_on(First), passes_on(Rest)
    ;   Body = (New = Old), var(New), var(Old), New = Old
    ).

singleton_name(Source, Variable, Name = Variable) :-
    ( written_name(Source, Variable, Name = _), sub_atom(Name, 0, 1, _, '_') -> true ; Name = '_' ).

written_name(Source, Variable, Name = Variable) :- member(Name = Known, Source), Known == Variable, !.

keeps_name(Source, Stems, Variable) :-
    written_name(Source, Variable, Name = _),
    \+ sub_atom(Name, 0, 1, _, '_'),
    \+ ( member(Known-own(_), Stems), Known == Variable ).

stem(Source, Stems, Variable, Stem) :-
    (   member(Known-own(Name), Stems), Known == Variable -> unmarked(Name, Own), Stem = own(Own)
    ;   written_name(Source, Variable, Name = _) -> unmarked(Name, Own), Stem = role(Own)
    ;   member(Known-Stem, Stems), Known == Variable -> true
    ;   Stem = role('Value')
    ).

% An underscore would say that a variable occurs only once.
unmarked(Name, Unmarked) :-
    (   atom_concat('_', Rest, Name) -> unmarked(Rest, Unmarked)
    ;   Name @>= 'A', Name @< '[' -> Unmarked = Name
    ;   atom_concat('V', Name, Unmarked)
    ).

name_family(Kind, Source, InHead, Stem-Members, Names0, Names) :-
    arg(1, Stem, Name),
    include(among(Members), InHead, Given),
    (   Members = [_], \+ memberchk(Name = _, Names0) -> Ordered = Members, First = bare
    ;   Stem = role(_) -> Ordered = Members, First = 1
    ;   Kind == loop, Given = [_] -> term_variables(Given-Members, Ordered), First = bare
    ;   ( Given = [Start, _|_] ; member(Start, Members), written_name(Source, Start, _) )
    ->  term_variables(Start-Members, Ordered), First = 0
    ;   Ordered = Members, First = 1
    ),
    foldl(name_member(Name), Ordered, First-Names0, _-Names).

name_member(Stem, Variable, Number-Names, Next-[Name = Variable|Names]) :-
    (   Number == bare -> Wanted = Stem, Next = 1
    ;   ( sub_atom(Stem, _, 1, 0, Last), Last @=< '9' -> Gap = '_' ; Gap = '' ),
        atomic_list_concat([Stem, Gap, Number], Wanted),
        Next is Number + 1
    ),
    findall(Taken, member(Taken = _, Names), All),
    '$unused_name'(Wanted, All, Name).

among(Variables, Variable) :- member(Known, Variables), Known == Variable, !.

tidy(Kind, Clause0, Clause) :-
    term_singletons(Clause0, Singletons),
    (   Clause0 = (Head :- Body0) -> Clause1 = (Head :- Body) ; Clause0 = (:- Body0), Clause1 = (:- Body), Head = [] ),
    separate(Body0, Kind-Singletons, Head, [], Body),
    ( Body == Body0 -> Clause = Clause1 ; tidy(Kind, Clause1, Clause) ).

% A variable that meets no other occurrence on any way through the body is replaced by a new one. Before and After
% hold the variables that can be met on either side. Passing on a value that nothing reads is left out.
separate(Goal, Context, Before, After, Separate) :-
    Context = Kind-Singletons,
    (   var(Goal) -> Separate = Goal
    ;   Goal = (A ; B)
    ->  separate(A, Context, Before, After, A1), separate(B, Context, Before, After, B1), Separate = (A1 ; B1)
    ;   '$is_control'(Goal), Goal =.. [Name, A, B]
    ->  separate(A, Context, Before, B-After, A1),
        separate(B, Context, A1-Before, After, B1),
        (   Name == ',', Kind \== plain, ( A1 == true, Left = B1 ; B1 == true, Left = A1 ), \+ is_condition(Left)
        ->  Separate = Left
        ;   Separate =.. [Name, A1, B1]
        )
    ;   Goal = (\+ A) -> separate(A, Context, Before, [], A1), Separate = (\+ A1)
    ;   Kind \== plain, Goal = (Unread = _), among(Singletons, Unread) -> Separate = true
    ;   term_singletons(Goal, Once),
        without(Once, Singletons-Before-After, Lone),
        without(Goal, Lone, Kept),
        ( Lone == [] -> Separate = Goal ; copy_term_nat(Kept-Goal, Kept-Separate) )
    ).

% Alone in a branch, this would become an if-then-else.
is_condition(Goal) :- ( var(Goal) ; '$role'(system, Goal, if) ).

% Variables are those of Term that are not in Other.
without(Term, Other, Variables) :-
    term_variables(Other, Known), term_variables(Known-Term, All), append(Known, Variables, All).
