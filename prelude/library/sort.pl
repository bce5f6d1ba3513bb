% Sorting by an order of the program's own.
:- module(sort, [predsort/3]).
:- meta_predicate predsort(3, +, -).

%! predsort(:Compare, +List, -Sorted): Sorts by call(Compare, Order, A, B), and drops B where Order is =.
predsort(Compare, List, Sorted) :-
    length(List, Length),
    sort_front(Length, Compare, List, [], Result),
    Sorted = Result.

% Sorts the first Length elements of List, which Rest follows.
sort_front(Length, Compare, List, Rest, Sorted) :-
    (   Length > 1
    ->  Half is Length // 2, OtherHalf is Length - Half,
        sort_front(Half, Compare, List, Middle, Xs),
        sort_front(OtherHalf, Compare, Middle, Rest, Ys),
        merge(Xs, Ys, Compare, Sorted)
    ;   Length =:= 1
    ->  List = [X|Rest], Sorted = [X]
    ;   List = Rest, Sorted = []
    ).

merge(Xs, Ys, Compare, Merged) :-
    (   Xs = [X|_], Ys = [Y|_]
    ->  call(Compare, Order, X, Y), merge(Order, Xs, Ys, Compare, Merged)
    ;   Xs == []
    ->  Merged = Ys
    ;   Merged = Xs
    ).

merge(<, [X|Xs], Ys, Compare, [X|Merged]) :- merge(Xs, Ys, Compare, Merged).
merge(=, [X|Xs], [_|Ys], Compare, [X|Merged]) :- merge(Xs, Ys, Compare, Merged).
merge(>, Xs, [Y|Ys], Compare, [Y|Merged]) :- merge(Xs, Ys, Compare, Merged).
