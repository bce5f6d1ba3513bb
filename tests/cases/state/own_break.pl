% A program's own break/0 and new_array/3 are goals like any other.
main :-
    N := 0, for(I, 1, 3, ( break, N := N + I, break )), print(N), nl,
    new_array(1 + 2, 0, A), print(A), nl,
    Built = for(_, [a, b], break), call(Built), nl.

break :- write('.').
new_array(Size, _, Size).
