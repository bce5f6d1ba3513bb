% The one predicate on lists that counts as built in.
:- module(membership, [memberchk/2]).

%! memberchk(?X, +List): X unifies with an element of List; only the first is tried.
memberchk(X, List) :-
    '$skip_unlike'(X, List, Tail),
    (   Tail = [First|Rest]
    ->  ( X = First -> true ; memberchk(X, Rest) )
    ;   Tail \== [], type_error(list, Tail)
    ).
