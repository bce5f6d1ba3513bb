% Limits that a program sets on its own goals. The host's limits hold beside them.
:- module(alarms, [call_with_inference_limit/3, '$alarmed'/3]).
:- meta_predicate call_with_inference_limit(0, +, -).

%! call_with_inference_limit(:Goal, +Limit, -Result): Gives each solution of Goal about Limit inferences. Result is ! for the last solution, true for another, or inference_limit_exceeded.
call_with_inference_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit),
    '$alarms'(Outer),
    catch(counted(Limit, Outer, Goal, Outcome), Ball, stopped(Ball, Outer, Outcome)),
    Result = Outcome.

counted(Limit, Outer, Goal, Outcome) :-
    call_cleanup('$alarmed'(Limit, Outer, Goal), IsLast = true),
    (   IsLast == true -> !, Outcome = !
    ;   ( Outcome = true ; '$set_alarm'(Limit), fail )
    ).
counted(_, Outer, _, _) :- '$cancel_alarms'(Outer, _), fail.

stopped(Ball, Outer, inference_limit_exceeded) :-
    '$cancel_alarms'(Outer, HasRung),
    ( Ball == inference_limit_exceeded, HasRung == true -> true ; throw(Ball) ).

'$alarmed'(When, Outer, Goal) :- '$set_alarm'(When), call(Goal), '$cancel_alarms'(Outer, _).
