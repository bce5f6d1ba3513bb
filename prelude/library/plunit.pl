% Unit tests. A unit is a module, and its tests are the clauses of test/1 and test/2 there.
:- module(plunit, [begin_tests/1, begin_tests/2, end_tests/1, run_tests/0, run_tests/1, run_tests/2,
                   set_test_options/1, load_test_files/1]).
:- dynamic unit/3, open_unit/3, run_option/1.

%! begin_tests(+Unit): Starts a unit of tests, which are clauses of `test(Name)` and `test(Name, Options)`.
begin_tests(Unit) :- begin_tests(Unit, []).

%! begin_tests(+Unit, +Options): Starts a unit of tests, with the options `blocked`, `condition`, `setup`, `cleanup`, `timeout` and `occurs_check`.
begin_tests(Unit, Options) :-
    must_be(atom, Unit),
    must_be(list, Options),
    forall(member(Option, Options), ( is_common(Option) -> true ; domain_error(unit_option, Option) )),
    ( '$loading'(_, File, _, Outer) -> true ; permission_error(begin, unit_outside_a_file, Unit) ),
    atom_concat(plunit_, Unit, Module),
    % A unit that was left open must not become its own base.
    ( Outer == Module -> true ; '$inherit'(Module, Outer), asserta(open_unit(File, Unit, Outer)) ),
    discontiguous(Module:test/1),
    discontiguous(Module:test/2),
    retractall(unit(Unit, _, _)),
    assertz(unit(Unit, Module, Options)),
    '$load_into'(Module).

%! end_tests(+Unit): Ends a unit of tests.
end_tests(Unit) :-
    must_be(atom, Unit),
    (   '$loading'(_, File, _, Module), atom_concat(plunit_, Unit, Module), retract(open_unit(File, Unit, Outer))
    ->  '$load_into'(Outer)
    ;   existence_error(open_unit, Unit)
    ).

%! set_test_options(+Options): Sets options for run_tests/0,1: `timeout`, `occurs_check`, `silent`, `show_blocked` and `output`.
set_test_options(Options) :- must_be_run_options(Options), forall(member(Option, Options), asserta(run_option(Option))).

must_be_run_options(Options) :-
    must_be(list, Options),
    forall(member(Option, Options),
           ( must_be(ground, Option), ( is_run_option(Option) -> true ; domain_error(run_option, Option) ) )).

is_run_option(Option) :- is_setting(Option).
is_run_option(silent(Flag)) :- is_of_type(boolean, Flag).
% These ask for what happens anyway, or change no outcome.
is_run_option(Option) :-
    memberchk(Option, [load(always), load(normal), run(manual), sto(false), cleanup(_), jobs(_), concurrent(_), format(_)]).

% A test has these from its unit or from the run, unless it has its own.
is_setting(timeout(Seconds)) :- number(Seconds).
is_setting(occurs_check(Mode)) :- is_of_type(oneof([true, false, error]), Mode).
is_setting(show_blocked(Flag)) :- is_of_type(boolean, Flag).
is_setting(output(When)) :- is_of_type(oneof([always, on_failure, silent]), When).

modern(Option, Modern) :-
    (   Option == sto(finite_trees) -> Modern = occurs_check(true)
    ;   Option == sto(rational_trees) -> Modern = occurs_check(false)
    ;   Modern = Option
    ).

%! load_test_files(+Options): Loads the file NAME.plt beside each loaded file NAME.pl that has one.
load_test_files(_) :-
    forall(( source_file(File), file_name_extension(Base, pl, File), file_name_extension(Base, plt, Tests),
             exists_file(Tests) ),
           ( once(( module_property(Module, file(File)) ; Module = user )), ensure_loaded(Module:Tests) )).

%! run_tests: Runs every unit, reports on user_error, and fails if a test does.
run_tests :- run_tests(all).

%! run_tests(+Tests): Runs `all`, a `Unit`, `Unit:Test`, `Unit:Tests`, or a list of these.
run_tests(Tests) :- run_tests(Tests, []).

%! run_tests(+Tests, +Options): As run_tests/1, with the options of set_test_options/1.
run_tests(Tests, Options) :-
    must_be_run_options(Options),
    findall(Option, ( member(Option, Options) ; run_option(Option) ), Settings),
    findall(Unit-Names, chosen(Tests, Unit, Names), Chosen),
    findall(Outcome, ( member(Unit-Names, Chosen), unit_outcome(Unit, Names, Settings, Outcome) ), Outcomes),
    summary(Outcomes, Summary),
    (   memberchk(failed, Outcomes) -> print_message(error, format('~w', [Summary])), fail
    ;   option(silent(true), Settings) -> true
    ;   print_message(informational, format('~w', [Summary]))
    ).

