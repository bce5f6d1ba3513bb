% The one walk over the goals of a body. Goal expansion, the checker and the debuggers each add only their step.
%
% A site is site(Module, Kind, Path). Kind is that of the argument that a term stands in: a number, `^`, `//`, or
% `rule` for a whole clause or directive. Path has the numbers of the arguments that lead there, the last first.
:- module(bodies, ['$map_body'//4, '$map_arguments'//4, '$is_control'/1]).
:- meta_predicate '$map_body'(5, +, +, -, ?, ?), '$map_arguments'(5, +, +, -, ?, ?).

% '$map_body'(:Step, +Site, +Body, -Mapped)//: Offers each goal, from the outside in, to the non-terminal
% call(Step, Site, Goal, New). If that succeeds, New takes the goal's place; if not, the walk goes on to the goals in
% its arguments. A closure or a non-terminal is offered with variables for the arguments that it lacks. Whatever
% has no change in it stays the very same term.
'$map_body'(Step, Site, Body, Mapped) --> body(Step, Site, Body, Mapped).

% '$map_arguments'(:Step, +Site, +Goal, -Mapped)//: The same for the goals in the arguments of Goal.
'$map_arguments'(Step, Site, Goal, Mapped) --> inside(Step, Site, Goal, Mapped).

% '$is_control'(@Goal): Goal joins two parts of the same body, which share its cut.
'$is_control'(Goal) :- '$role'(system, Goal, Role), memberchk(Role, [and, or, if]).

body(Step, Site, Body, Mapped) -->
    { Site = site(_, Kind, Path) },
    (   { nonvar(Body), Body = Other:_, atom(Other) }
    ->  arguments([?, Kind], Step, site(Other, Kind, Path), Body, Mapped)
    ;   { nonvar(Body), notation(Kind, Body, Kinds) } -> arguments(Kinds, Step, Site, Body, Mapped)
    ;   { Kind == 0 } -> goal(Step, Site, Body, Mapped)
    ;   { Kind == (^) } -> goal(Step, Site, Body, New), { quantified(Body, New, Mapped) }
    ;   { missing(Kind, Count), callable(Body), Body \= _:_ }
    ->  { length(Parameters, Count), extended(Body, Parameters, Goal) },
        goal(Step, Site, Goal, New),
        { same_term(New, Goal) -> Mapped = Body ; closure(New, Parameters, Body, Mapped) }
    ;   { Mapped = Body }
    ).

% What is no goal in a place of this kind, but may have goals in it.
notation(^, _^_, [?, ^]).
notation(//, Body, Kinds) :- '$grammar_kinds'(Body, Kinds).
notation(rule, (_ :- _), [?, 0]).
notation(rule, (:- _), [0]).
notation(rule, (?- _), [0]).
notation(rule, (_ --> _), [?, //]).
notation(rule, (_ => _), [guarded, 0]).
notation(guarded, (_, _), [?, 0]).

missing(Kind, Count) :- ( integer(Kind) -> Count = Kind ; Kind == (//), Count = 2 ).

goal(Step, Site, Goal, Mapped) -->
    ( call(Step, Site, Goal, New) -> { Mapped = New } ; inside(Step, Site, Goal, Mapped) ).

inside(Step, Site, Goal, Mapped) -->
    (   { compound(Goal), arg(1, Site, Module), '$argument_kinds'(Module, Goal, Declared) }
    ->  { lambda_kinds(Goal, Declared, Kinds) -> true ; Kinds = Declared },
        arguments(Kinds, Step, Site, Goal, Mapped)
    ;   { Mapped = Goal }
    ).

% The body of a lambda lacks the arguments that its parameters do not take.
lambda_kinds(Goal, [?, :|Others], [?, Count|Others]) :-
    Goal =.. [>>, Head, _|Given],
    ( subsumes_term(_/_, Head) -> Head = _/Parameters ; Parameters = Head ),
    is_list(Parameters), length(Parameters, Taken), length(Given, All),
    Count is max(0, All - Taken).

arguments(Kinds, Step, site(Module, _, Path), Term, Mapped) -->
    { Term =.. [Name|Old] },
    each(Kinds, Old, New, 1, Step, Module, Path),
    { are_same(Old, New) -> Mapped = Term ; apart(Name, Old, New, Parts), Mapped =.. [Name|Parts] }.

each([], [], [], _, _, _, _) --> [].
each([Kind|Kinds], [Old|Olds], [New|News], N, Step, Module, Path) -->
    body(Step, site(Module, Kind, [N|Path]), Old, New),
    { Next is N + 1 },
    each(Kinds, Olds, News, Next, Step, Module, Path).

are_same([], []).
are_same([Old|Olds], [New|News]) :- same_term(Old, New), are_same(Olds, News).

% A branch that has become an if-then must not take the next branch for its else part.
apart(Name, Olds, News, Parts) :-
    (   Name == (;), Olds = [Old, _], News = [New, Right], \+ may_be_if_then(Old), may_be_if_then(New)
    ->  Parts = [(New, true), Right]
    ;   Parts = News
    ).

may_be_if_then(Goal) :- ( var(Goal) -> true ; '$role'(system, Goal, if) ).

% bagof/3 must not group by a variable that a step has added.
quantified(Goal, New, Quantified) :-
    (   \+ same_term(Goal, New),
        term_variables(Goal, Known), term_variables(Known-New, All), append(Known, Added, All), Added \== []
    ->  Bound =.. [v|Added], Quantified = Bound^New
    ;   Quantified = New
    ).

extended(Closure, Arguments, Goal) :- Closure =.. Given, append(Given, Arguments, All), Goal =.. All.

% Closure does with Parameters what Goal does. It is Goal without them if it can be, and else a lambda. That is
% copied at each call, so it gets the values of the clause's variables as an argument.
closure(Goal, Parameters, Original, Closure) :-
    term_variables(Original, Known),
    (   compound(Goal), Goal =.. All, same_length(Parameters, Last), append([Name|Given], Last, All), Last == Parameters,
        append(Known, Parameters, Allowed), term_variables(Known-Parameters, Distinct), Distinct == Allowed,
        term_variables(Known-Given, Used), Used == Known
    ->  Closure =.. [Name|Given]
    ;   Known == [] -> Closure = (Parameters>>Goal)
    ;   copy_term_nat([Known|Parameters]>>Goal, Lambda), Closure = call(Lambda, Known)
    ).
