% A limit on the time of a goal. The host's limits hold beside it.
:- module(time, [call_with_time_limit/2]).
:- meta_predicate call_with_time_limit(+, 0).

%! call_with_time_limit(+Seconds, :Goal): Runs Goal once, and raises time_limit_exceeded if that takes longer than Seconds.
call_with_time_limit(Seconds, Goal) :-
    ( Seconds > 0 -> Length is float(Seconds) ; throw(time_limit_exceeded) ),
    '$alarms'(Outer),
    (   catch('$alarmed'(Length, Outer, Goal), Ball, ( '$cancel_alarms'(Outer, _), throw(Ball) ))
    ->  true
    ;   '$cancel_alarms'(Outer, _), fail
    ).
