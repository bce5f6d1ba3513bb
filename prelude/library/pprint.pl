% Printing a large term on several lines.
:- module(pprint, [print_term/2]).

%! print_term(@Term, +Options): Prints Term with its parts lined up. The options are `output(Stream)`, `right_margin(Column)`, `tab_width(Columns)`, `write_options(List)`, `fullstop(true)` and `nl(true)`.
print_term(Term, Options) :-
    current_output(Current),
    option(output(Out), Options, Current),
    '$option'(right_margin(Margin), nonneg, Options, 72),
    '$option'(tab_width(Tab), nonneg, Options, 8),
    '$option'(write_options(Writing), list, Options, [portray(true), quoted(true)]),
    '$option'(fullstop(Stops), boolean, Options, false),
    '$option'(nl(Breaks), boolean, Options, false),
    Page = page(Out, Margin, Tab, [numbervars(true)|Writing]),
    copy_term_nat(Term, Copy),
    ( acyclic_term(Copy) -> numbervars(Copy, 0, _, [singletons(true)]), lay_out(Copy, 1200, Page) ; flat(Copy, 1200, Page) ),
    ( Stops == true -> write(Out, '.') ; true ),
    ( Breaks == true -> nl(Out) ; true ).

lay_out(Term, Priority, Page) :-
    Page = page(Out, _, _, _),
    line_position(Out, Column),
    (   ( \+ compound(Term) ; Term = '$VAR'(_) ; fits(Term, Priority, Column, Page) ) -> flat(Term, Priority, Page)
    ;   spread(Term, Priority, Column, Page)
    ).

% A term with more parts than there is room for is not written out to be measured.
fits(Term, Priority, Column, page(_, Margin, _, Writing)) :-
    Room is Margin - Column,
    \+ call_nth(sub_term(_, Term), 200),
    write_length(Term, Length, [priority(Priority)|Writing]),
    Length < Room.

flat(Term, Priority, page(Out, _, _, Writing)) :- write_term(Out, Term, [priority(Priority)|Writing]).

spread([First|Rest], _, Column, Page) :- !, put('[ ', Page), lay_out(First, 999, Page), elements(Rest, Column, Page).
spread(Dict, _, _, Page) :-
    is_dict(Dict), dict_pairs(Dict, Tag, Pairs), Pairs \== [],
    !,
    flat(Tag, 0, Page), column(Page, Column),
    put('{ ', Page), lined_up(Pairs, entry, Page), new_line(Column, Page), put('}', Page).
spread({Inner}, _, _, Page) :- !, put('{', Page), lay_out(Inner, 1200, Page), put('}', Page).
spread(Term, Priority, _, Page) :-
    Term =.. [Name, Left, Right], current_op(Own, Type, Name), sides(Type, Own, LeftPriority, RightPriority),
    !,
    ( Own > Priority -> put('(', Page) ; true ),
    (   Name == ',' -> comma_list(Term, Parts), lined_up(Parts, argument, Page)
    ;   lay_out(Left, LeftPriority, Page), put(' ', Page), flat(Name, 1200, Page), put(' ', Page), lay_out(Right, RightPriority, Page)
    ),
    ( Own > Priority -> put(')', Page) ; true ).
spread(Term, Priority, _, Page) :-
    (   is_dict(Term) -> flat(Term, Priority, Page)
    ;   Term =.. [Name|Arguments], flat(Name, 1200, Page), put('(', Page), lined_up(Arguments, argument, Page), put(')', Page)
    ).

sides(xfx, Priority, Side, Side) :- Side is Priority - 1.
sides(xfy, Priority, Left, Priority) :- Left is Priority - 1.
sides(yfx, Priority, Priority, Right) :- Right is Priority - 1.

elements(List, Column, Page) :-
    (   List = [Element|Rest]
    ->  Inner is Column + 2, put(',', Page), new_line(Inner, Page), lay_out(Element, 999, Page), elements(Rest, Column, Page)
    ;   ( List == [] -> true ; new_line(Column, Page), put('| ', Page), lay_out(List, 999, Page) ),
        new_line(Column, Page), put(']', Page)
    ).

lined_up([First|Rest], Print, Page) :-
    column(Page, Column),
    call(Print, First, Page),
    forall(member(Part, Rest), ( put(',', Page), new_line(Column, Page), call(Print, Part, Page) )).

argument(Term, Page) :- lay_out(Term, 999, Page).

entry(Key-Value, Page) :- flat(Key, 0, Page), put(': ', Page), lay_out(Value, 599, Page).

column(page(Out, _, _, _), Column) :- line_position(Out, Column).

put(Text, page(Out, _, _, _)) :- write(Out, Text).

new_line(Column, page(Out, _, Tab, _)) :- '$new_line'(Out, Column, Tab).
