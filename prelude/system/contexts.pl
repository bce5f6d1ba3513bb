% Running a goal of one module in the context of another.
:- module(contexts, [(@)/2, '$in_context'/2]).
:- meta_predicate @(0, +).

%! @(:Goal, +Module): Calls the predicate that Goal names, which takes the goals and names in its arguments as Module means them.
@(Qualified, Context) :-
    must_be(atom, Context),
    strip_module(Qualified, Module, Goal),
    must_be(callable, Goal),
    (   is_part_of_body(Goal) -> in_context(Module, Context, Goal, Body), call(Module:Body)
    ;   '$is_transparent'(Module:Goal, Home) -> '$in_context'(Home:Goal, Context)
    ;   Goal = context_module(Asked) -> Asked = Context
    ;   compound(Goal), '$argument_kinds'(Module, Goal, Kinds)
    ->  Goal =.. [Name|Arguments], maplist(qualified(Context), Kinds, Arguments, New), Call =.. [Name|New], call(Module:Call)
    ;   call(Module:Goal)
    ).

is_part_of_body(Goal) :- ( '$is_control'(Goal) ; Goal = (\+ _) ; Goal == ! ), !.

qualified(Context, Kind, Argument, Qualified) :-
    ( ( integer(Kind) ; memberchk(Kind, [:, ^, //]) ) -> Qualified = Context:Argument ; Qualified = Argument ).

% The clauses become one disjunction, so that a cut in one of them drops the others.
'$in_context'(Module:Head, Context) :-
    findall(Own-Body, ( most_general_goal(Head, Own), clause(Module:Own, Body), \+ Own \= Head ), Clauses),
    reverse(Clauses, Reversed),
    foldl(alternative(Module:Head, Context), Reversed, fail, Goal),
    call(Module:Goal).

alternative(Module:Head, Context, Own-Body, Others, Goal) :-
    in_context(Module, Context, Body, Mapped),
    ( Others == fail -> Goal = (Head = Own, Mapped) ; Goal = (Head = Own, Mapped ; Others) ).

in_context(Module, Context, Body, Mapped) :- '$map_body'(step(Context), site(Module, 0, []), Body, Mapped, _, _).

step(Context, site(Module, _, _), Goal, New) -->
    { var(Goal) -> New = call(Context:Goal) ; \+ is_part_of_body(Goal), New = system: @(Module:Goal, Context) }.
