% Timing a goal.
:- module(statistics, [time/1, profile/1, statistics/0]).
:- meta_predicate time(0), profile(0).

%! time(:Goal): Runs Goal, and reports the inferences, the time and any copies of arrays, whenever it succeeds, fails or raises.
time(Goal) :-
    copies(Copies),
    usage(Start),
    (   catch(Goal, Ball, ( report(Start, Copies), throw(Ball) ))
    *-> report(Start, Copies)
    ;   report(Start, Copies),
        fail
    ).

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

report(usage(Inferences0, Cpu0, Wall0)) :-
    usage(usage(Inferences1, Cpu1, Wall1)),
    Inferences is Inferences1 - Inferences0,
    Cpu is Cpu1 - Cpu0,
    Wall is Wall1 - Wall0,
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
