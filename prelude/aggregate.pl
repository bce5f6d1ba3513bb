% Summing up all the solutions of a goal.
:- module(aggregate, [aggregate_all/3]).
:- meta_predicate aggregate_all(?, 0, -).

%! aggregate_all(+Spec, :Goal, -Result): Spec is count, sum(X), max(X), min(X), max(X, Witness), min(X, Witness), bag(X), set(X), or a term of these.
aggregate_all(Spec, Goal, Result) :-
    (   var(Spec) -> instantiation_error(Spec)
    ;   is_operation(Spec) -> summary(Spec, Goal, Result)
    ;   summaries(Spec, Goal, Result)
    ).

is_operation(count).
is_operation(sum(_)).
is_operation(max(_)).
is_operation(min(_)).
is_operation(max(_, _)).
is_operation(min(_, _)).
is_operation(bag(_)).
is_operation(set(_)).

summary(count, Goal, Count) :- summary(sum(1), Goal, Count).
summary(sum(X), Goal, Sum) :-
    State = sum(0),
    (   call(Goal), arg(1, State, SoFar), Next is SoFar + X, nb_setarg(1, State, Next), fail
    ;   arg(1, State, Sum)
    ).
summary(max(X), Goal, Max) :- extreme(max, X, Goal, Max).
summary(min(X), Goal, Min) :- extreme(min, X, Goal, Min).
summary(max(X, Witness), Goal, max(Max, Best)) :- witnessed(max, X, Witness, Goal, Max-Best).
summary(min(X, Witness), Goal, min(Min, Best)) :- witnessed(min, X, Witness, Goal, Min-Best).
summary(bag(X), Goal, Bag) :- findall(X, Goal, Bag).
summary(set(X), Goal, Set) :- findall(X, Goal, Bag), sort(Bag, Set).

extreme(Which, X, Goal, Extreme) :-
    State = best(none),
    (   call(Goal), arg(1, State, SoFar),
        (   SoFar == none -> Next is X
        ;   Which == max -> Next is max(SoFar, X)
        ;   Next is min(SoFar, X)
        ),
        Next \== SoFar, nb_setarg(1, State, Next), fail
    ;   arg(1, State, Best), Best \== none, Extreme = Best
    ).

witnessed(Which, X, Witness, Goal, Best) :-
    State = best(none),
    (   call(Goal), arg(1, State, SoFar),
        ( number(X) -> true ; must_be(number, X) ),
        ( SoFar = Record-_ -> beats(Which, X, Record) ; true ),
        nb_setarg(1, State, X-Witness), fail
    ;   arg(1, State, Best)
    ).

beats(max, X, Record) :- X > Record.
beats(min, X, Record) :- X < Record.

% Several operations at once, as in r(count, max(X)). The goal still runs only once.
summaries(Spec, Goal, Result) :-
    Spec =.. [Name|Operations],
    (   Operations = [_|_], forall(member(Operation, Operations), ( nonvar(Operation), is_operation(Operation) ))
    ->  findall(Spec, Goal, Solutions),
        maplist(summary_over(Solutions, Spec), Operations, Results),
        Result =.. [Name|Results]
    ;   domain_error(aggregate_template, Spec)
    ).

summary_over(Solutions, Spec, Operation, Result) :-
    copy_term(Spec-Operation, Solution-Copy),
    summary(Copy, member(Solution, Solutions), Result).