chosen(Tests, _, _) :- var(Tests), !, instantiation_error(Tests).
chosen(all, Unit, _) :- \+ unit(all, _, _), !, unit(Unit, _, _).
chosen(List, Unit, Names) :- is_list(List), !, member(Tests, List), chosen(Tests, Unit, Names).
chosen(Unit:Tests, Unit, Names) :- !,
    chosen_unit(Unit),
    as_list(Tests, Names),
    unit(Unit, Module, _),
    forall(member(Name, Names), ( test_in(Module, _, Name, _, _) -> true ; existence_error(unit_test, Unit:Name) )).
chosen(Unit, Unit, _) :- chosen_unit(Unit).

chosen_unit(Unit) :- must_be(atom, Unit), ( unit(Unit, _, _) -> true ; existence_error(unit_test, Unit) ).

as_list(Term, List) :- ( is_list(Term) -> List = Term ; List = [Term] ).

summary([], 'there are no tests to run') :- !.
summary(Outcomes, Summary) :-
    findall(Part,
            (   member(Kind-Words, [failed-failed, passed-passed, skipped-skipped, blocked-blocked, fixme-'to be fixed']),
                aggregate_all(count, member(Kind, Outcomes), Count), Count > 0,
                format(atom(Part), '~d ~w', [Count, Words])
            ),
            Parts),
    atomic_list_concat(Parts, ', ', Counts),
    atom_concat('tests: ', Counts, Summary).

% Each solution is the outcome of one test. Names is unbound for all of them.
unit_outcome(Unit, Names, Run, Outcome) :-
    unit(Unit, Module, Given),
    maplist(modern, Given, Modern),
    append(Modern, Run, Both), include(is_setting, Both, Settings),
    exclude(is_setting, Modern, Steps), append(Steps, Settings, Options),
    findall(Line-test(at(File:Line, Unit:Name), Own, Body),
            ( test_in(Module, File:Line, Name, Own, Body), \+ \+ memberchk(Name, Names) ),
            Unsorted),
    keysort(Unsorted, Tests),
    guarded(unit(Unit), Module, Options, Outcome,
            ( member(_-test(Who, Own, Body), Tests), test_outcome(Who, Module, Own, Settings, Body, Outcome) )).

test_in(Module, File:Line, Name, Options, Body) :-
    ( Head = test(Name), Given = [] ; Head = test(Name, Given) ),
    clause(Module:Head, Body, Reference),
    as_list(Given, Options),
    ( '$clause_origin'(Reference, File, Line) -> true ; File = Module, Line = 0 ).

test_outcome(Who, Module, Own, Settings, Body, Outcome) :-
    maplist(modern, Own, Modern), append(Modern, Settings, Options),
    (   member(Option, Own), \+ is_option(Option)
    ->  report(error, Who, 'has the unknown option ~p', [Option]), Outcome = failed
    ;   contradiction(Own, One, Other)
    ->  report(error, Who, 'cannot have both ~p and ~p', [One, Other]), Outcome = failed
    ;   goal_of(forall, Options, Generator), \+ memberchk(blocked(_), Options)
    ->  term_variables(Generator, Values),
        catch(Module:Generator, Ball, true),
        (   var(Ball) -> case_outcome(with(Who, Values), Module, Options, Body, Outcome)
        ;   report_fault(Who, in(forall, raised(Ball))), Outcome = failed
        )
    ;   case_outcome(Who, Module, Options, Body, Outcome)
    ).

is_option(Option) :- nonvar(Option), ( is_common(Option) ; expectation(Option, _) ; is_modifier(Option) ), !.

is_common(Option) :-
    nonvar(Option), modern(Option, Modern),
    ( memberchk(Modern, [blocked(_), condition(_), setup(_), cleanup(_)]) -> true ; is_setting(Modern) ).

% Only conditions on a first answer can all be checked.
contradiction(Options, One, Other) :-
    append(_, [One|Later], Options), expectation(One, First),
    member(Other, Later), expectation(Other, Second),
    First-Second \= true(_)-true(_), First \== Second.

% The conjunction of the goals in the options of one name, if there are any.
goal_of(Name, Options, Goal) :- convlist(argument_of(Name), Options, [First|Rest]), foldl(and_then, Rest, First, Goal).

