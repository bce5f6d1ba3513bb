% Proofs, and the reasons why there is none. The goal runs once, so its side effects happen once. Only the clauses of a
% tabled predicate run again, to find how an answer that is drawn was derived.
%
% A proof is proof(Goal, Clause, Proofs), where Clause may be `none`, `undefined` or tabled(Call, Answer, Time).
% A failure is failed(Goal, Reason), where the reason is `none`, a term
% holds(Goal) or fails_for(Goal), tried(Indicator, Attempts), skipping(Failure) for a long chain of calls, or
% after(Done, Failure) for a goal that was written around others, such as a loop.
:- module(why, [why/1]).
:- meta_predicate why(0).

most_lines(200).
% Below this, a failure keeps only its innermost cause.
most_depth(5).
most_unmatched(5).

%! why(:Goal): Runs Goal, and draws the proof of each solution. If there is none, shows where each clause stopped.
why(Module:Given) :-
    must_be(callable, Given),
    '$hushed'(Module:Given, Goal),
    Progress = progress(0, none),
    (   body(Module, 1, Progress, Goal, Run, Proofs, []), call(Run)
    *-> draw(Proofs)
    ;   Progress = progress(_, stopped(_, Done, Failure)), append(Done, [Failure], Nodes), draw(Nodes), fail
    ).

% Running

% Run does what Body does, with the same cuts. Progress keeps the furthest goal that failed.
% The last argument of Within holds the open end of the proofs so far.
body(Module, Depth, Progress, Body, (Run, arg(5, Within, end(Rest))), Proofs, Rest) :-
    Within = within(Depth, Progress, Proofs, Count, end(Proofs)),
    '$map_body'(as_step(Within), site(Module, 0, []), Body, Run, 0, Count).

as_step(_, _, Goal, Run, Count, Count) :- subsumes_term('$quiet'(_), Goal), !, arg(1, Goal, Run).
as_step(Within, site(Module, _, _), Goal, Own:Step, Count0, Count) :-
    \+ is_seen_through(Module, Goal),
    Count is Count0 + 1,
    strip_module(step(Module:Goal, Within, Count), Own, Step).

is_seen_through(Module, Goal) :-
    ( Goal == true -> true ; '$role'(Module, Goal, Role), memberchk(Role, [cut, and, or, if, once, ignore, catch]) ).

step(Goal, Within, Position) :-
    Within = within(Depth, _, _, _, end(Proofs)),
    plan(Goal, Plan),
    (   follow(Plan, Depth, Proofs, Rest) *-> setarg(5, Within, end(Rest))
    ;   note_failure(Within, Position, Goal, Plan), fail
    ).

plan(Qualified, Plan) :-
    strip_module(Qualified, Module, Goal),
    (   subsumes_term('$written'(_, _), Goal) -> arg(2, Goal, Main), plan(Module:Main, Inner), Plan = written(Goal, Inner)
    ;   '$definition'(Module:Goal, program, Own)
    ->  '$matching_clauses'(Own, Clauses), maplist(try, Clauses, Tries), Plan = clauses(Own, Tries)
    ;   '$table_goal'(Module:Goal, time(_), Home:Call), Call = '$tabled'(_, _, _) -> Plan = tabled(Home:Call, Goal)
    ;   '$inner_goal'(Module:Goal, Inner) -> Plan = inner(Inner, progress(0, none))
    ;   compound(Goal), is_seen_through(Module, Goal) -> Plan = inner(Module:Goal, progress(0, none))
    ;   '$role'(Module, Goal, Role), denial(Role, Goal, Witness, Reason)
    ->  findall(Brief, ( once(Module:Witness), '$brief'(Reason, Brief) ), Reasons), Plan = denial(Goal, Reasons)
    ;   Plan = call(Module:Goal)
    ).

try(clause(Head, Body, Reference), Head-attempt(Reference, Body, progress(0, untried))).

denial(not, Negation, Goal, holds(Goal)) :- arg(1, Negation, Goal).
denial(forall, forall(Condition, Action), (Condition, \+ Action), fails_for(Action)).

follow(clauses(Module:Goal, Tries), Depth, [Proof|Rest], Rest) :-
    Deeper is Depth + 1,
    '$try_clauses'(Tries, Goal, attempt(Module, Deeper, Goal, Proof)).
