% The layout of a clause: one goal to a line, and control constructs indented.
:- module(layout, ['$print_clause'/3]).

% '$print_clause'(+Clause, +Spacing, +Options): Writes Clause up to its full stop, with options of write_term/2.
% If Spacing is wide, a goal such as X = Y gets spaces around its operator.
'$print_clause'(Clause, Spacing, Options) :-
    Style = style(Spacing, [quoted(true), spacing(next_argument)|Options]),
    prepared(Text, layout(Clause, Style)),
    write(Text),
    ( sub_atom(Text, _, 1, 0, Last), sub_atom('+-*/\\^<>=~:.?@#&$', _, 1, _, Last) -> write(' .') ; write('.') ).

layout(Clause, Style) :-
    (   ( var(Clause) ; cyclic_term(Clause) ) -> plain(Clause, 1200, Style)
    ;   Clause = (Head :- Body), Body == true
    ->  ( subsumes_term((_ --> _), Head) -> layout(Head, Style) ; term(Head, 1199, 0, Style) )
    ;   Clause =.. [Neck, Head, Body], memberchk(Neck, [:-, -->, =>])
    ->  operand(Head, 1199, Style), write(' '), write(Neck), line(4), body(Body, 4, Style)
    ;   Clause = (:- Goal) -> write(':- '), directive(Goal, Style)
    ;   term(Clause, 1200, 0, Style)
    ).

directive(Goal, Style) :-
    (   var(Goal) -> plain(Goal, 999, Style)
    ;   Goal = initialization(Inner) -> write('initialization('), operand(Inner, 999, Style), write(')')
    ;   Goal =.. [Name, _], current_op(1150, fx, Name) -> plain(Goal, 1199, Style)
    ;   body(Goal, 3, Style)
    ).

line(Column) :- nl, tab(Column).

body(Body, Column, Style) :-
    (   nonvar(Body), Body = (First, Rest)
    ->  body(First, Column, Style), write(','), line(Column), body(Rest, Column, Style)
    ;   goal(Body, Column, Style)
    ).

goal(Goal, Column, Style) :-
    (   var(Goal) -> plain(Goal, 999, Style)
    ;   Style = style(narrow, _), Goal = {Inner}
    ->  write('{ '), Next is Column + 2, body(Inner, Next, Style), line(Column), write('}')
    ;   Goal = (_, _) -> write('( '), Inner is Column + 2, body(Goal, Inner, Style), line(Column), write(')')
    ;   '$is_control'(Goal) -> write('(   '), branches(Goal, Column, Style), line(Column), write(')')
    ;   Goal = (\+ Negated) -> write('\\+ '), Inner is Column + 3, negated(Negated, Inner, Style)
    ;   compound(Goal), arg(Place, Goal, Argument), '$is_control'(Argument), goal_places(Goal, Places), memberchk(Place, Places)
    ->  spread(Goal, Places, Column, Style)
    ;   Style = style(wide, _), Goal =.. [Name, Left, Right], current_op(700, xfx, Name)
    ->  operand(Left, 699, Style), write(' '), writeq(Name), write(' '), operand(Right, 699, Style)
    ;   atom(Goal) -> operand(Goal, 999, Style)
    ;   term(Goal, 999, Column, Style)
    ).

negated(Goal, Column, Style) :-
    (   compound(Goal), functor(Goal, Name, _), \+ '$is_control'(Goal), current_op(Priority, _, Name), Priority > 900
    ->  plain(Goal, 900, Style)
    ;   goal(Goal, Column, Style)
    ).

branches(Goal, Column, Style) :-
    (   nonvar(Goal), Goal = (First ; Rest)
    ->  branch(First, Column, Style), line(Column), write(';   '), branches(Rest, Column, Style)
    ;   branch(Goal, Column, Style)
    ).

branch(Goal, Column, Style) :-
    Inner is Column + 4,
    (   nonvar(Goal), arrow(Goal, Condition, Arrow, Then)
    ->  body(Condition, Inner, Style), line(Column), write(Arrow), body(Then, Inner, Style)
    ;   body(Goal, Inner, Style)
    ).

arrow((Condition -> Then), Condition, '->  ', Then).
arrow((Condition *-> Then), Condition, '*-> ', Then).

goal_places(Goal, Places) :-
    can_spread(Goal),
    '$argument_kinds'(user, Goal, Kinds),
    findall(Place, ( nth1(Place, Kinds, Kind), ( integer(Kind) ; Kind == (^) ) ), Places).

% Each argument on a line of its own. Those at Places are goals.
spread(Term, Places, Column, Style) :-
    functor(Term, Name, Arity),
    text(Name, 999, Style, Text),
    write(Text), write('('),
    atom_length(Text, Length),
    Inner is Column + Length + 1,
    forall(arg(Place, Term, Argument),
           (   ( memberchk(Place, Places) -> goal(Argument, Inner, Style) ; term(Argument, 999, Inner, Style) ),
               ( Place < Arity -> write(','), line(Inner) ; write(')') )
           )).

term(Term, Priority, Column, Style) :-
    text(Term, Priority, Style, Text),
    atom_length(Text, Length),
    End is Column + Length,
    (   \+ is_too_long(Style, Term, Column, End) -> write(Text)
    ;   can_spread(Term) -> spread(Term, [], Column, Style)
    ;   is_list(Term), Style = style(narrow, _) -> spread_list(Term, Column, Style)
    ;   write(Text)
    ).

is_too_long(style(narrow, _), Term, Column, End) :- compound(Term), End > 79, between(1, 79, Column).
is_too_long(style(wide, _), Term, Column, End) :-
    End > 100, Column < 40, compound(Term), once(( arg(_, Term, Argument), compound(Argument) )).

spread_list([First|Rest], Column, Style) :-
    Inner is Column + 2,
    write('[ '), term(First, 999, Inner, Style),
    forall(member(Item, Rest), ( write(','), line(Inner), term(Item, 999, Inner, Style) )),
    line(Column), write(']').

can_spread(Term) :-
    functor(Term, Name, _),
    \+ memberchk(Name, ['.', {}, '$VAR', '$dict', '$subscript']),
    \+ current_op(_, _, Name).

operand(Term, Priority, Style) :-
    (   atom(Term), current_op(_, _, Term)
    ->  write('('), plain(Term, 1200, Style), write(')')
    ;   plain(Term, Priority, Style)
    ).

text(Term, Priority, Style, Text) :- prepared(Text, plain(Term, Priority, Style)).

prepared(Text, Goal) :- current_output(Out), '$prepare_for'(Out, atom(Text), Goal).

plain(Term, Priority, style(_, Options)) :- write_term(Term, [priority(Priority)|Options]).
