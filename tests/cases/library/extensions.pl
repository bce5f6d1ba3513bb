% What the differential tests cannot show: subseq/3, types of the program's own, and large inputs.
:- multifile error:has_type/2.

error:has_type(even, X) :- integer(X), X mod 2 =:= 0.

case(Some-Others, subseq([a,b], Some, Others)).
case(List, subseq(List, [a], [b,c])).
case(ok, must_be(list(even), [2,4])).
case(ok, must_be(even, 3)).
case(ok, must_be(odd, 3)).
case(Y, foreach(member(X, [1,2]), member(X-Y, [1-a,1-b,2-b,2-c]))).
case(Length, ( findnsols(1000, N, between(1, 1001, N), Batch), length(Batch, Length) )).
case(Count, ( randset(3, 1000000000000, Set), length(Set, Count) )).
case(Pairs, ( list_to_rbtree([a-2,a-1], Tree), rb_visit(Tree, Pairs) )).
case(ok, put_assoc(key, not_a_tree, value, _)).
case(ok, ord_union(_, [a], _)).

main :-
    forall(case(Answer, Goal),
           ( catch(findall(Answer, Goal, Outcome), error(Outcome, _), true), writeq(Outcome), nl )).
