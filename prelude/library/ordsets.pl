% Sets as lists in the standard order, without duplicates.
:- module(ordsets, [
    is_ordset/1, list_to_ord_set/2, ord_empty/1, ord_seteq/2, ord_memberchk/2, ord_subset/2,
    ord_add_element/3, ord_del_element/3, ord_selectchk/3, ord_disjoint/2, ord_intersect/2, ord_intersect/3,
    ord_union/2, ord_union/3, ord_union/4, ord_intersection/2, ord_intersection/3, ord_intersection/4,
    ord_subtract/3, ord_symdiff/3
]).

% Only the first cell is checked, so that an operation need not walk the whole set.
must_be_set(Set) :- ( nonvar(Set), ( Set = [_|_] ; Set == [] ) -> true ; must_be(list, Set) ).

%! is_ordset(@Term): Term is a list in the standard order, without duplicates.
is_ordset(Term) :- is_list(Term), sort(Term, Sorted), Sorted == Term.

%! list_to_ord_set(+List, -Set): Set has the elements of List.
list_to_ord_set(List, Set) :- sort(List, Set).

%! ord_empty(?Set): Set has no elements.
ord_empty([]).

%! ord_seteq(+Xs, +Ys): The two sets have the same elements.
ord_seteq(Xs, Ys) :- Xs == Ys.

%! ord_memberchk(@X, +Set): X is identical to an element of Set.
ord_memberchk(X, Set) :- must_be_set(Set), has(Set, X).

has([Y|Ys], X) :- ( Y @< X -> has(Ys, X) ; Y == X ).

%! ord_subset(+Xs, +Ys): Every element of Xs is in Ys.
ord_subset(Xs, Ys) :- must_be_set(Xs), must_be_set(Ys), within(Xs, Ys).

within([], _).
within([X|Xs], Ys) :- from(Ys, X, [Y|Later]), X == Y, within(Xs, Later).

% The elements of a set that are not below X.
from([], _, []).
from([Y|Ys], X, Rest) :- ( Y @< X -> from(Ys, X, Rest) ; Rest = [Y|Ys] ).

%! ord_add_element(+Set, @X, -Larger): Larger is Set with X.
ord_add_element(Set, X, Larger) :- ord_union(Set, [X], Larger).

%! ord_del_element(+Set, @X, -Rest): Rest is Set without X, which it need not have.
ord_del_element(Set, X, Rest) :- ord_subtract(Set, [X], Rest).

%! ord_selectchk(?X, ?Set, ?Rest): Set has X, and Rest is the others.
ord_selectchk(X, Set, Rest) :-
    (   var(Set)
    ->  \+ ord_memberchk(X, Rest), ord_add_element(Rest, X, Set)
    ;   selectchk(X, Set, Others), Rest = Others
    ).

%! ord_disjoint(+Xs, +Ys): No element is in both sets.
ord_disjoint(Xs, Ys) :- \+ ord_intersect(Xs, Ys).

%! ord_intersect(+Xs, +Ys): Some element is in both sets.
ord_intersect(Xs, Ys) :- must_be_set(Xs), must_be_set(Ys), meet(Xs, Ys).

meet([X|Xs], Ys) :- from(Ys, X, Rest), Rest = [Y|_], ( X == Y -> true ; meet(Xs, Rest) ).

%! ord_intersect(+Xs, +Ys, -Common): An older name for ord_intersection/3.
ord_intersect(Xs, Ys, Common) :- ord_intersection(Xs, Ys, Common).

%! ord_union(+Sets, -Union): Union has the elements of all of Sets.
ord_union(Sets, Union) :- append(Sets, All), sort(All, Union).

%! ord_union(+Xs, +Ys, -Union): Union has the elements of both sets.
ord_union(Xs, Ys, Union) :- must_be_set(Xs), must_be_set(Ys), union(Xs, Ys, Union).

union([], Ys, Ys).
union([X|Xs], Ys, Union) :- union(Ys, X, Xs, Union).

union([], X, Xs, [X|Xs]).
union([Y|Ys], X, Xs, Union) :-
    (   X @< Y -> Union = [X|Rest], union(Xs, Y, Ys, Rest)
    ;   X == Y -> Union = [X|Rest], union(Xs, Ys, Rest)
    ;   Union = [Y|Rest], union(Ys, X, Xs, Rest)
    ).

%! ord_union(+Xs, +Ys, -Union, -New): As ord_union/3, and New is the elements of Ys that are not in Xs.
ord_union(Xs, Ys, Union, New) :- ord_union(Xs, Ys, Union), difference(Ys, Xs, New).

%! ord_intersection(+Sets, -Common): Common has the elements that are in all of Sets, of which there is at least one.
ord_intersection([Set|Sets], Common) :- foldl(ord_intersection, Sets, Set, Common).

%! ord_intersection(+Xs, +Ys, -Common): Common has the elements that are in both sets.
ord_intersection(Xs, Ys, Common) :- must_be_set(Xs), must_be_set(Ys), common(Xs, Ys, Common).

common([], _, []).
common([X|Xs], Ys, Common) :- common(Ys, X, Xs, Common).

common([], _, _, []).
common([Y|Ys], X, Xs, Common) :-
    (   X @< Y -> common(Xs, Y, Ys, Common)
    ;   X == Y -> Common = [X|Rest], common(Xs, Ys, Rest)
    ;   common(Ys, X, Xs, Common)
    ).

%! ord_intersection(+Xs, +Ys, -Common, -Rest): As ord_intersection/3, and Rest is the other elements of Ys.
ord_intersection(Xs, Ys, Common, Rest) :- ord_intersection(Xs, Ys, Common), difference(Ys, Xs, Rest).

%! ord_subtract(+Xs, +Ys, -Rest): Rest has the elements of Xs that are not in Ys.
ord_subtract(Xs, Ys, Rest) :- must_be_set(Xs), must_be_set(Ys), difference(Xs, Ys, Rest).

difference([], _, []).
difference([X|Xs], Ys, Rest) :- difference(Ys, X, Xs, Rest).

difference([], X, Xs, [X|Xs]).
difference([Y|Ys], X, Xs, Rest) :-
    (   X @< Y -> Rest = [X|Others], difference(Xs, [Y|Ys], Others)
    ;   X == Y -> difference(Xs, Ys, Rest)
    ;   difference(Ys, X, Xs, Rest)
    ).

%! ord_symdiff(+Xs, +Ys, -Difference): Difference has the elements that are in just one of the sets.
ord_symdiff(Xs, Ys, Difference) :-
    ord_subtract(Xs, Ys, OnlyXs),
    difference(Ys, Xs, OnlyYs),
    union(OnlyXs, OnlyYs, Difference).
