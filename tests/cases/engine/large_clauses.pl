% Clauses and goals that are too large to compile at once behave like any other.
% scale: each collection would go over the large terms.

:- include('../drivers/named_goals').

case(cut_after_large_head, R, (length(L, 9000), assertz((a(L, first) :- !)), assertz(a(_, second)), a(_, R))).
case(cut_in_long_body, X, (goals(5000, true, (n(X), !), B), assertz((b(X) :- B)), assertz(b(last)), b(X))).
case(cut_in_long_goal, X, (goals(200, true, !, B), call((n(X), B)))).
case(cut_after_many_arguments, X, (functor(Wide, skip, 16), between(10, 40, N), goals(N, Wide, (!, true), B), call((n(X), B)), X > 1)).
case(many_variables, S, (length(L, 1500), assertz((c(S) :- maplist(=(1), L), sum_list(L, S))), c(S))).
case(long_disjunction, X, (choices(3000, X, B), assertz((d(X) :- B)), d(X), X < 3)).

n(1). n(2).
skip(_, _, _, _, _, _, _, _, _, _, _, _, _, _, _, _).

goals(0, _, Last, Last) :- !.
goals(N, Goal, Last, (Goal, Rest)) :- M is N - 1, goals(M, Goal, Last, Rest).

choices(0, _, fail) :- !.
choices(N, X, (X = N ; Rest)) :- M is N - 1, choices(M, X, Rest).
