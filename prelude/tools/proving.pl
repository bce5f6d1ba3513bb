% Running a goal so as to learn why it holds or fails. It runs once, so its side effects happen once. Only the clauses of a
% tabled predicate run again, when a node for one of its calls is opened.
%
% A proof is proof(Goal, Clause, Proofs), where Clause may be `none`, `undefined` or tabled(Call, Answer, Time).
% A failure is failed(Goal, Reason), where the reason is `none`, a term holds(Goal) or fails_for(Goal),
% tried(Indicator, Attempts), tabled(Call), skipping(Failure) for a long chain of calls, or after(Done, Failure) for a goal
% that was written around others, such as a loop.
:- module(proving, ['$prove'/3, '$is_seen_through'/2, '$with_findings'/2, '$open_node'/4]).
:- meta_predicate '$with_findings'(-, 0).

% Below this, a failure keeps only its innermost cause.
most_depth(5).
most_unmatched(5).
% Once so many answers of a table have been derived one by one, the others are found in one pass.
most_single_derivations(8).

% '$prove'(+Module:Goal, -Holds, -Nodes): Nodes are the proofs of each solution, or else show where Goal stopped.
'$prove'(Module:Given, Holds, Nodes) :-
    must_be(callable, Given),
    '$hushed'(Module:Given, Goal),
    Progress = progress(0, none),
    (   body(Module, 1, Progress, Goal, Run, Proofs, []), call(Run)
    *-> Holds = true, Nodes = Proofs
    ;   Holds = false,
        ( Progress = progress(_, stopped(_, Done, Failure)) -> append(Done, [Failure], Nodes) ; Nodes = [] )
    ).

% Running

% Run does what Body does, with the same cuts. Progress keeps the furthest goal that failed.
% The last argument of Within holds the open end of the proofs so far.
body(Module, Depth, Progress, Body, (Run, arg(5, Within, end(Rest))), Proofs, Rest) :-
    Within = within(Depth, Progress, Proofs, Count, end(Proofs)),
    '$map_body'(as_step(Within), site(Module, 0, []), Body, Run, 0, Count).

as_step(_, _, Goal, Run, Count, Count) :- nonvar(Goal), Goal = '$quiet'(Run), !.
as_step(Within, site(Module, _, _), Goal, Own:Step, Count0, Count) :-
    \+ '$is_seen_through'(Module, Goal),
    Count is Count0 + 1,
    strip_module(step(Module:Goal, Within, Count), Own, Step).

'$is_seen_through'(Module, Goal) :-
    ( Goal == true -> true ; '$role'(Module, Goal, Role), memberchk(Role, [cut, and, or, if, once, ignore, catch]) ).

step(Goal, Within, Position) :-
    Within = within(Depth, _, _, _, end(Proofs)),
    plan(Goal, Plan),
    (   follow(Plan, Depth, Proofs, Rest) *-> setarg(5, Within, end(Rest))
    ;   note_failure(Within, Position, Goal, Plan), fail
    ).

