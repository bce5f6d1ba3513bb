% Timing a goal.
:- module(statistics, [time/1, call_time/2, call_time/3, profile/1, statistics/0]).
:- meta_predicate time(0), call_time(0, -), call_time(0, -, -), profile(0).

%! time(:Goal): Runs Goal, and reports the inferences, the time and any copies of arrays, whenever it succeeds, fails or raises.
time(Goal) :-
    copies(Copies),
    usage(Start),
    (   catch(Goal, Ball, ( report(Start, Copies), throw(Ball) ))
    *-> report(Start, Copies)
    ;   report(Start, Copies),
        fail
    ).

%! call_time(:Goal, -Time): Time is a dict of the `cpu` and `wall` seconds and the `inferences` that Goal has taken.
call_time(Goal, Time) :- usage(Start), call(Goal), taken(Start, Time).

%! call_time(:Goal, -Time, -Result): The same, where Result is `true`, `false` or `throw(Ball)`.
call_time(Goal, Time, Result) :-
    usage(Start),
    ( catch(( Goal, Own = true ), Ball, Own = throw(Ball)) *-> true ; Own = false ),
    taken(Start, Time),
    Result = Own.

taken(usage(Inferences0, Cpu0, Wall0), time{cpu: Cpu, inferences: Inferences, wall: Wall}) :-
    usage(usage(Inferences1, Cpu1, Wall1)),
    Inferences is Inferences1 - Inferences0,
    Cpu is Cpu1 - Cpu0,
    Wall is Wall1 - Wall0.

%! profile(:Goal): Runs Goal once, and reports the predicates in which it spent most of its time.
profile(Goal) :- setup_call_cleanup('$start_profile'(Outer), once(Goal), show_profile(Outer)).

show_profile(Outer) :- '$end_profile'(Outer, Table), write(user_error, Table).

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

report(Start) :-
    taken(Start, time{cpu: Cpu, inferences: Inferences, wall: Wall}),
    format(user_error, "% ~D inferences, ~3f CPU in ~3f seconds~n", [Inferences, Cpu, Wall]).

copies(Count-Sizes) :- statistics(array_copies, Count), '$copied'(Sizes).

report(Start, Count0-Sizes0) :-
    report(Start),
    copies(Count1-Sizes1),
    Count is Count1 - Count0,
    (   Count =:= 0 -> true
    ;   increases(Sizes1, Sizes0, Sizes),
        sum_list(Sizes, Elements),
        ( Count =:= 1 -> Copies = 'copy of an array' ; Copies = 'copies of arrays' ),
        format(user_error, "% ~D ~w, ~D elements in all", [Count, Copies, Elements]),
        (   busiest_line(Sizes, Most, File:Line)
        ->  format(user_error, "; ~D of them at ~w:~d~n", [Most, File, Line])
        ;   nl(user_error)
        )
    ).

increases([], _, []).
increases([New|News], Olds0, [Increase|Increases]) :-
    ( Olds0 = [Old|Olds] -> Increase is New - Old ; Olds = [], Increase = New ),
    increases(News, Olds, Increases).

busiest_line(Sizes, Most, Name:Line) :-
    aggregate(max(Sum, Place), aggregate(sum(Size), line_size(Sizes, Place, Size), Sum), max(Most, File:Line)),
    file_base_name(File, Name).

line_size(Sizes, File:Line, Size) :- nth0(Position, Sizes, Size), Size > 0, '$copier'(Position, File, Line).
