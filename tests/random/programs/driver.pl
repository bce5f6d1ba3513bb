% What the random programs call, and a reference interpreter for them.

:- dynamic fact/2, rule/1, outdates/0.

% Writes the first answers to a query, how it ended, and the facts that it left.
report(Query, Goal) :-
    retractall(fact(_, _)),
    add(z, 1, a), add(z, 2, f(_)), add(z, a, 1),
    nb_setval(answers, 0),
    catch(answers(Query, Goal), Ball, raised(Ball)),
    findall(Key-Value, clause(fact(Key, Value), _), Facts),
    say(Facts), nl.

answers(Query, Goal) :-
    call(Goal), say(Query),
    nb_getval(answers, Before), Count is Before + 1, nb_setval(answers, Count),
    Count >= 20, !.
answers(_, _).

% Which of two faulty operands is complained of is not defined.
raised(error(_, _)) :- !, say(error).
raised(Ball) :- say(Ball).

% Changing a flag and changing it back means nothing, but sends all running code round its shortcuts.
outdate :- outdates, !, set_prolog_flag(occurs_check, true), set_prolog_flag(occurs_check, false).
outdate.

say(_) :- outdate, fail.
say(Term) :- cyclic_term(Term), !, write('cyclic ').
say(Term) :- copy_term_nat(Term, Copy), numbervars(Copy, 0, _), writeq(Copy), write(' ').

add(End, Key, Value) :- add(End, Key, Value, true).

add(_, Key, Value, Body) :- cyclic_term(Key-Value-Body), !.
add(_, _, _, _) :- snapshot(Clauses), length(Clauses, Count), Count > 10, !.
add(a, Key, Value, Body) :- asserta((fact(Key, Value) :- Body)).
add(z, Key, Value, Body) :- assertz((fact(Key, Value) :- Body)).

snapshot(Clauses) :- findall((fact(K, V) :- Body)-Ref, clause(fact(K, V), Body, Ref), Clauses).

% A program says which module it expects each such goal to run in.
is_in(Module) :- Module == user.
other:is_in(Module) :- Module == other.

% Binding Var shows in Echo. The order in which such hooks run makes no difference.
watch(Var, Echo) :- var(Var), !, put_attr(Var, user, Echo).
watch(_, _).

attr_unify_hook(Echo, Value) :- outdate, Echo = f(Value).

% solve(Goal, Signal) gives `go` for each answer, and `cut` when it backtracks into a cut.
interpret(Goal) :- solve(Goal, Signal), ( Signal == cut, !, fail ; true ).

solve(!, Signal) :- !, cut_signal(Signal).
solve((A, B), Signal) :- !, solve(A, First), solve_after(First, B, Signal).
solve((If -> Then ; Else), Signal) :- !, choose(If, Then, Else, Branch), solve(Branch, Signal).
solve((If *-> Then ; Else), Signal) :- !, choose_softly(If, Then, Else, held(no), Branch), solve(Branch, Signal).
solve((A ; B), Signal) :- !, either(A, B, Branch), solve(Branch, Signal).
solve((If -> Then), Signal) :- !, solve((If -> Then ; fail), Signal).
solve((If *-> Then), Signal) :- !, solve((If *-> Then ; fail), Signal).
solve(\+ Goal, Signal) :- !, solve((Goal -> fail ; true), Signal).
solve(_:Goal, Signal) :- !, solve(Goal, Signal).
solve(is_in(_), go) :- !.
solve(fact(K, V), go) :- !, visible((fact(K, V) :- Body), _), solve(Body, Signal), ( Signal == cut, !, fail ; true ).
solve(retract(_:fact(K, V)), go) :- !, take((fact(K, V) :- true)).
solve(retract(_:Rule), go) :- !, take(Rule).
solve(ignore(Goal), Signal) :- !, solve((Goal -> true ; true), Signal).
solve(once(Goal), Signal) :- !, solve((Goal -> true ; fail), Signal).
solve(forall(Each, Test), Signal) :- !, solve(\+ (call(Each), \+ Test), Signal).
solve(call(Goal), go) :- !, interpret(Goal).
solve(call(Partial, Last), go) :- !, Partial =.. Parts, append(Parts, [Last], All), Goal =.. All, interpret(Goal).
solve(findall(Template, Goal, List), go) :- !, findall(Template, interpret(Goal), Found), same(Found, List).
solve(catch(Goal, Ball, Recovery), go) :- !, catch(interpret(Goal), Ball, interpret(Recovery)).
solve(Goal, go) :- functor(Goal, Name, _), atom_concat(p, _, Name), !, resolve(Goal).
solve(Goal, go) :- call(Goal).

resolve(Goal) :- rule(Rule), same(Rule, (Goal :- Body)), solve(Body, Signal), ( Signal == cut, !, fail ; true ).

% The logical update view: a goal sees the clauses that there were when it was called.
visible(Clause, Ref) :- snapshot(Clauses), member(Clause-Ref, Clauses).

% A clause is erased before the hooks of attributed variables run.
take(Clause) :- copy_term_nat(Clause, Plain), visible(Plain, Ref), ignore(erase(Ref)), same(Clause, Plain).

cut_signal(go).
cut_signal(cut).

solve_after(cut, _, cut).
solve_after(go, Goal, Signal) :- solve(Goal, Signal).

choose(If, Then, _, Branch) :- interpret(If), !, same(Branch, Then).
choose(_, _, Else, Else).

choose_softly(If, Then, _, Held, Then) :- interpret(If), nb_setarg(1, Held, yes).
choose_softly(_, _, Else, held(no), Else).

either(A, _, A).
either(_, B, B).

same(Term, Term).
