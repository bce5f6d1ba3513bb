% The tracer. The machine sends the calls that are watched to '$debug'/1, and runs all others at full speed.
%
% Its mode is `off`, `creep`, `leap`, or skip(Depth) until the call at that depth is done.
:- module(tracer, [trace/0, notrace/0, tracing/0, spy/1, nospy/1, nospyall/0, debug/0, nodebug/0, debugging/0,
                   '$debug'/1, '$next_query'/1]).
:- meta_predicate spy(:), nospy(:).
:- dynamic mode/1, is_asked_for/0, spied/1.

%! trace: Stops at each port of each call: Enter creeps, `s` skips, `l` leaps to a spy point and `a` aborts.
trace :- retractall(is_asked_for), assertz(is_asked_for), debug, set_mode(creep).

%! notrace: Stops tracing. Spy points stay.
notrace :- retractall(is_asked_for), ( mode(off) -> true ; set_mode(leap) ).

%! tracing: The tracer stops at each port.
tracing :- mode(creep).

%! debug: Lets spy points stop the program.
debug :- set_prolog_flag(debug, true), ( mode(creep) -> true ; set_mode(leap) ).

%! nodebug: Stops tracing, and lets no spy point stop the program.
nodebug :- retractall(is_asked_for), set_prolog_flag(debug, false), set_mode(off).

%! spy(:Predicates): Starts to trace at each call of `Name`, `Name/Arity`, or a list of these.
spy(Module:Predicates) :-
    findall(Indicator, named(Module, Predicates, Indicator), Indicators),
    forall(( member(Indicator, Indicators), \+ spied(Indicator) ), assertz(spied(Indicator))),
    debug,
    mode(Mode), set_mode(Mode).

%! nospy(:Predicates): Removes spy points.
nospy(Module:Predicates) :- forall(named(Module, Predicates, Indicator), retractall(spied(Indicator))), renew.

%! nospyall: Removes every spy point.
nospyall :- retractall(spied(_)), renew.

%! debugging: Prints the spy points.
debugging :-
    findall(Indicator, spied(Indicator), All),
    ( All == [] -> writeln('There are no spy points.') ; format('Spy points: ~q~n', [All]) ).

named(Context, Predicates, Name/Arity) :-
    strip_module(Context:Predicates, Module, Plain),
    must_be(nonvar, Plain),
    (   is_list(Plain) -> member(One, Plain), named(Module, One, Name/Arity)
    ;   (   atom(Plain) -> Name = Plain, between(0, 32, Declared)
        ;   Plain = Name//Given, integer(Given) -> Declared is Given + 2
        ;   Plain = Name/Declared, atom(Name), integer(Declared) -> true
        ;   type_error(predicate_indicator, Plain)
        ),
        '$pair_form'(Module:(Name/Declared), Arity),
        functor(Head, Name, Arity),
        ( '$definition'(Module:Head, _, _) -> true ; current_predicate(_:Name/Arity) )
    *-> true
    ;   existence_error(procedure, Plain)
    ).

renew :- ( mode(Mode) -> set_mode(Mode) ; true ).

set_mode(Mode) :-
    retractall(mode(_)),
    assertz(mode(Mode)),
    findall(Indicator, ( Mode == leap, spied(Indicator) ), Spied),
    ( Mode == creep -> '$watch'(true, []) ; '$watch'(false, Spied) ).

% '$next_query'(-Label): A skip or a leap lasts only for its query. Label is what a prompt says of the mode.
'$next_query'(Label) :- ( is_asked_for -> Label = trace, set_mode(creep) ; Label = debug, set_mode(leap) ).

% Running

'$debug'(Goal) :-
    '$definition'(Goal, Kind, Module:Own),
    ( Kind == library -> Shown = Own ; Shown = Module:Own ),
    enter(Kind, Module:Own, Shown).

enter(Kind, Module:Own, Shown) :-
    (   Module == 'library(tracer)' -> call(Module:Own)
    ;   Kind == library -> through_ports(Shown, Module:Own)
    ;   through_ports(Shown, run_clauses(Module:Own))
    ).

run_clauses(Module:Goal) :-
    '$matching_clauses'(Module:Goal, Clauses),
    maplist(try, Clauses, Tries),
    '$try_clauses'(Tries, Goal, watched(Module)).

try(clause(Head, Body, _), Head-Body).

% Run is Body with its built-ins watched. The machine watches its other goals.
watched(Module, Body, Run) :- '$map_body'(as_step, site(Module, 0, []), Body, Run, _, _).

as_step(_, Goal, Run) --> { subsumes_term('$quiet'(_), Goal), !, arg(1, Goal, Run) }.
as_step(site(Module, _, _), Goal, Own:Step) --> { \+ has_no_ports(Module, Goal), strip_module(step(Module:Goal), Own, Step) }.

has_no_ports(Module, Goal) :- ( Goal == true ; subsumes_term(\+ _, Goal) ; '$is_control'(Goal) ; '$role'(Module, Goal, cut) ).

