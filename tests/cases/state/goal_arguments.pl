% A subscript in a goal argument, under ^ or in a template is read at each call or solution of the inner goal.
:- meta_predicate every(0, 0), all(?, 0, -), all_after(0, ?, -), groups(?, ^, -), first_of(?, 0).

every(Generator, Goal) :- foreach(Generator, Goal).
all(Template, Goal, List) :- findall(Template, Goal, List).
all_after(Goal, Template, List) :- findall(Template, Goal, List).
groups(Template, Goal, List) :- bagof(Template, Goal, List).
first_of(Value, Goal) :- show(Value), call(Goal).

:- mode counted(in, in, inout(integer)), bags(symbolic, in, out).
:- meta_predicate counted(0, 0, ?), bags(?, ^, -).
counted(Generator, Goal, Calls) :- foreach(Generator, Goal), Calls := Calls + 1.
bags(Template, Goal, List) :- bagof(Template, Goal, List).

with_modes(A) :-
    Calls := 0, counted(between(0, 2, I), A[I] > 0, Calls), show(Calls),
    findall(L, bags(A[J], K^( between(0, 2, J), between(0, 2, K), A[J] < A[K] ), L), Ls), show(Ls).

show(X) :- print(X), nl.

instances(A) :-
    ( foreach(between(0, 2, I), A[I] > 0) -> show(yes) ; show(no) ),
    ( foreach(between(0, 2, I), A[I] > 1) -> show(yes) ; show(no) ),
    new_array(3, _, B), every(between(0, 2, J), B[J] is A[J] * 2), show(B),
    foreach(( between(0, 2, K), A[K] < 2 ), Same = A[K]), show(Same),
    N := 1, foreach(member(X, [1, 2]), ( N := N + X, write(N) )), show(N).

quantified(A) :-
    findall(N, aggregate(count, I^( between(0, 2, I), A[I] > 0 ), N), Ns), show(Ns),
    findall(Odd-Sum, aggregate(sum(A[I]), I^( between(0, 2, I), Odd is I mod 2 ), Sum), Sums), show(Sums),
    findall(S, aggregate(sum(A[I]), between(0, 2, I), S), Ss), show(Ss),
    findall(C, aggregate(count, A[I], I^between(0, 2, I), C), Cs), show(Cs),
    findall(L, groups(I, J^( between(0, 2, I), between(0, 2, J), A[I] < A[J] ), L), Ls), show(Ls),
    findall(L, groups(A[I], I^between(0, 2, I), L), Elements), show(Elements).

templates(A) :-
    findall(Batch, findnsols(A[0], A[I], between(0, 2, I), Batch), Batches), show(Batches),
    aggregate_all(sum(A[I]), A[I], between(0, 2, I), Sum), show(Sum),
    findall(J, order_by([desc(A[J]), desc(J)], between(0, 2, J)), Ordered), show(Ordered),
    findall(K, distinct(A[K], between(0, 2, K)), Distinct), show(Distinct),
    findall(X, distinct(( X = A[0] ; X = A[1] ; X = A[2] )), Xs), show(Xs),
    N := 10, once(findnsols(5, N, ( member(D, [1, 2]), N := N + D ), Ns)), show(N-Ns).

% The index is unbound in one call, and bound in the other.
own(A, I) :- all(A[I], between(0, 2, I), List), show(List).
known(A, I) :- first_of(A[I], I > 0).

main :-
    A = array(1, 1, 3), instances(A), quantified(A), templates(A),
    all(I-A[I], between(1, 2, I), Pairs), all_after(member(J, [2, 0]), A[J], List), show(Pairs/List),
    own(A, _), own(A, 2), known(A, 2), with_modes(A).