% Only its own code may do what a sealed rule does to the program.
plan(Qualified, Plan) :-
    strip_module(Qualified, Module, Goal),
    (   nonvar(Goal), Goal = '$written'(_, Main) -> plan(Module:Main, Inner), Plan = written(Goal, Inner)
    ;   '$is_writer'(Module:Goal) -> Plan = call(Module:Goal)
    ;   '$definition'(Module:Goal, program, Own)
    ->  '$matching_clauses'(Own, Clauses), maplist(try, Clauses, Tries), Plan = clauses(Own, Tries)
    ;   '$table_goal'(Module:Goal, time(_), Home:Call), Call = '$tabled'(_, _, _) -> Plan = tabled(Home:Call, Goal)
    ;   '$inner_goal'(Module:Goal, Inner) -> Plan = inner(Inner, progress(0, none))
    ;   compound(Goal), '$is_seen_through'(Module, Goal) -> Plan = inner(Module:Goal, progress(0, none))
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
    ;   is_early(Time),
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

% An answer follows from some that were found before it, so a proof that keeps to those has no cycle.
is_early(Time) :-
    (   nb_current('$why_times', Limit-Latest)
    ->  Time < Limit, Later is max(Time, Latest), b_setval('$why_times', Limit-Later)
    ;   true
    ).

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
failure(tabled(Module:'$tabled'(Head, _, _), _), _, Goal, failed(Goal, tabled(Module:Call))) :- copy_term_nat(Head, Call).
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

% Opening

% '$with_findings'(-Findings, :Goal): Runs Goal once, with a trie for what is found out about tables.
'$with_findings'(Findings, Goal) :- setup_call_cleanup(trie_new(Findings), once(Goal), trie_destroy(Findings)).

% '$open_node'(+Findings, +Node, -Line, -Children): Line is what Node itself says.
'$open_node'(Findings, Node, Line, Children) :- opened(Node, Findings, Line, Children).

opened(proof(Goal, Source, Proofs), Findings, Line, Children) :-
    (   Source = tabled(Call, Answer, Time)
    ->  ( derived(Findings, Call, Answer, Time, Reference, Below) -> true ; Reference = none, Below = [] ),
        Line = proved(Goal, Reference), Children = Below
    ;   Source == undefined -> Line = undefined(Goal), Children = []
    ;   Line = proved(Goal, Source), Children = Proofs
    ).
opened(holds(Goal), _, holds(Goal), []).
opened(fails_for(Goal), _, fails(Goal), []).
opened(failed(Goal, Given), Findings, fails(Goal), Children) :-
    ( Given = tabled(Call) -> refuted(Findings, Call, Reason) ; Reason = Given ),
    reasons(Reason, Children).
opened(skipping(Failure), _, skipping, [Failure]).
opened(Reference-Stop, _, clause(Reference, Outcome), Children) :-
    (   Stop = stopped(Position, Done, Failure) -> Outcome = stopped(Position), append(Done, [Failure], Children)
    ;   Outcome = Stop, Children = []
    ).
opened(says(Format, Arguments), _, says(Format, Arguments), []).

quietly(Template, Goal, Found) :- with_output_to(string(_), findall(Template, Goal, Found)).

derived(Findings, Module:Call, Answer, Time, Reference, Proofs) :-
    ( trie_lookup(Findings, asked(Module:Call), Earlier) -> Count is Earlier + 1 ; Count = 0 ),
    trie_update(Findings, asked(Module:Call), Count),
    ( most_single_derivations(Count) -> quietly(_, note_earliest(Findings, Module:Call), _) ; true ),
    (   trie_lookup(Findings, earliest(Module:Call, Answer), Latest-Found), Latest < Time -> true
    ;   quietly(Own, once(( derivation(Module:Call, Time, _-Own), Call =@= Answer )), [Found])
    ),
    Found = Reference-Proofs.

% Latest is the time of the last tabled answer that a derivation uses.
derivation(Module:Call, Limit, Latest-(Reference-Proofs)) :-
    b_setval('$why_times', Limit-(-1)),
    '$matching_clauses'(Module:Call, Clauses), maplist(try, Clauses, Tries),
    call_delays(follow(clauses(Module:Call, Tries), 1, [proof(_, Reference, Proofs)], []), true),
    b_getval('$why_times', _-Latest).

note_earliest(Findings, Module:Call) :-
    copy_term(Call, Answer),
    derivation(Module:Answer, inf, Latest-Found),
    \+ ( trie_lookup(Findings, earliest(Module:Call, Answer), Known-_), Known =< Latest ),
    trie_update(Findings, earliest(Module:Call, Answer), Latest-Found),
    fail.

% A tabled call may fail for want of itself, so it gives its reason only once.
refuted(Findings, Call, Reason) :-
    ( trie_insert(Findings, refuted(Call)), quietly(Own, refutation(Call, Own), [Found]) -> Reason = Found ; Reason = none ).

refutation(Module:Head, Reason) :-
    '$matching_clauses'(Module:Head, Clauses), maplist(try, Clauses, Tries),
    \+ follow(clauses(Module:Head, Tries), 1, _, _),
    failure(clauses(Module:Head, Tries), 1, Head, failed(_, Reason)).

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
