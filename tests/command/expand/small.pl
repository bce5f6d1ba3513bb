% Sums, with a loop and a branch.
:- initialization(main).
:- const bonus = 10.

:- mode gains(symbolic, out).
gains(Last, Sum) :- Sum := 0, for(I, -1, Last, ( I > 0 -> Sum := Sum + I ; true )).    % losses do not count

main :-
    gains(3, Sum),
    bonus(Bonus), Sum := Sum + Bonus,
    print(Sum), nl.

:- X := 1, X := X * 2, print(X), nl.
