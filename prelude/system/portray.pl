% The program's own way to write terms.
:- module(portray, ['$portray'/5]).

% Shown is Term with '$portrayed'(Text) for each part that the hook writes: a goal that takes the part and the
% options, or [] for portray/1. Of a cyclic term it sees only the whole.
'$portray'(Stream, Goal, Options, Term, Shown) :-
    ( Goal == [] -> Hook = Stream-(user:portray) ; Hook = Stream-with_options(Goal, Options) ),
    (   acyclic_term(Term) -> portrayed(Hook, Term, Shown)
    ;   written(Hook, Term, Own) -> Shown = Own
    ;   Shown = Term
    ).

with_options(Goal, Options, Term) :- call(Goal, Term, Options).

written(Stream-Goal, Term, '$portrayed'(Text)) :- findall(Text, '$prepare_for'(Stream, string(Text), call(Goal, Term)), [Text]).

portrayed(Hook, Term, Shown) :-
    (   var(Term)
    ->  Shown = Term
    ;   written(Hook, Term, Own)
    ->  Shown = Own
    ;   Term = [_|_]
    ->  portrayed_items(Hook, Term, Shown)
    ;   compound(Term), Term \= '$VAR'(_)
    ->  Term =.. [Name|Arguments],
        maplist(portrayed(Hook), Arguments, Parts),
        Shown =.. [Name|Parts]
    ;   Shown = Term
    ).

portrayed_items(Hook, List, Shown) :-
    (   List == []
    ->  Shown = []
    ;   nonvar(List), List = [Item|Items]
    ->  Shown = [Part|Parts], portrayed(Hook, Item, Part), portrayed_items(Hook, Items, Parts)
    ;   portrayed(Hook, List, Shown)
    ).
