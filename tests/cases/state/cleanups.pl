% State flows out of the goal that setup_call_cleanup/3 and its kin run. A cleanup sees the state at entry.
:- mode bump(inout(array(integer))).
bump(A) :- call_cleanup(A[0] := A[0] + 1, show(cleanup(A))).

show(X) :- print(X), nl.

main :-
    N := 0,
    setup_call_cleanup(Step = 2, for(_, 1, 3, N := N + Step), show(entry(N))), show(N),
    new_array(2, 0, A), A[1] := 1, bump(A), bump(A), show(A),
    with_output_to(atom(Text), for(X, A, ( write(X), N := N + 1 ))), show(Text-N),
    call_with_time_limit(60, A[1] := N), show(A),
    catch_with_backtrace(( N := 100, show(N), throw(oops) ), oops, N := N + 1), show(N),
    catch_with_backtrace(N := N + 1, _, true), show(N),
    setup_call_catcher_cleanup(true, N := N + 1, How, show(How-N)), show(N),
    findall(N, call_cleanup(( member(D, [1, 2]), N := N + D ), true), Ns), show(Ns),
    call_cleanup(N := 0, Done = yes), show(Done-N),
    for(I, 1, 9, call_cleanup(( N := N + I, ( I =:= 3 -> break ; true ) ), write(N))), nl, show(N),
    ( catch(call_cleanup(( A[0] := 50, throw(A) ), show(A)), Ball, show(Ball)) -> show(A) ; true ).
