% Running a predicate clause by clause, and showing goals briefly: for why/1 and the tracer.
:- module(stepping, ['$matching_clauses'/2, '$try_clauses'/3, '$inner_goal'/2, '$brief'/2,
                     '$show_goal'/2, '$place'/2]).
:- meta_predicate '$try_clauses'(+, +, 2).

% '$matching_clauses'(+Module:Goal, -Clauses): Each is clause(Head, Body, Reference), as it stands at this call.
'$matching_clauses'(Module:Goal, Clauses) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    % Only the outline of the goal picks the clauses, so that its arguments are not copied for each of them.
    Goal =.. [_|Arguments], Head =.. [_|Outlines], maplist(outline, Arguments, Outlines),
    findall(clause(Head, Body, Reference), '$any_clause'(Module:Head, Body, Reference), All),
    include(matches(Goal), All, Clauses).

outline(Term, Outline) :- ( var(Term) -> true ; functor(Term, Name, Arity), functor(Outline, Name, Arity) ).

matches(Goal, clause(Head, _, _)) :- \+ Goal \= Head.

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
    ;   Goal = '$direct'(Called) -> Inner = Module:Called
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
    ;   ( Depth =:= 0 ; Room0 =< 0 ) -> Brief = '...', Room = Room0
    ;   Term = Module:Plain, Module == user -> brief(Plain, Depth, Brief, Room0, Room)
    ;   Deeper is Depth - 1,
        (   Term = [_|_] -> brief_items(Term, 12, Deeper, Brief, Room0, Room)
        ;   Term =.. [Name|Arguments], brief_items(Arguments, 24, Deeper, Items, Room0, Room),
            closed(Items, Closed), Brief =.. [Name|Closed]
        )
    ).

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
'$show_goal'(Stream, Goal) :-
    '$brief'(Goal, Brief),
    copy_term_nat(Brief, Copy),
    numbervars(Copy, 0, _, [singletons(true)]),
    Options = [quoted(true), numbervars(true), spacing(next_argument)],
    (   Copy =.. [Name, Left, Right], current_op(700, xfx, Name)
    ->  Side = [priority(699)|Options], format(Stream, '~W ~q ~W', [Left, Side, Name, Right, Side])
    ;   write_term(Stream, Copy, Options)
    ).

% '$place'(+Reference, -Place): Place says where a clause stands.
'$place'(Reference, Place) :-
    ( '$clause_origin'(Reference, File, Line) -> format(atom(Place), '~w:~d', [File, Line]) ; Place = 'an asserted clause' ).
