% Loading a file for the sake of its expansion. Of its directives, only those that say how to read it are obeyed.
:- module(outline, ['$outline'/2, '$is_declarative'/1]).

% '$outline'(+File, -Items): Items are those of File and of the files that it loads; it fails if they have errors.
% The operators are left as they were.
'$outline'(File, Items) :-
    operators(Before),
    '$begin_outline'(File, true),
    items(Items, []),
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
    (   nonvar(Goal), loads(Goal, What, Again), ( is_list(What) -> Files = What ; Files = [What] ), maplist(atom, Files)
    ->  Items = [item(declaration, (:- Goal), Names, Text)|Inner],
        foldl(inline(Again), Files, Inner, Rest)
    ;   Goal == use_module(library(arrays))
    ->  Items = [item(declaration, (:- Goal), Names, Text)|Rest]
    ;   obey(Goal),
        '$expansion'((:- Goal), Reading, Versions),
        Items = [item(directive(Reading, Versions), (:- Goal), Names, Text)|Rest]
    ).

loads(consult(Files), Files, true).
loads([File|Files], [File|Files], true).
loads(ensure_loaded(Files), Files, false).

inline(Again, File, Items, Rest) :- ( '$begin_outline'(File, Again) -> items(Items, Rest) ; Items = Rest ).

obey(Goal) :-
    (   var(Goal) -> true
    ;   Goal = (First, Second) -> obey(First), obey(Second)
    ;   ground(Goal), steers_reading(Goal) -> ignore(user:Goal)
    ;   true
    ).

steers_reading(op(_, _, _)).
steers_reading(set_prolog_flag(double_quotes, _)).
steers_reading(use_module(library(_))).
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
