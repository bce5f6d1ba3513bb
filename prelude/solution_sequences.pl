% Taking some of a goal's solutions.
:- module(solution_sequences, [call_nth/2, limit/2, offset/2]).
:- meta_predicate call_nth(0, ?), limit(+, 0), offset(+, 0).

%! call_nth(:Goal, ?Nth): This is solution number Nth of Goal, counting from 1.
call_nth(Goal, Nth) :-
    (   var(Nth)
    ->  numbered(Goal, Count), Nth = Count
    ;   integer(Nth), Nth > 0
    ->  numbered(Goal, Count), Count =:= Nth, !
    ;   must_be(integer, Nth), domain_error(not_less_than_one, Nth)
    ).

%! limit(+Most, :Goal): The first Most solutions of Goal; Most may be infinite.
limit(Most, Goal) :-
    (   Most == infinite
    ->  call(Goal)
    ;   Most > 0, numbered(Goal, Count), ( Count >= Most -> ! ; true )
    ).

%! offset(+Skipped, :Goal): The solutions of Goal after the first Skipped.
offset(Skipped, Goal) :-
    (   Skipped < 0
    ->  domain_error(not_less_than_zero, Skipped)
    ;   numbered(Goal, Count), Count > Skipped
    ).

numbered(Goal, Count) :-
    Counter = count(0),
    call(Goal),
    arg(1, Counter, Before),
    Count is Before + 1,
    nb_setarg(1, Counter, Count).
