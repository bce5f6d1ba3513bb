% in place only
% Ordinary ways to write a loop over an array. In none can an older version still be read, so none copies it.
peek(A, I, V) :- V = A[I].
undeclared_reader(R) :- new_array(300, 0, A), for(I, 1, 200, ( peek(A, I-1, V), A[I] := V + 1 )), R = A[200].

:- mode look(in, in, out).
look(A, I, V) :- V = A[I].
untyped_in(R) :- new_array(300, 0, A), for(I, 1, 200, ( look(A, 1, V), A[I] := V + 1 )), R = A[200].

built_in_readers(R) :-
    new_array(300, 1, A),
    for(I, 1, 200, ( array_get(A, 0, V), arg(I, A, W), assertion(A[I] >= 0), A[I] := V + W )), R = A[200].

named_row(R) :-
    new_array([2, 300], 0, M), for(I, 1, 200, ( Row = M[0], V is Row[I-1] + 1, M[0][I] := V )), R = M[0][200].

take_and_put_back(R) :-
    new_array([2, 300], 0, M), for(I, 1, 200, ( Row := M[1], Row[I] := I, M[1] := Row )), R = M[1][200].

two_buffers(R) :-
    new_array(300, 0, A), new_array(300, 0, B),
    for(I, 1, 200, ( B[I] := A[I-1] + 1, T = A, A := B, B := T )), R = A[200].

:- mode mark(in, inout).
mark(I, A) :- A[I] := I.
folded(R) :- new_array(300, 0, A0), numlist(1, 200, Is), foldl(mark, Is, A0, A), R = A[200].

lambda(R) :-
    new_array(300, 1, A), for(I, 2, 200, ( maplist([K, V]>>(V = A[K]), [0, 1], [X, Y]), A[I] := X + Y )), R = A[200].

:- mode count(in, inout).
count(I, Tally) :- Tally = tally(A, N), A[I] := N, M is N + 1, Tally := tally(A, M).
in_a_term(R) :- new_array(300, 0, A), T = tally(A, 0), for(I, 1, 200, count(I, T)), T = tally(B, _), R = B[200].

fresh_before_a_choice(R) :- new_array(300, 0, A), aggregate_all(count, ( between(1, 200, I), A[I] := 1, A[1] > 0 ), R).

report(Name) :-
    statistics(array_copies, Before), call(Name, Result), statistics(array_copies, After), Copies is After - Before,
    ( Copies =< 2 -> Cost = in_place ; Cost = copies(Copies) ), print(Name-Result-Cost), nl.
main :-
    maplist(report, [undeclared_reader, untyped_in, built_in_readers, named_row, take_and_put_back, two_buffers,
                     folded, lambda, in_a_term, fresh_before_a_choice]).
