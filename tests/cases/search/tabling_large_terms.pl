% scale: answers are told apart by what they are, not by how their parts are shared.
:- table large/1.

large(T) :- ( tree(14, _, T) ; doubled(14, _, T) ; tree(14, 1.5, T) ; doubled(14, 1.5, T) ; doubled(80, _, T) ).
tree(N, Leaf, T) :- ( N =:= 0 -> T = Leaf ; M is N - 1, tree(M, Leaf, A), tree(M, Leaf, B), T = A-B ).
doubled(N, Leaf, T) :- ( N =:= 0 -> T = Leaf ; M is N - 1, doubled(M, Leaf, A), T = A-A ).

main :-
    aggregate_all(count, large(_), Count), writeln(Count),
    tree(14, _, Tree), aggregate_all(count, ( large(T), T =@= Tree ), Same), writeln(Same).
