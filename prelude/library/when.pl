% Goals that wait for a condition.
:- module(when, [when/2]).
:- meta_predicate when(+, 0).

%! when(+Condition, :Goal): Runs Goal as soon as Condition holds. That is made of `nonvar/1`, `ground/1`, `?=/2`, `,` and `;`.
when(Condition, Goal) :-
    check_condition(Condition),
    ( blocking(Condition, Variables) -> '$wait'(Variables, when(Condition, Goal)) ; call(Goal) ).

check_condition(Condition) :-
    (   var(Condition) -> instantiation_error(Condition)
    ;   ( Condition = (A, B) ; Condition = (A ; B) ) -> check_condition(A), check_condition(B)
    ;   ( Condition = nonvar(_) ; Condition = ground(_) ; Condition = ?=(_, _) ) -> true
    ;   domain_error(when_condition, Condition)
    ).

% The condition does not hold, and cannot before one of these variables is bound.
blocking(nonvar(Term), [Term]) :- var(Term).
blocking(ground(Term), [Var]) :- nonground(Term, Var).
blocking(?=(A, B), Variables) :- unifiable(A, B, [First|Rest]), '$deciding'([First|Rest], Variables).
blocking((A, B), Variables) :- ( blocking(A, Own) -> Variables = Own ; blocking(B, Variables) ).
blocking((A ; B), Variables) :- blocking(A, Left), blocking(B, Right), append(Left, Right, Variables).
