% Each line shows the answers to a call, and how many tabled clauses it took to get them.
:- table follows/2, read_by/2, kept/1 as opaque, above/1, counted/1, auditing/0, audited/1, risky/0, safe/1, scoped/1.
:- dynamic fact/2, deep/1, rule/1, count/1, seen/1, is_broken/0, reference/1.

ran :- nb_getval(runs, Runs), Next is Runs + 1, nb_setval(runs, Next).

ask(Goal) :-
    nb_getval(runs, Before), findall(Goal, Goal, All), nb_getval(runs, After), Runs is After - Before,
    msort(All, Sorted), \+ \+ ( numbervars(Sorted, 0, _), print(Sorted-Runs) ), nl.

% The counter is a global variable that no table reads: it is bumped behind their backs.
:- table bump/1 as opaque.
bump(_) :- ran.
counting :- X is random(1 << 60), bump(X).

follows(Goal, Result) :- counting, catch(( call(Goal) -> Result = yes ; Result = no ), error(_, _), Result = error).
read_by(Goal, Goal) :- counting, call(Goal).
kept(X) :- counting, fact(kept, X).
above(X) :- counting, kept(X).

after(Change, Goal) :- \+ \+ follows(Goal, _), call(Change), ask(follows(Goal, _)).

unmatched :-
    after(assertz(fact(b, 1)), fact(a, 1)), after(assertz(fact(a, 2)), fact(a, 1)), after(assertz(fact(c, _)), fact(a, 1)),
    after(assertz(deep(f(g(2)))), deep(f(g(1)))), after(assertz(( rule(b) :- fail )), rule(a)),
    after(assertz(new_predicate(1)), fact(a, 1)), after(set_flag(other, 1), get_flag(own, 0)),
    after(use_module(library(ugraphs)), fact(a, 1)), after(nb_setval(other, 1), nb_current(own, _)).

matched :-
    after(assertz(fact(a, 1)), fact(a, 1)), after(retract(fact(a, 1)), fact(a, 1)), after(assertz(fact(_, 1)), fact(a, 1)),
    after(assertz(fact(d, _)), fact(d, 7)), after(assertz(deep(f(_))), deep(f(g(1)))), after(retractall(deep(_)), \+ deep(_)),
    after(assertz(( rule(a) :- fact(d, 1) )), rule(a)), after(retractall(fact(_, _)), rule(a)),
    after(assertz(later(1)), later(1)), after(abolish(later/1), later(1)), after(assertz(hook), current_predicate(hook/0)),
    after(assertz(fresh(1)), clause(fresh(_), true)), after(assertz(listed(1)), current_predicate(listed/_)),
    after(set_flag(own, 1), get_flag(own, 0)), after(recorda(key, 1), recorded(key, _)),
    after(create_prolog_flag(own, 1, []), current_prolog_flag(own, 1)), after(set_prolog_flag(unknown, fail), absent),
    set_prolog_flag(unknown, error),
    after(assertz(fresh(2), Reference), predicate_property(fresh(_), number_of_clauses(2))),
    assertz(reference(Reference)), after(erase(Reference), is_there).

is_there :- reference(Reference), clause(_, true, Reference).

% An atom that nothing else names may be freed, and come back under another number.
renumbered :-
    assertz(( has_made :- atom_concat(made, '_here', Atom), fact(Atom, _) )),
    after(( garbage_collect_atoms, atom_concat(in, between, _), atom_concat(made, '_here', Again), assertz(fact(Again, 1)) ), has_made).

globals :-
    after(nb_setval(own, 1), nb_current(own, 1)), after(nb_setval(own, 1), nb_getval(own, 1)), after(nb_delete(own), nb_current(own, 1)),
    nb_setval(box, box(1)), after(( nb_getval(box, Box), nb_setarg(1, Box, 2) ), nb_getval(box, box(1))),
    b_setval(mood, calm),
    \+ \+ ( b_setval(mood, cross), ask(follows(b_getval(mood, calm), _)) ), ask(follows(b_getval(mood, calm), _)),
    ask(scoped(_)).

scoped(Result) :- ( b_setval(mood, cross) ; true ), follows(b_getval(mood, calm), Result).

counted(N) :- counting, retract(count(C)), D is C + 1, assertz(count(D)), ( N > 0 -> M is N - 1, counted(M) ; true ).
auditing :- counting, assertz(seen(one)).
audited(Result) :- counting, ( seen(one) -> Result = yes ; Result = no ), auditing.

own_changes :-
    assertz(count(0)), ask(counted(3)), ask(counted(5)), ask(counted(2)),
    retract(count(6)), assertz(count(0)), ask(counted(2)),
    ask(audited(_)), ask(audited(_)), ask(audited(_)).

risky :- ( is_broken -> throw(broken) ; true ).
safe(Result) :- counting, catch(( risky, Result = fine ), broken, Result = recovered).

main :-
    nb_setval(runs, 0),
    forall(member(Part, [unmatched, matched, renumbered, globals, own_changes]), ( writeln(Part), call(Part) )),
    writeln(others),
    assertz(fact(kept, 1)), ask(above(_)), assertz(fact(kept, 2)), ask(above(_)), abolish_all_tables, ask(above(_)),
    assertz(is_broken), ask(safe(_)), retract(is_broken), ask(safe(_)),
    forall(read_by(fact(kept, _), fact(_, Old)), ( New is Old + 10, assertz(fact(kept, New)) )), ask(read_by(fact(kept, _), _)).