step(Module:Goal) :-
    (   subsumes_term('$written'(_, _), Goal) -> arg(2, Goal, Main), written_step(Module:Main, Goal)
    ;   subsumes_term('$loop'(_, _, _), Goal) -> '$inner_goal'(Module:Goal, Inner), watched(Module, Inner, Run), call(Run)
    ;   \+ mode(creep) -> call(Module:Goal)
    ;   '$definition'(Module:Goal, _, _) -> call(Module:Goal)
    ;   '$inner_goal'(Module:Goal, Inner) -> watched(Module, Inner, Run), call(Run)
    ;   '$role'(Module, Goal, _)
    ->  '$map_arguments'(as_step, site(Module, 0, []), Goal, Run, _, _), through_ports(Goal, Module:Run)
    ;   through_ports(Goal, Module:Goal)
    ).

written_step(Module:Goal, Shown) :-
    (   Goal = '$quiet'(Plain) -> through_ports(Shown, Module:Plain)
    ;   \+ mode(creep), Goal \= '$loop'(_, _, _), Goal \= call(_) -> call(Module:Goal)
    ;   '$definition'(Module:Goal, Kind, Own) -> enter(Kind, Own, Shown)
    ;   '$inner_goal'(Module:Goal, Inner) -> watched(Module, Inner, Run), through_ports(Shown, Run)
    ;   '$role'(Module, Goal, _)
    ->  '$map_arguments'(as_step, site(Module, 0, []), Goal, Run, _, _), through_ports(Shown, Module:Run)
    ;   through_ports(Shown, Module:Goal)
    ).

through_ports(Goal, Run) :-
    ( nb_current('$tracer_depth', Outer), integer(Outer) -> true ; Outer = 0 ),
    Depth is Outer + 1,
    port('Call', Depth, Goal),
    b_setval('$tracer_depth', Depth),
    ( '$is_filling_table' -> leave_often(Run, Depth, Goal) ; leave(Run, Depth, Goal) ),
    b_setval('$tracer_depth', Outer).

leave(Run, Depth, Goal) :-
    catch(call_cleanup(Run, IsLast = true), Ball, raised(Ball, Depth, Goal)),
    ( IsLast == true -> !, port('Exit', Depth, Goal) ; exit_and_redo(Depth, Goal) ).
leave(_, Depth, Goal) :- port('Fail', Depth, Goal), fail.

% A goal that waits for a table fails, and exits later. So no exit is known to be its last.
leave_often(Run, Depth, Goal) :- catch(Run, Ball, raised(Ball, Depth, Goal)), exit_and_redo(Depth, Goal).
leave_often(_, Depth, Goal) :- port('Fail', Depth, Goal), fail.

exit_and_redo(Depth, Goal) :- ( port('Exit', Depth, Goal) ; port('Redo', Depth, Goal), fail ).

raised(Ball, Depth, Goal) :- ( Ball == '$aborted' -> true ; port('Exception', Depth, Goal) ), '$rethrow'(Ball).

% Stopping

port(Port, Depth, Goal) :-
    (   mode(Mode), stops(Mode, Depth, Goal)
    ->  ( is_spied(Goal) -> Mark = (*) ; Mark = ' ' ),
        flush_output(user_output),
        format(user_error, '~N ~w ~w: (~d) ', [Mark, Port, Depth]),
        '$show_goal'(user_error, Goal),
        write(user_error, ' ? '),
        get_single_char(Code),
        ( key(Code, Action) -> true ; Action = help ),
        format(user_error, '~w~n', [Action]),
        act(Action, Port, Depth, Goal)
    ;   true
    ).

stops(creep, _, _).
stops(leap, _, Goal) :- is_spied(Goal).
stops(skip(Skipped), Depth, _) :- Depth =< Skipped.

is_spied(Goal) :- subsumes_term('$written'(_, _), Goal), !, arg(2, Goal, Main), is_spied(Main).
is_spied(Goal) :- strip_module(Goal, _, Plain), callable(Plain), functor(Plain, Name, Arity), spied(Name/Arity).

key(Code, creep) :- memberchk(Code, [-1, 0'c, 0' , 0'\n, 0'\r]).
key(0's, skip).
key(0'l, leap).
key(0'n, nodebug).
key(Code, abort) :- memberchk(Code, [0'a, 0'\x03\]).

act(creep, _, _, _) :- ( mode(creep) -> true ; set_mode(creep) ).
act(skip, Port, Depth, _) :- ( memberchk(Port, ['Call', 'Redo']) -> set_mode(skip(Depth)) ; set_mode(creep) ).
act(leap, _, _, _) :- set_mode(leap).
act(nodebug, _, _, _) :- nodebug.
act(abort, _, _, _) :- nodebug, abort.
act(help, Port, Depth, Goal) :-
    format(user_error, '   Enter or c: creep   s: skip this call   l: leap to a spy point   n: no more debugging   a: abort~n', []),
    port(Port, Depth, Goal).
