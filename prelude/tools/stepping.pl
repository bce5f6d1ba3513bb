% Running a predicate clause by clause, and showing goals briefly: for why/1 and the tracer.
:- module(stepping, ['$matching_clauses'/2, '$try_clauses'/3, '$inner_goal'/2, '$brief'/2,
                     '$show_goal'/2, '$show_goal'/3, '$place'/2, '$hushed'/2, '$written'/2, '$quiet'/1]).
:- meta_predicate '$try_clauses'(+, +, 2), '$written'(+, 0), '$quiet'(0).

% '$matching_clauses'(+Module:Goal, -Clauses): Each is clause(Head, Body, Reference), as it stands at this call.
'$matching_clauses'(Module:Goal, Clauses) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    % Only the outline of the goal picks the clauses, so that its arguments are not copied for each of them.
    Goal =.. [_|Arguments], Head =.. [_|Outlines], maplist(outline, Arguments, Outlines),
    findall(clause(Head, Body, Reference), '$any_clause'(Module:Head, Body, Reference), All),
    include(matches(Goal), All, Matching),
    maplist(narrated(Module), Matching, Clauses).

outline(Term, Outline) :- ( var(Term) -> true ; functor(Term, Name, Arity), functor(Outline, Name, Arity) ).

matches(Goal, clause(Head, _, _)) :- \+ Goal \= Head.

narrated(Module, clause(Head0, Body0, Reference), clause(Head, Body, Reference)) :-
    (   '$narrated'(Reference, Head, Marked), '$map_body'(hush, site(Module, 0, []), Marked, Body, plain, Kind),
        Kind == written
    ->  true
    ;   Head = Head0, Body = Body0
    ).

% In code that uses state, a goal of the source is '$written'(label(Text, Given, Results), Goal), with a
% Name = Value in the lists for each of its variables and subscripts. Any other goal is '$quiet'(Goal), and no step.
'$written'(_, Goal) :- call(Goal).

'$quiet'(Goal) :- call(Goal).

% '$hushed'(+Module:Body, -Hushed): If Body has written goals, all its others are quiet in Hushed.
'$hushed'(Module:Body, Hushed) :-
    '$map_body'(hush, site(Module, 0, []), Body, New, plain, Kind),
    ( Kind == plain -> Hushed = Body ; Hushed = New ).

hush(Site, Goal, New, Kind0, Kind) :-
    arg(1, Site, Module),
    (   ( var(Goal) ; Goal == true ; Goal = '$quiet'(_) ; functor(Goal, '$again', _) ; '$role'(Module, Goal, cut) )
    ->  New = Goal, Kind = Kind0
    ;   Goal = '$written'(Label, Main)
    ->  Kind = written, New = '$written'(Label, Inner),
        (   ( Main = '$loop'(_, _, _) ; Main = '$quiet'(_) ) -> hush(Site, Main, Inner, Kind, _)
        ;   '$map_arguments'(hush_argument, Site, Main, Inner, _, _)
        )
    ;   Goal = '$loop'(Head, Body, Start)
    ->  New = '$loop'(Head, Pass, Start), '$map_body'(hush, Site, Body, Pass, Kind0, Kind)
    ;   \+ '$is_control'(Goal), New = '$quiet'(Goal), Kind = Kind0
    ).

hush_argument(site(Module, _, _), Goal, New) --> { '$hushed'(Module:Goal, New) }.

% '$try_clauses'(+Tries, +Goal, :Prepare): Each try is Head-Clause. Prepare makes the goal that runs Clause, and
% a cut in that goal drops the other tries.
'$try_clauses'([Head-Clause|Tries], Goal, Module:Prepare) :-
    call(Module:Prepare, Clause, Body),
    (   Tries == [] -> Goal = Head, call(Module:Body)
    ;   call(Module:( Goal = Head, Body ; '$try_clauses'(Tries, Goal, Prepare) ))
    ).

% '$inner_goal'(+Module:Goal, -Inner): The built-in Goal does nothing but call Inner.
'$inner_goal'(Module:Goal, Inner) :-
    nonvar(Goal),
    (   Goal =.. [call, Closure|More]
    ->  strip_module(Module:Closure, Own, Plain), callable(Plain),
        Plain =.. Parts, append(Parts, More, All), Called =.. All, Inner = Own:Called
    ;   Goal = '$loop'(Head, Body, Start)
    ->  copy_term(Head-Body, Start-Pass),
        '$map_body'(looping(Head, Body), site(Module, 0, []), Pass, Called, _, _), Inner = Module:Called
    ;   ( Goal = phrase(Body, List), Rest = [] ; Goal = phrase(Body, List, Rest) ), callable(Body), is_text(List), is_text(Rest)
    ->  dcg_translate_rule((start --> Body), (start(Start, End) :- Called)), Start = List, End = Rest, Inner = Module:Called
    ).

