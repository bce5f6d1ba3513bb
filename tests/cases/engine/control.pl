% What a cut reaches, and when a catch is active.

:- include('../drivers/named_goals').

case(cut_in_branch, X, in_branch(X)).
case(cut_in_condition, X, in_condition(X)).
case(cut_in_then, X, in_then(X)).
case(cut_in_negation, X, (n(X), \+ (!, fail))).
case(cut_in_call, X, (n(X), call(!))).
case(cut_as_variable, X, as_variable(!, X)).
case(cut_bound_before_call, X, in_call(!, X)).
case(cut_bound_before_findall, L, in_findall(!, L)).
case(cut_bound_before_catch, X, in_catch(!, X)).
case(cut_bound_too_late, X, (G = !, n(X), G)).
case(condition_bound_before_call, X, either((true -> X = then), X)).
case(cut_in_module, X, (n(X), user:!)).
case(cut_in_qualified_body, X, (n(X), user:(true, !))).
case(soft_cut, X, (n(X) *-> true ; X = none)).
case(soft_cut_else, X, (fail *-> true ; n(X))).
case(cut_in_soft_condition, X, (n(X), !, fail *-> true ; X = none)).
case(call_adds_arguments, X, call(',', n(X), !)).
case(body_is_checked_first, x, (G = (write(no), 1), call(G))).
case(exited_catch, X, (catch(n(X), _, write(wrong)), throw(late))).
case(reentered_catch, X, (catch((n(X), (X > 1 -> throw(in) ; true)), in, X = caught), X \== 1)).
case(catch_undoes_bindings, X-Y, catch((X = 1, throw(ball(X))), ball(Y), true)).
case(catch_passes_on, X, catch(catch(throw(a), b, X = inner), a, X = outer)).
case(throw_from_findall, L, findall(X, (n(X), catch(findall(Y, (n(Y), throw(t)), _), t, true)), L)).

n(1). n(2). n(3).

in_branch(X) :- ( n(X), X > 1, ! ; X = other ).
in_branch(last).
in_condition(X) :- ( n(X), !, X > 1 -> true ; X = else ).
in_condition(last).
in_then(X) :- n(X), ( X > 1 -> ! ; true ).
in_then(last).
as_variable(G, X) :- n(X), G.
in_call(G, X) :- call((n(X), G)).
in_findall(G, L) :- findall(X, (n(X), G), L).
in_catch(G, X) :- catch((n(X), G), _, true).
either(G, X) :- call((G ; X = else)).
