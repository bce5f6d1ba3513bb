% in place only
% A program's own definitions win, wherever they stand, and leave subscripts alone.
main :-
    A = array(a, b), X := A[1], for(1, 2, 3, X), while(x, y),
    new_array(1, 2, 3), array_size(A, Size), array_get(A, 0, Got), print(Size-Got), nl,
    findall(I-A[I], true, All), print(All), nl,
    for(E, A, print(E)), nl,
    own(A), print(A), nl.

Left := Right :- Left = own(Right).
for(A, B, C, D) :- print(for(A, B, C, D)), nl.
while(A, B) :- print(while(A, B)), nl.
new_array(_, _, _).
array_size(A, size(A)).
array_get(_, _, got).
array_set(_, _, _, set).
between(_, _, none).

:- mode own(inout(array(term))), last(inout(term)).
own(A) :- last(A[0]).
last(_).
