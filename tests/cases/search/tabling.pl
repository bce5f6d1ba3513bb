% Recursion, grammar rules, modes, answer modes and abolition.
:- table path/2, expr//1, [twice/1, open/2].
:- table far(_, max), route(_, lattice(shorter/3)), span(_, min, max), early(first), late(last).
:- table bump/1, fill/3, least(_, min), graph:reach/1.
:- table fact/1, each/2, fresh/1.
:- dynamic fact/1.
:- meta_predicate each(1, ?).

edge(a, b). edge(b, c). edge(c, a). edge(c, d). edge(a, e). edge(e, c).
path(X, Y) :- path(X, Z), edge(Z, Y).
path(X, Y) :- edge(X, Y).

expr(V) --> expr(A), [-], [B], { V is A - B }.
expr(V) --> [V], { integer(V) }.

twice(X) :- writeln(computing), member(X, [1, 1.0, "s", 1, "s", 1.0]).
open(X, X). open(_, _). open(Y, Y).

far(k, N) :- member(N, [3, 9, 4]).
span(K, N, N) :- member(K-N, [a-2, b-5, a-1, a-7]).
early(X) :- member(X, [b, a, c]).
late(X) :- member(X, [b, a, c]).

% Of two equals this prefers the newer, and there are two ways to c.
shorter(A, B, Best) :- length(A, M), length(B, N), ( M < N -> Best = A ; Best = B ).
route(a, [a]).
route(Y, [Y|Path]) :- edge(X, Y), route(X, Path).

:- mode bump(inout(array(integer))), fill(in(integer), inout(array(integer))), least(in(integer), inout(integer)).
bump(_).
bump(A) :- bump(A), A[0] < 2, A[0] := A[0] + 1.
fill(V, A) :- A[1] := V.
least(Step, N) :- ( N := N + Step ; N := N - Step ).
bumped(Old, New) :- A := array(0, 0), A[1] := 5, Old = A, bump(A), A[1] := A[1] + 1, New = A.

graph:reach(1).
graph:(reach(N) :- reach(M), N is M mod 3 + 1).

each(Goal, X) :- call(Goal, X).
fresh(Atom) :- atom_concat(made_, here, Atom).

all(Template, Goal) :- findall(Template, Goal, Found), msort(Found, Sorted), \+ \+ ( numbervars(Sorted, 0, _), print(Sorted) ), nl.
refused(Goal) :- catch(Goal, error(Formal, _), ( ( Formal = type_error(Type, _) -> print(Type) ; print(Formal) ), nl )).

main :-
    all(Y, path(a, Y)), all(X, path(X, X)), all(X, path(d, X)),
    all(V, phrase(expr(V), [9, -, 3, -, 2])),
    all(X, twice(X)), all(X, twice(X)),
    aggregate_all(count, open(_, _), Open), writeln(Open),
    all(N, far(k, N)), all(yes, far(k, 4)), all(K-L-H, span(K, L, H)), all(X, early(X)), all(X, late(X)),
    all(Y-N, ( route(Y, Path), length(Path, N) )),
    all(A, bump(array(0), A)), all(A, fill(7, array(0, 0), A)), all(N, least(2, 10, N)),
    all(Old-New, bumped(Old, New)), all(Old-New, bumped(Old, New)),
    all(N, graph:reach(N)), all(N, graph:each(reach, N)),
    assertz(fact(1)), assertz(fact(1)), all(X, fact(X)),
    assertz(fact(2)), all(X, fact(X)), abolish_all_tables, all(X, fact(X)),
    all(Y, ( path(a, Y), abolish_all_tables )),
    \+ \+ fresh(_), garbage_collect_atoms, all(X, fresh(X)),
    call_cleanup(far(k, _), writeln(deterministic)),
    Cyclic = f(Cyclic), refused(path(Cyclic, _)),
    refused(table(_)), refused(table(p(_, best))), refused(table(atom_length/2)),
    listing(path/2).
