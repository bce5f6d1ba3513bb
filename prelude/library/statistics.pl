% Timing a goal.
:- module(statistics, [time/1, statistics/0]).
:- meta_predicate time(0).

%! time(:Goal): Runs Goal, and reports the inferences and time so far whenever it succeeds, fails or raises.
time(Goal) :-
    usage(Start),
    (   catch(Goal, Ball, ( report(Start), throw(Ball) ))
    *-> report(Start)
    ;   report(Start),
        fail
    ).

%! statistics: Reports the inferences, time and memory that the engine has used.
statistics :-
    report(usage(0, 0, 0)),
    statistics(memory, [Bytes, _]),
    statistics(collections, Collections),
    format(user_error, "% ~D bytes in use, after ~D collections~n", [Bytes, Collections]).

usage(usage(Inferences, Cpu, Wall)) :-
    statistics(inferences, Inferences),
    statistics(cputime, Cpu),
    '$uptime'(Wall).

report(usage(Inferences0, Cpu0, Wall0)) :-
    usage(usage(Inferences1, Cpu1, Wall1)),
    Inferences is Inferences1 - Inferences0,
    Cpu is Cpu1 - Cpu0,
    Wall is Wall1 - Wall0,
    format(user_error, "% ~D inferences, ~3f CPU in ~3f seconds~n", [Inferences, Cpu, Wall]).
