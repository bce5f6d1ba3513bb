% in place only
% A lambda that is handed an array runs as a clause, and must still do all that >> does.
main :- forall(clause(case(Name), _), ( format("~w: ", [Name]), catch(case(Name), error(Error, _), print(Error)), nl )).

copies(Goal) :- statistics(array_copies, Before), call(Goal), statistics(array_copies, After), Count is After - Before, print(Count).

case(plain) :- copies(( true, filled(plain) )).
case(in_a_term) :- copies(( true, filled(in_a_term) )).
case(fresh_each_time) :- new_array(2, 0, A), foldl([I, B, C]>>( Own = I, array_set(B, I, Own, C) ), [0, 1], A, D), var(Own), print(D).
case(shared) :- new_array(2, 0, A), foldl({Kept}/[I, B, C]>>( Kept = 7, array_set(B, I, Kept, C) ), [0, 1], A, D), print(Kept-D).
case(cut) :- new_array(1, 0, A), findall(D, call([B, C]>>( member(X, [1, 2]), array_set(B, 0, X, C), ! ), A, D), All), print(All).
case(cut_as_argument) :-
    new_array(1, 0, A), findall(D, call([Cut, B, C]>>( member(X, [1, 2]), array_set(B, 0, X, C), Cut ), !, A, D), All), print(All).
case(more_arguments) :- new_array(1, 0, A), call([B]>>array_set(B, 0, 5), A, D), print(D).
case(too_few) :- new_array(1, 0, A), catch(call([B, C, _]>>array_set(B, 0, 5, C), A, _), error(domain_error(Kind, _), _), print(Kind)).
case(constraint) :- freeze(Own, fail), new_array(1, 0, A), call([B, C]>>( Own = 1, array_set(B, 0, Own, C) ), A, D), print(D).

filled(plain) :- new_array(50, 0, A), numlist(0, 49, L), foldl([I, B, C]>>array_set(B, I, I, C), L, A, D), array_get(D, 49, 49).
filled(in_a_term) :-
    new_array(50, 0, A), numlist(0, 49, L),
    foldl([I, s(B, M), s(C, N)]>>( N is M + I, array_set(B, I, N, C) ), L, s(A, 0), Last), Last = s(_, 1225).
