% Loading a file for the sake of its expansion. Of its directives, only those that say how to read it are obeyed.
:- module(outline, ['$outline'/2, '$is_declarative'/1]).

% '$outline'(+File, -Items): Items are those of File and of the files that it loads; it fails if they have errors.
% The syntax is left as it was.
'$outline'(File, Items) :-
    operators(Before),
    '$begin_outline'(File, true),
    items(Found, []),
    with_last_resorts(Found, Items),
    operators(After),
    forall(( member(op(P, Type, Name), After), \+ memberchk(op(P, Type, Name), Before) ), op(0, Type, Name)),
    forall(( member(Op, Before), \+ memberchk(Op, After) ), Op),
    \+ memberchk(error, Items).

operators(All) :- findall(op(Priority, Type, Name), current_op(Priority, Type, Name), All).

items(Items, Rest) :-
    '$next_item'(Item, IsFaulty),
    ( IsFaulty == true -> Items = [error|Own] ; Items = Own ),
    (   Item = end(Comments) -> Own = [text(Comments)|Rest]
    ;   Item = item(directive, Directive, Names, Text)
    ->  arg(1, Directive, Goal),
        catch(directive(Goal, Names, Text, Own, More), Ball, ( '$load_raised'(Ball), Own = [error|More] )),
        items(More, Rest)
    ;   Own = [Item|More], items(More, Rest)
    ).

% A directive is translated where it stands, under the declarations that came before it.
directive(Goal, Names, Text, Items, Rest) :-
    (   nonvar(Goal), loads(Goal, What, Again), ( is_list(What) -> Files = What ; Files = [What] ), maplist(is_path, Files)
    ->  maplist(file_items(Again), Files, Parts),
        (   member(File, Files), '$module_of'(File, _)
        ->  % A module stays a file of its own. It is read for the sake of its declarations.
            append(Parts, Inner), include(==(error), Inner, Errors), append(Errors, More, Items),
            obey(Goal), kept(Goal, Names, Text, More, Rest)
        ;   append(Parts, Inner), append([item(declaration, (:- Goal), Names, Text)|Inner], Rest, Items)
        )
    ;   Goal == use_module(library(arrays))
    ->  Items = [item(declaration, (:- Goal), Names, Text)|Rest]
    ;   subsumes_term(encoding(_), Goal)
    ->  % The reading is printed in UTF-8.
        call(Goal), Items = [item(declaration, (:- Goal), Names, Text)|Rest]
    ;   obey(Goal), kept(Goal, Names, Text, Items, Rest)
    ).

kept(Goal, Names, Text, [item(directive(Reading, Versions), (:- Goal), Names, Text)|Rest], Rest) :-
    '$expansion'((:- Goal), Reading, Versions).

is_path(File) :- ( atom(File) -> true ; string(File) ).

loads(consult(Files), Files, true).
loads([File|Files], [File|Files], true).
loads(include(File), File, include).
loads(ensure_loaded(Files), Files, false).
loads(use_module(Files), Files, false).
loads(use_module(File, _), File, false).
loads(reexport(Files), Files, false).

file_items(Again, File, Items) :- atom_string(Name, File), ( '$begin_outline'(Name, Again) -> items(Items, []) ; Items = [] ).

% Adds the clause that raises the error after the last `=>` rule of each predicate.
with_last_resorts([], []).
with_last_resorts([Item|Items], [Item|All]) :-
    (   matching_head(Item, Head), \+ ( member(Later, Items), matching_head(Later, Head) )
    ->  Clause = (Head :- throw(error(existence_error(matching_rule, Head), _))),
        All = [item(clause, Clause, [], text('', '', ''))|Rest]
    ;   All = Rest
    ),
    with_last_resorts(Items, Rest).

matching_head(item(clause, (Left => _), _, _), General) :-
    ( Left = (Head, _) -> true ; Head = Left ),
    functor(Head, Name, Arity),
    functor(General, Name, Arity).

obey(Goal) :-
    (   var(Goal) -> true
    ;   Goal = (First, Second) -> obey(First), obey(Second)
    ;   ground(Goal), steers_reading(Goal) -> ignore(user:Goal)
    ;   true
    ).

steers_reading(op(_, _, _)).
steers_reading(set_prolog_flag(double_quotes, _)).
steers_reading(use_module(_)).
steers_reading(use_module(_, _)).
steers_reading(dynamic(_)).
steers_reading(discontiguous(_)).
steers_reading(multifile(_)).
steers_reading(meta_predicate(_)).

% '$is_declarative'(+Goal): As a directive, Goal calls nothing of the program while that is loaded.
'$is_declarative'(Goal) :-
    nonvar(Goal),
    (   Goal = (First, Second) -> '$is_declarative'(First), '$is_declarative'(Second)
    ;   functor(Goal, Name, _), memberchk(Name, [initialization, set_prolog_flag, table, module]) -> true
    ;   \+ \+ steers_reading(Goal)
    ).
