% A call sees the clauses as they were when it began, and an index leaves no choice point behind.

:- dynamic row/3.

:- include('../drivers/named_goals').

case(assertz, N, (fill, row(N, 0, _), assertz(row(new, 0, x)))).
case(asserta, N, (fill, row(N, 0, _), asserta(row(new, 0, x)))).
case(retract_ahead, N, (fill, row(N, 0, _), retractall(row(_, _, _)))).
case(retract_and_add, N, (fill, retract(row(N, 0, T)), assertz(row(N, 0, T)))).
case(later_call, Ns, (fill, once(row(_, 0, _)), asserta(row(a, _, x)), assertz(row(z, 0, x)), findall(N, row(N, 0, _), Ns))).
case(index_built_midway, N-M, (fill, row(N, 0, _), retract(row(N, _, _)), once(row(M, _, f(_))))).
case(rule_erases_itself, X, (assertz((row(r, r, X) :- retractall(row(r, _, _)), garbage_collect, X = on)), row(r, r, X))).
case(clause, B, (fill, assertz((row(1, r, G) :- G, !)), clause(row(1, _, _), B))).
case(first_argument, D, (fill, is_last(row(7, _, _), D))).
case(third_argument, D, (fill, is_last(row(_, _, f(20)), D))).
case(static_keys, D, (member(K, [a, 1, f(_), [_], []]), is_last(kind(K, _), D))).
case(static_second_argument, D, is_last(kind(_, atom), D)).

fill :- retractall(row(_, _, _)), forall(between(1, 20, N), ( M is N mod 5, assertz(row(N, M, f(N))) )).

is_last(Goal, Last) :- call_cleanup(Goal, Done = true), ( Done == true -> Last = last ; Last = more ).

kind(a, atom). kind(1, integer). kind(f(_), structure). kind([_|_], list). kind([], nil).