follow(inner(Module:Goal, Progress), Depth, Proofs, Rest) :-
    body(Module, Depth, Progress, Goal, Run, Proofs, Rest), call(Run).
follow(written(Goal, Plan), Depth, [proof(Goal, Reference, Below)|Rest], Rest) :-
    follow(Plan, Depth, Proofs, []),
    ( Plan = inner(_, _) -> Reference = none, Below = Proofs ; Proofs = [proof(_, Reference, Below)] ).
follow(tabled(Module:Call, Goal), _, [proof(Goal, Source, [])|Rest], Rest) :-
    Call = '$tabled'(Head, Modes, time(Time)),
    copy_term_nat(Head, Variant),
    call_delays(Module:Call, Condition),
    (   Condition \== true -> undefined, Source = undefined
    ;   ( nb_current('$why_before', Limit) -> Time < Limit ; true ),
        copy_term_nat(Head, Answer), without_values(Variant, Modes, General),
        Source = tabled(Module:General, Answer, Time)
    ).
follow(denial(Goal, []), _, [proof(Goal, none, [])|Rest], Rest).
follow(call(Module:Goal), _, [proof(Goal, none, [])|Rest], Rest) :- call(Module:Goal).

without_values(Head, Modes, General) :-
    (   Modes == [] -> General = Head
    ;   Head =.. [Name|Arguments], maplist(without_value, Modes, Arguments, Open), General =.. [Name|Open]
    ).

without_value(Mode, Argument, Open) :- ( Mode == [] -> Open = Argument ; true ).

% Each answer follows from some that were found before it, so a proof that keeps to those has no cycle.
derivation(Module:Call, Answer, Time, Reference, Proofs) :-
    b_setval('$why_before', Time),
    '$matching_clauses'(Module:Call, Clauses), maplist(try, Clauses, Tries),
    call_delays(follow(clauses(Module:Call, Tries), 1, [proof(_, Reference, Proofs)], []), true),
    Call =@= Answer.

attempt(Module, Depth, Goal, Proof, attempt(Reference, Body, Progress), (Run, Proof = proof(Goal, Reference, Proofs))) :-
    nb_setarg(2, Progress, none),
    body(Module, Depth, Progress, Body, Run, Proofs, []).

note_failure(within(Depth, Progress, Proofs, Count, _), Position, _:Goal, Plan) :-
    (   arg(1, Progress, Furthest), Position > Furthest
    ->  '$brief'(Goal, Brief), failure(Plan, Depth, Brief, Failure), proved(Proofs, Done),
        nb_setarg(1, Progress, Position),
        nb_setarg(2, Progress, stopped(Position/Count, Done, Failure))
    ;   true
    ).

proved(Proofs, Done) :-
    (   ( var(Proofs) ; Proofs == [] ) -> Done = []
    ;   Proofs = [proof(Goal, _, _)|Rest], '$brief'(Goal, Brief), Done = [holds(Brief)|More], proved(Rest, More)
    ).

failure(call(_), _, Goal, failed(Goal, none)).
failure(tabled(_, _), _, Goal, failed(Goal, none)).
failure(written('$written'(_, Main), Plan), Depth, Goal, Failure) :-
    (   Plan \= inner(_, _) -> failure(Plan, Depth, Goal, Failure)
    ;   Plan = inner(_, progress(_, stopped(_, Done, Inner))), Inner \= failed('...', _)
    ->  (   most_depth(Most), Depth >= Most -> Failure = Inner
        ;   Main = '$loop'(_, _, _) -> Failure = failed(Goal, after([], Inner))
        ;   Failure = failed(Goal, after(Done, Inner))
        )
    ;   Failure = failed(Goal, none)
    ).
failure(denial(_, [Reason]), _, Goal, failed(Goal, Reason)).
failure(inner(_, progress(_, Stop)), _, Goal, Failure) :- ( Stop = stopped(_, _, Failure) -> true ; Failure = failed(Goal, none) ).
failure(clauses(Module:Own, Tries), Depth, Goal, failed(Goal, Reason)) :-
    maplist(outcome, Tries, Attempts),
    (   most_depth(Most), Depth >= Most, last(Attempts, _-stopped(_, _, Inner)), Inner = failed(_, Cause),
        ( Cause = skipping(_) -> Reason = Cause ; Cause = tried(_, [_|_]), Reason = skipping(Inner) )
    ->  true
    ;   functor(Own, Name, Arity), Reason = tried(Module:Name/Arity, Attempts)
    ).

