% The program's own way to write terms.
:- module(portray, [portray_text/1, '$portray'/5]).

%! portray_text(+IsOn): While it is `true`, print/1 shows a list of three or more codes of ASCII as text in back quotes.
portray_text(IsOn) :- must_be(boolean, IsOn), set_prolog_flag(portray_text, IsOn).

% Shown is Term with '$portrayed'(Text) for each part that the hook writes: a goal that takes the part and the
% options, or [] for portray/1. Of a cyclic term it sees only the whole.
'$portray'(Stream, Goal, Options, Term, Shown) :-
    ( Goal == [] -> Hook = Stream-usual_hook ; Hook = Stream-with_options(Goal, Options) ),
    (   acyclic_term(Term) -> portrayed(Hook, Term, Shown)
    ;   written(Hook, Term, Own) -> Shown = Own
    ;   Shown = Term
    ).

usual_hook(Term) :- '$definers'(user, portray/1, [_|_]), user:portray(Term), !.
usual_hook(Codes) :-
    current_prolog_flag(portray_text, true),
    '$list_shape'(Codes, Length, Tail), Length >= 3, ( Tail == [] ; var(Tail) ),
    length(Front, Length), append(Front, Rest, Codes), maplist(is_plain_code, Front),
    put_char('`'), maplist(put_escaped, Front), ( Rest == [] -> true ; format('|~p', [Rest]) ), put_char('`').

is_plain_code(Code) :- integer(Code), ( between(32, 126, Code) -> true ; memberchk(Code, `\t\n\r`) ).

put_escaped(Code) :-
    ( memberchk(Code-Letter, [0'\t-t, 0'\n-n, 0'\r-r, 0'\\-(\), 0'`-'`']) -> format('\\~w', [Letter]) ; put_code(Code) ).

with_options(Goal, Options, Term) :- call(Goal, Term, Options).

written(Stream-Goal, Term, '$portrayed'(Text)) :- findall(Text, '$prepare_for'(Stream, string(Text), call(Goal, Term)), [Text]).

portrayed(Hook, Term, Shown) :-
    (   var(Term)
    ->  Shown = Term
    ;   written(Hook, Term, Own)
    ->  Shown = Own
    ;   Term = [_|_]
    ->  portrayed_items(Hook, Term, Shown)
    ;   is_dict(Term)
    ->  dict_pairs(Term, Tag, Pairs), pairs_keys_values(Pairs, Keys, Values),
        maplist(portrayed(Hook), Values, Parts),
        pairs_keys_values(Entries, Keys, Parts), dict_create(Shown, Tag, Entries)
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
