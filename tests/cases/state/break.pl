% break ends the innermost loop, and the state of its last pass flows out.
:- mode first_over(in(integer), in(array(integer)), out).
first_over(Limit, Row, Found) :-
    Found := none,
    for(I, 0, array_size(Row) - 1, ( Row[I] > Limit -> Found := I, break ; true )).

show(X) :- print(X), nl.

nested :-
    Log := [],
    for(I, 1, 5,
        (   I =:= 4 -> break
        ;   for(J, [a, b, c], ( Log := [I-J|Log], ( J == b -> break ; true ) )), ( I =:= 3 -> break ; true )
        )),
    show(Log).

caught :-
    Sum := 0,
    for(X, array(1, 2, 3, 4), catch(( Sum := Sum + X, ( X =:= 2 -> break ; true ) ), _, true)),
    for(X, [1, oops, 3], catch(Sum := Sum + X, _, ( Sum := Sum * 10, break ))),
    show(Sum).

wrapped :-
    N := 0,
    while(true, ( N := N + 1, ignore(( N >= 3, break )) )),
    while(true, ( N := N + 1, !, once(( N < 6 ; break )) )),
    while(( N := N + 1, N < 100 ), call(user:break)),
    show(N).

% Backtracking finds the other way through a pass.
choices :- findall(Last, ( Last := 0, for(I, 1, 3, ( Last := I, ( break ; true ) )) ), All), show(All).

main :-
    first_over(4, array(3, 6, 9), A), first_over(9, array(3, 6, 9), B), show(A-B),
    nested, caught, wrapped, choices,
    for(I, 9, 1, -2, ( write(I), ( I < 6 -> break ; true ) )), nl,
    for(_, [], break), for(_, 1, 2, break),
    Built = for(K, 1, 5, ( write(K), ( K > 1 -> break ; true ) )), call(Built), nl.
