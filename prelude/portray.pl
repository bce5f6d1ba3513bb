% The program's own way to write terms.
:- module(portray, ['$portray'/2]).

% Shown is Term with '$portrayed'(Text) for each part that portray/1 writes.
'$portray'(Term, Shown) :- ( acyclic_term(Term) -> portrayed(Term, Shown) ; Shown = Term ).

portrayed(Term, Shown) :-
    (   var(Term)
    ->  Shown = Term
    ;   findall(Text, with_output_to(string(Text), user:portray(Term)), [Text])
    ->  Shown = '$portrayed'(Text)
    ;   Term = [_|_]
    ->  portrayed_items(Term, Shown)
    ;   compound(Term), Term \= '$VAR'(_)
    ->  Term =.. [Name|Arguments],
        maplist(portrayed, Arguments, Parts),
        Shown =.. [Name|Parts]
    ;   Shown = Term
    ).

portrayed_items(List, Shown) :-
    (   List == []
    ->  Shown = []
    ;   nonvar(List), List = [Item|Items]
    ->  Shown = [Part|Parts], portrayed(Item, Part), portrayed_items(Items, Parts)
    ;   portrayed(List, Shown)
    ).