% One pass of a loop, which ends in the loop's other passes.
looping(Head, Body, _, Goal, Next) -->
    { \+ '$is_control'(Goal), ( nonvar(Goal), functor(Goal, '$again', _) -> Next = '$loop'(Head, Body, Goal) ; Next = Goal ) }.

is_text(List) :- \+ \+ ( List = [] ; List = [_|_] ).

% '$brief'(+Term, -Brief): Brief is the top of Term, with `...` for the rest.
'$brief'(Term, Brief) :- brief(Term, 8, Brief, 100, _).

brief(Term, Depth, Brief, Room0, Room) :-
    (   \+ compound(Term) -> Brief = Term, Room = Room0
    ;   Term = '$written'(label(Text, Given0, Results0), _)
    ->  maplist(maplist(brief_value), [Given0, Results0], [Given, Results]),
        Brief = '$written'(label(Text, Given, Results), true), Room = Room0
    ;   reads_as(Term, Plain) -> brief(Plain, Depth, Brief, Room0, Room)
    ;   ( Depth =:= 0 ; Room0 =< 0 ) -> Brief = '...', Room = Room0
    ;   Term = Module:Plain, Module == user -> brief(Plain, Depth, Brief, Room0, Room)
    ;   Deeper is Depth - 1,
        (   Term = [_|_] -> brief_items(Term, 12, Deeper, Brief, Room0, Room)
        ;   Term =.. [Name|Arguments], brief_items(Arguments, 24, Deeper, Items, Room0, Room),
            closed(Items, Closed), Brief =.. [Name|Closed]
        )
    ).

brief_value(Name = Value, Name = Brief) :- brief(Value, 5, Brief, 30, _).

% What is shown of the goals that stand for state.
reads_as((First, Second), Other) :- ( is_quiet(First) -> Other = Second ; is_quiet(Second), Other = First ).
reads_as('$quiet'(_), true).
reads_as('$loop'(_, _, _), '...').
reads_as('$element'(Array, Index, Element), Element = Subscript) :- Subscript =.. ['$subscript', Array, Index].
reads_as('$any_element'(Array, Index, Element), Plain) :- reads_as('$element'(Array, Index, Element), Plain).

is_quiet(Goal) :- nonvar(Goal), Goal = '$quiet'(_).

brief_items(List, Count, Depth, Brief, Room0, Room) :-
    (   nonvar(List), List = [Item|Items]
    ->  (   Count =:= 0 -> Brief = '...', Room = Room0
        ;   Brief = [First|Rest], Fewer is Count - 1, Room1 is Room0 - 1,
            brief(Item, Depth, First, Room1, Room2), brief_items(Items, Fewer, Depth, Rest, Room2, Room)
        )
    ;   brief(List, Depth, Brief, Room0, Room)
    ).

closed([], []).
closed('...', ['...']).
closed([Item|Items], [Item|Closed]) :- closed(Items, Closed).

% '$show_goal'(+Stream, +Goal): Writes a goal briefly, with `_` for a variable that it has only once.
'$show_goal'(Stream, Goal) :- '$show_goal'(Stream, Goal, '').

% '$show_goal'(+Stream, +Goal, +Verb): The same, with Verb between the goal and the values of its written variables.
'$show_goal'(Stream, Goal, Verb) :-
    '$brief'(Goal, Brief),
    copy_term_nat(Brief, Plain),
    findall(Given-Results, ( sub_term(Part, Plain), subsumes_term('$written'(label(_, _, _), _), Part),
                             Part = '$written'(label(_, Given, Results), _) ), Labels),
    pairs_keys_values(Labels, Givens, Resultses),
    named(Plain, Copy),
    strip_module(write_label, Own, Writer),
    Options = [quoted(true), numbervars(true), spacing(next_argument), portray_goal(Own:Writer)],
    (   Copy =.. [Name, Left, Right], current_op(700, xfx, Name)
    ->  Side = [priority(699)|Options], format(Stream, '~W ~q ~W', [Left, Side, Name, Right, Side])
    ;   write_term(Stream, Copy, Options)
    ),
    write(Stream, Verb),
    maplist(show_values(Stream, [priority(699)|Options]), [', with', ', giving'], [Givens, Resultses]).

named(Term, Copy) :- copy_term(Term, Copy), numbervars(Copy, 0, _, [singletons(true)]).

write_label('$written'(label(Text, _, _), _), _) :- write(Text).

show_values(Stream, Options, Lead, Lists) :-
    append(Lists, All),
    exclude(has_no_value, All, Known),
    list_to_set(Known, Distinct),
    named(Distinct, Values),
    foldl(show_value(Stream, Options), Values, Lead, _).

has_no_value(_ = Value) :- var(Value).

show_value(Stream, Options, Name = Value, Lead, ',') :- format(Stream, '~w ~w = ~W', [Lead, Name, Value, Options]).

% '$place'(+Reference, -Place): Place says where a clause stands.
'$place'(Reference, Place) :-
    ( '$clause_origin'(Reference, File, Line) -> format(atom(Place), '~w:~d', [File, Line]) ; Place = 'an asserted clause' ).