outcome(_-attempt(Reference, _, progress(_, Stop)), Reference-Stop).

% Drawing

draw(Nodes) :-
    format('~N'),
    most_lines(Most),
    foldl(draw('', ''), Nodes, Most, Left),
    ( Left < 0 -> format('... and more: only the first ~d lines are shown~n', [Most]) ; true ).

draw(Lead, Indent, Node, Lines0, Lines) :-
    (   Lines0 =< 0 -> Lines = -1
    ;   write(Lead), line(Node, Children), nl,
        Lines1 is Lines0 - 1,
        draw_children(Children, Indent, Lines1, Lines)
    ).

draw_children([], _, Lines, Lines).
draw_children([Child|Children], Indent, Lines0, Lines) :-
    ( Children == [] -> Branch = '└─ ', Stem = '   ' ; Branch = '├─ ', Stem = '│  ' ),
    atom_concat(Indent, Branch, Lead),
    atom_concat(Indent, Stem, Deeper),
    draw(Lead, Deeper, Child, Lines0, Lines1),
    draw_children(Children, Indent, Lines1, Lines).

show(Goal) :- show(Goal, '').

show(Goal, Verb) :- current_output(Out), '$show_goal'(Out, Goal, Verb).

% Writes the line of a node, and gives the nodes below it.
line(proof(Goal, Source, Proofs), Children) :-
    (   Source = tabled(Call, Answer, Time)
    ->  with_output_to(string(_), findall(Clause-Below, once(derivation(Call, Answer, Time, Clause, Below)), Found)),
        ( Found = [Reference-Derived] -> line(proof(Goal, Reference, Derived), Children) ; show(Goal), Children = [] )
    ;   Source == undefined -> show(Goal, ' is undefined'), Children = []
    ;   show(Goal), Children = Proofs,
        ( Source == none -> true ; '$place'(Source, Place), format('  % ~w', [Place]) )
    ).
line(holds(Goal), []) :- show(Goal, ' holds').
line(fails_for(Goal), []) :- show(Goal, ' fails').
line(failed(Goal, Reason), Children) :- show(Goal, ' fails'), reasons(Reason, Children).
line(skipping(Failure), [Failure]) :- write('more calls lead to').
line(Reference-Stop, Children) :- '$place'(Reference, Place), format('~w ', [Place]), clause_line(Stop, Children).
line(says(Format, Arguments), []) :- format(Format, Arguments).

clause_line(untried, []) :- write('is not tried, because of a cut').
clause_line(none, []) :- write('fails').
clause_line(unmatched(Head), []) :- write('does not match: '), show(Head).
clause_line(stopped(Position/Count, Done, Failure), Children) :-
    format('stops at goal ~d of ~d', [Position, Count]),
    append(Done, [Failure], Children).

reasons(Reason, Children) :-
    (   Reason == none -> Children = []
    ;   Reason = tried(Indicator, Attempts) -> clause_nodes(Indicator, Attempts, Children)
    ;   Reason = after(Done, Failure) -> append(Done, [Failure], Children)
    ;   Children = [Reason]
    ).

% A few clauses are shown one by one, in order, even those that do not match.
clause_nodes(Module:Name/Arity, Attempts, Nodes) :-
    functor(Head, Name, Arity),
    ( predicate_property(Module:Head, number_of_clauses(Total)) -> true ; Total = 0 ),
    length(Attempts, Matched),
    Unmatched is Total - Matched,
    (   Total =:= 0, Attempts == [] -> Nodes = [says('~q has no clauses', [Name/Arity])]
    ;   Unmatched =< 0 -> Nodes = Attempts
    ;   most_unmatched(Most), Unmatched =< Most
    ->  findall(Reference-Stop,
                (   '$any_clause'(Module:Head, _, Reference),
                    ( memberchk(Reference-Stop, Attempts) -> true ; Stop = unmatched(Head) )
                ),
                Nodes)
    ;   Attempts == [] -> Nodes = [says('none of the ~D clauses of ~q matches', [Total, Name/Arity])]
    ;   append(Attempts, [says('~D other clauses do not match', [Unmatched])], Nodes)
    ).