argument_of(Name, Option, Argument) :- Option =.. [Name, Argument].

and_then(Next, Goal, (Goal, Next)).

is_modifier(nondet).
is_modifier(fixme(_)).
is_modifier(forall(_)).

expectation(true, true(true)).
expectation(true(Condition), true(Condition)).
expectation(A == B, true(A == B)).
expectation(A = B, true(A = B)).
expectation(A =:= B, true(A =:= B)).
expectation(A =@= B, true(A =@= B)).
expectation(fail, failure).
expectation(false, failure).
expectation(throws(Ball), ball(Ball)).
expectation(exception(Ball), ball(Ball)).
expectation(error(Formal), ball(error(Formal, _))).
expectation(error(Formal, Context), ball(error(Formal, Context))).
expectation(all(Comparison), answers(=, Comparison)).
expectation(set(Comparison), answers(sort, Comparison)).

% Gives the solutions of Goal, if the options that units and tests have in common let it run.
guarded(Who, Module, Options, Outcome, Goal) :-
    (   memberchk(blocked(Reason), Options)
    ->  ( option(show_blocked(true), Options, true) -> report(informational, Who, 'is blocked: ~w', [Reason]) ; true ),
        Outcome = blocked
    ;   holds(condition, Who, Module, Options)
    ->  (   holds(setup, Who, Module, Options)
        ->  Run = ( Goal, clean_up_after(Who, Module, Options) ),
            with_occurs_check(Options, findall(Outcome, Run, Outcomes)),
            ( Who = unit(_) -> ignore(holds(cleanup, Who, Module, Options)) ; true ),
            member(Outcome, Outcomes)
        ;   Outcome = failed
        )
    ;   Outcome = skipped
    ).

% The cleanup of a test sees what its body has bound.
clean_up_after(Who, Module, Options) :- ( Who = unit(_) -> true ; ignore(holds(cleanup, Who, Module, Options)) ).

holds(Step, Who, Module, Options) :-
    (   goal_of(Step, Options, Goal)
    ->  attempt(Module:Goal, Result),
        (   Result = succeeded(_) -> true
        ;   Result == failed, Step == condition -> fail
        ;   report_fault(Who, in(Step, Result)), fail
        )
    ;   true
    ).

with_occurs_check(Options, Goal) :-
    (   memberchk(occurs_check(Mode), Options)
    ->  current_prolog_flag(occurs_check, Old),
        setup_call_cleanup(set_prolog_flag(occurs_check, Mode), Goal, set_prolog_flag(occurs_check, Old))
    ;   call(Goal)
    ).

case_outcome(Who, Module, Options, Body, Outcome) :-
    % The body may bind what names the case.
    copy_term_nat(Who, Name),
    guarded(Name, Module, Options, Outcome, judged(Name, Module, Options, Body, Outcome)).

judged(Who, Module, Options, Body, Outcome) :-
    convlist(expectation, Options, Expected),
    '$failed_assertions'(_),
    with_output(Options, Found, in_time(Options, Found, verdict(Expected, Module, Body))),
    ( '$failed_assertions'([Goal|_]) -> Verdict = raised(error(assertion_failed(Goal), _)) ; Verdict = Found ),
    (   memberchk(fixme(Reason), Options)
    ->  ( Verdict = succeeded(_) -> State = passes ; State = fails ),
        report(informational, Who, '~w, and is to be fixed: ~w', [State, Reason]), Outcome = fixme
    ;   Verdict = succeeded(IsLast)
    ->  ( ( IsLast == true ; memberchk(nondet, Options) ) -> true ; report(warning, Who, 'passes, but leaves a choice point', []) ),
        Outcome = passed
    ;   report_fault(Who, Verdict), Outcome = failed
    ).

with_output(Options, Verdict, Goal) :-
    option(output(When), Options, always),
    (   When == always -> call(Goal)
    ;   with_output_to(string(Text), Goal),
        ( When == on_failure, Verdict \= succeeded(_) -> write(Text) ; true )
    ).

% The clock decides, since the body may catch the alarm, or be expected to raise something.
in_time(Options, Verdict, Judge) :-
    (   option(timeout(Seconds), Options), Seconds > 0
    ->  '$uptime'(Start),
        catch(call_with_time_limit(Seconds, call(Judge, Found)), time_limit_exceeded, Found = raised(time_limit_exceeded)),
        '$uptime'(End),
        ( End - Start >= Seconds -> Verdict = late(Seconds) ; Verdict = Found )
    ;   call(Judge, Verdict)
    ).

