% The items of a file and of the plain files that it loads, in the order that its expansion has them.
%
% An item is text(Comments) or item(Form, Module, Term, Names, text(Before, Own, After)). One of the form `declaration`
% becomes a comment. A directive is translated where it stands, and has the form directive(Reading, Versions).
% library(Name, Imports) stands for a library that is written with state, and so has a reading of its own.
:- module(outline, ['$outline_item'/3, '$outline'/1]).
:- dynamic noted/2.

% '$outline_item'(+Depth, +Place, +Item): The loader has come to an item, with Depth files open.
'$outline_item'(Depth, Place, Item) :-
    (   Item = item(directive, _, _, _, _) -> Deeper is Depth + 1, directive(Item, Deeper, Items)
    ;   Item = item(condition, Module, Term, Names, Text)
    ->  arg(1, Term, Goal), Items = [item(directive((:- Goal), []), Module, (:- Goal), Names, Text)]
    ;   Item = item(Form, _, Term, _, _), ( Form == clause ; Term = (:- const(_)) ) -> Items = [stored(Place, Item)]
    ;   Items = [Item]
    ),
    forall(member(One, Items), assertz(noted(Depth, One))).

% '$outline'(-Items): Items are those of the file that has been loaded.
'$outline'(Items) :-
    taken(1, Found),
    '$stored_places'(Places), msort(Places, Sorted), clumped(Sorted, Counts), list_to_assoc(Counts, Stored),
    foldl(unless_replaced, Found, Left, Stored, _),
    with_last_resorts(Left, Items).

% A clause is printed as often as the program has it: once if its file is consulted twice, and never if another
% file has replaced it.
unless_replaced(Found, Item, Stored0, Stored) :-
    (   Found \= stored(_, _) -> Item = Found, Stored = Stored0
    ;   Found = stored(Place, Item), get_assoc(Place, Stored0, Count), Count > 0
    ->  Fewer is Count - 1, put_assoc(Place, Stored0, Fewer, Stored)
    ;   Item = text(''), Stored = Stored0
    ).

taken(Depth, Items) :- findall(Item, retract(noted(Depth, Item)), Items).

% A directive that only declares and loads is taken apart, if a file is printed in its place.
directive(item(_, Module, Term, Names, Text), Deeper, Items) :-
    arg(1, Term, Goal),
    '$effects'(Module:Goal, Parts),
    (   ground(Goal), forall(member(Part, Parts), Part = part(_, true, Module:_))
    ->  findall(Step, ( member(Part, Parts), step(Part, Step) ), Steps),
        maplist(outcome(Deeper), Steps, Outcomes)
    ;   '$obey'(Module:Goal), taken(Deeper, _), Outcomes = []
    ),
    (   memberchk(replaced(_), Outcomes)
    ->  maplist(outcome_items, Outcomes, Lists),
        append([[item(declaration, Module, (:- Goal), Names, Text)]|Lists], Items)
    ;   kept(Module:Goal, Names, Text, Item), Items = [Item]
    ).

% Each step loads one file at most.
step(part(Effect, _, Module:Goal), Effect-(Module:Step)) :-
    (   Effect == loads, is_list(Goal) -> member(File, Goal), Step = consult(File)
    ;   Effect == loads, Goal =.. [Name, Files|Rest], is_list(Files) -> member(File, Files), Step =.. [Name, File|Rest]
    ;   Step = Goal
    ).

% A module stays a file of its own, and is loaded for the sake of its declarations. The reading is printed in UTF-8,
% and has its own arrays.
outcome(Deeper, Effect-(Module:Goal), Outcome) :-
    '$obey'(Module:Goal),
    taken(Deeper, Inner),
    (   ( Effect == encoding ; Effect == loads, Goal =.. [_, library(arrays)] ) -> Outcome = replaced([])
    ;   Effect == loads, Goal =.. [_, library(containers)|Imports] -> Outcome = replaced([library(containers, Imports)])
    ;   Effect == loads, arg(1, Goal, File), File \== user, is_path(File), \+ '$module_of'(File, _)
    ->  findall(Item, ( Goal \= include(_), restoring(Module, Inner, Item) ), Restoring),
        append(Inner, Restoring, Items),
        Outcome = replaced(Items)
    ;   Outcome = kept(Module:Goal)
    ).

is_path(File) :- ( File = _/Name -> atom(Name) ; atom(File) -> true ; string(File) ).

% What quotes mean changes back at the end of a file.
restoring(Module, Items, Item) :-
    member(Flag, [double_quotes, back_quotes]),
    once(( member(item(directive(_, _), _, (:- Goal), _, _), Items), '$effects'(Module:Goal, Parts),
           memberchk(part(syntax, _, _:set_prolog_flag(Flag, _)), Parts) )),
    current_prolog_flag(Flag, Value),
    kept(Module:set_prolog_flag(Flag, Value), [], text('', '', ''), Item).

outcome_items(replaced(Items), Items).
outcome_items(kept(Goal), [Item]) :- kept(Goal, [], text('', '', ''), Item).

kept(Module:Goal, Names, Text, item(directive(Reading, Versions), Module, (:- Goal), Names, Text)) :-
    '$expansion'(Module, (:- Goal), Reading, Versions).

% Adds the clause that raises the error after the last `=>` rule of each predicate.
with_last_resorts([], []).
with_last_resorts([Item|Items], [Item|All]) :-
    (   matching_head(Item, Module, Head), \+ ( member(Later, Items), matching_head(Later, Module, Head) )
    ->  Clause = (Head :- throw(error(existence_error(matching_rule, Head), _))),
        All = [item(clause, Module, Clause, [], text('', '', ''))|Rest]
    ;   All = Rest
    ),
    with_last_resorts(Items, Rest).

matching_head(item(clause, Module, (Left => _), _, _), Module, General) :-
    ( Left = (Head, _) -> true ; Head = Left ),
    functor(Head, Name, Arity),
    functor(General, Name, Arity).