% The verdict is succeeded(IsLast) or a fault.
verdict(Expected, Module, Body, Verdict) :-
    memberchk(answers(Order, Comparison), Expected), !,
    (   compound(Comparison), Comparison =.. [Compare, Template, Wanted]
    ->  attempt(( findall(Template, Module:Body, Found), call(Order, Found, Got), call(Order, Wanted, Ordered) ), Result),
        Check =.. [Compare, Got, Ordered],
        ( Result = succeeded(_) -> checked([true(Check)], Module, succeeded(true), Verdict) ; Verdict = Result )
    ;   Verdict = raised(error(type_error(comparison, Comparison), _))
    ).
verdict(Expected, Module, Body, Verdict) :-
    attempt(Module:Body, Result),
    (   memberchk(ball(Wanted), Expected)
    ->  ( Result = raised(Ball), subsumes_term(Wanted, Ball) -> Verdict = succeeded(true) ; Verdict = wanted(raised(Wanted), Result) )
    ;   memberchk(failure, Expected)
    ->  ( Result == failed -> Verdict = succeeded(true) ; Verdict = wanted(failed, Result) )
    ;   Result = succeeded(_) -> checked(Expected, Module, Result, Verdict)
    ;   Verdict = Result
    ).

checked([], _, Verdict, Verdict).
checked([true(Condition)|Rest], Module, Success, Verdict) :-
    attempt(Module:Condition, Result),
    ( Result = succeeded(_) -> checked(Rest, Module, Success, Verdict) ; Result == failed -> Verdict = untrue(Condition) ; Verdict = Result ).

attempt(Goal, Result) :-
    (   catch(call_cleanup(Goal, Exited = true), Ball, true), ( Exited == true -> IsLast = true ; IsLast = false )
    ->  ( var(Ball) -> Result = succeeded(IsLast) ; Ball == '$aborted' -> throw(Ball) ; Result = raised(Ball) )
    ;   Result = failed
    ).

report_fault(Who, Fault) :-
    \+ \+ ( copy_term_nat(Fault, Copy), numbervars(Copy, 0, _, [singletons(true)]), fault_text(Copy, Format, Arguments), report(error, Who, Format, Arguments) ).

fault_text(late(Seconds), 'took longer than its timeout of ~w seconds', [Seconds]) :- !.
fault_text(in(Step, Result), 'has a ~w goal that gave ~w', [Step, Text]) :- !, result_text(Result, Text).
fault_text(untrue(Condition), 'failed~n    wanted: ~w~p~n    got:    ~p', [Relation, Wanted, Got]) :-
    Condition =.. [Compare, Got, Wanted], memberchk(Compare, [==, =, =@=, =:=, \==, \=, =\=, <, >, =<, >=]), !,
    ( memberchk(Compare, [==, =, =@=, =:=]) -> Relation = '' ; atom_concat(Compare, ' ', Relation) ).
fault_text(untrue(Condition), 'failed~n    wanted: ~p~n    got:    failure', [Condition]) :- !.
fault_text(wanted(Wanted, Got), 'failed~n    wanted: ~w~n    got:    ~w', [WantedText, GotText]) :- !,
    maplist(result_text, [Wanted, Got], [WantedText, GotText]).
fault_text(raised(error(Formal, Context)), 'failed~n    wanted: success~n    got:    an error: ~w', [Text]) :- !,
    ( Context = context(Culprit, _), Culprit \= '$VAR'(_) -> Known = Context ; true ),
    message_to_string(error(Formal, Known), Message),
    split_string(Message, "\n", "", Lines), atomic_list_concat(Lines, '\n    ', Text).
fault_text(Result, Format, Arguments) :- fault_text(wanted(succeeded(_), Result), Format, Arguments).

result_text(succeeded(_), success).
result_text(failed, failure).
result_text(raised(Ball), Text) :- format(string(Text), 'the exception ~p', [Ball]).

report(Kind, Who, Format, Arguments) :-
    subject(Who, Subject),
    format(string(Text), Format, Arguments),
    print_message(Kind, format('~w ~w', [Subject, Text])).

subject(unit(Unit), Text) :- format(string(Text), 'unit ~q', [Unit]).
subject(at(File:Line, Unit:Name), Text) :- format(string(Text), '~w:~d: test ~q:~q', [File, Line, Unit, Name]).
subject(with(Who, Values), Text) :- subject(Who, Test), format(string(Text), '~w, for ~p,', [Test, Values]).
