% Lists.
:- module(lists, [
    append/2, append/3, prefix/2, member/2, select/3, select/4, selectchk/3, selectchk/4,
    delete/3, nth0/3, nth0/4, nth1/3, nth1/4, last/2, nextto/3, same_length/2, proper_length/2,
    reverse/2, permutation/2, flatten/2, clumped/2, subseq/3,
    numlist/3, sum_list/2, sumlist/2, max_list/2, min_list/2,
    max_member/2, max_member/3, min_member/2, min_member/3,
    is_set/1, list_to_set/2, subset/2, subtract/3, intersection/3, union/3
]).
:- meta_predicate max_member(2, -, +), min_member(2, -, +).

% The test comes first here and below, so that a correct program never loads library(error).
must_be_list(List) :- ( is_list(List) -> true ; must_be(list, List) ).

%! append(?Front, ?Back, ?Whole): Whole is Front followed by Back.
append([], Back, Back).
append([X|Front], Back, [X|Whole]) :- append(Front, Back, Whole).

%! append(+Lists, ?Whole): Whole is each of Lists in turn.
append(Lists, Whole) :- must_be_list(Lists), join(Lists, Whole).

join([], []).
join([List|Lists], Whole) :- append(List, Rest, Whole), join(Lists, Rest).

%! prefix(?Front, ?List): List starts with Front.
prefix(Front, List) :- append(Front, _, List).

%! member(?X, ?List): X is an element of List.
member(X, [First|Rest]) :- member_from(Rest, First, X).

% Looking one cell ahead leaves no choice point at the last element.
member_from(_, X, X).
member_from([Next|Rest], _, X) :- member_from(Rest, Next, X).

%! select(?X, ?List, ?Rest): Rest is List with one X taken out.
select(X, [First|Tail], Rest) :- select_from(Tail, First, X, Rest).

select_from(Tail, X, X, Tail).
select_from([Next|Tail], Kept, X, [Kept|Rest]) :- select_from(Tail, Next, X, Rest).

%! select(?X, ?Xs, ?Y, ?Ys): Ys is Xs with one X replaced by Y.
select(X, [X|Rest], Y, [Y|Rest]).
select(X, [Kept|Xs], Y, [Kept|Ys]) :- select(X, Xs, Y, Ys).

%! selectchk(?X, +List, -Rest): Rest is List without the first element that unifies with X.
selectchk(X, [First|Tail], Rest) :-
    (   X = First
    ->  Rest = Tail
    ;   Rest = [First|Others], selectchk(X, Tail, Others)
    ).

%! selectchk(?X, ?Xs, ?Y, ?Ys): Ys is Xs with the first element that unifies with X replaced by Y.
selectchk(X, Xs, Y, Ys) :- select(X, Xs, Y, Ys), !.

%! delete(+List, @X, -Rest): Rest is the elements of List that do not unify with X.
delete([], _, []).
delete([First|Tail], X, Rest) :-
    ( First \= X -> Rest = [First|Others] ; Rest = Others ),
    delete(Tail, X, Others).

%! nth0(?Index, ?List, ?X): X is at Index in List, counting from 0.
nth0(Index, List, X) :- nth(0, Index, List, X).

%! nth1(?Index, ?List, ?X): X is at Index in List, counting from 1.
nth1(Index, List, X) :- nth(1, Index, List, X).

nth(Base, Index, List, X) :-
    (   var(Index)
    ->  List = [First|Rest], numbered(Rest, First, Base, Index, X)
    ;   integer(Index)
    ->  Index >= Base, Skip is Index - Base, after(Skip, List, X)
    ;   type_error(integer, Index)
    ).

after(Skip, [First|Rest], X) :-
    (   Skip =:= 0
    ->  X = First
    ;   Fewer is Skip - 1, '$skip_items'(Fewer, Rest, Left, Tail), after(Left, Tail, X)
    ).

numbered(_, X, Index, Index, X).
numbered([Next|Rest], _, Here, Index, X) :- There is Here + 1, numbered(Rest, Next, There, Index, X).

%! nth0(?Index, ?List, ?X, ?Rest): X is at Index in List, counting from 0, and Rest is the others.
nth0(Index, List, X, Rest) :- nth(0, Index, List, X, Rest).

%! nth1(?Index, ?List, ?X, ?Rest): X is at Index in List, counting from 1, and Rest is the others.
nth1(Index, List, X, Rest) :- nth(1, Index, List, X, Rest).

nth(Base, Index, List, X, Rest) :-
    (   var(Index)
    ->  take_any(List, Base, Index, X, Rest)
    ;   integer(Index), Index >= Base
    ->  Skip is Index - Base, take_after(Skip, List, X, Rest)
    ;   Base =:= 0
    ->  type_error(nonneg, Index)
    ;   type_error(positive_integer, Index)
    ).

take_any([X|Rest], Index, Index, X, Rest).
take_any([Kept|Tail], Here, Index, X, [Kept|Rest]) :-
    There is Here + 1,
    take_any(Tail, There, Index, X, Rest).

take_after(Skip, [First|Tail], X, Rest) :-
    (   Skip =:= 0
    ->  X = First, Rest = Tail
    ;   Rest = [First|Others], Fewer is Skip - 1, take_after(Fewer, Tail, X, Others)
    ).

%! last(?List, ?X): X is the last element of List.
last([First|Rest], X) :- last_from(Rest, First, X).

last_from([], X, X).
last_from([Next|Rest], _, X) :- last_from(Rest, Next, X).

%! nextto(?X, ?Y, ?List): Y comes right after X in List.
nextto(X, Y, [X,Y|_]).
nextto(X, Y, [_|Rest]) :- nextto(X, Y, Rest).

%! same_length(?Xs, ?Ys): Xs and Ys are equally long.
same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).

%! proper_length(@List, -Length): List is a whole list of Length elements.
proper_length(List, Length) :- '$list_shape'(List, Count, Tail), Tail == [], Length = Count.

%! reverse(?List, ?Reversed): Reversed is List from last to first.
reverse(List, Reversed) :-
    ( var(Reversed), is_list(List) -> true ; same_length(List, Reversed) ),
    reverse_onto(List, [], Reversed).

reverse_onto([], Reversed, Reversed).
reverse_onto([X|Rest], Done, Reversed) :- reverse_onto(Rest, [X|Done], Reversed).

%! permutation(?Xs, ?Ys): Ys is Xs in some order.
permutation(Xs, Ys) :-
    may_be_list(Xs), may_be_list(Ys),
    ( is_list(Ys) -> same_length(Ys, Xs) ; same_length(Xs, Ys) ),
    shuffled(Xs, Ys).

may_be_list(List) :- '$list_shape'(List, _, Tail), ( ( var(Tail) ; Tail == [] ) -> true ; type_error(list, List) ).

shuffled([], []).
shuffled([X|Xs], [Y|Ys]) :- select_from(Xs, X, Y, Rest), shuffled(Rest, Ys).

%! subseq(?List, ?Some, ?Others): Some and Others share out the elements of List, and keep their order.
subseq(List, Some, Others) :-
    (   var(List), is_list(Some), is_list(Others)
    ->  append(Some, Others, All), same_length(All, List)
    ;   true
    ),
    dealt(List, Some, Others).

dealt([], [], []).
dealt([X|Xs], Some, [X|Others]) :- dealt(Xs, Some, Others).
dealt([X|Xs], [X|Some], Others) :- dealt(Xs, Some, Others).

%! flatten(+Nested, -Flat): Flat is everything in Nested, at any depth, that is not a list.
flatten(Nested, Flat) :- leaves(Nested, Leaves, []), Flat = Leaves.

leaves(Term, Leaves, Tail) :-
    (   nonvar(Term), Term = [First|Rest]
    ->  leaves(First, Leaves, Middle), leaves(Rest, Middle, Tail)
    ;   Term == []
    ->  Leaves = Tail
    ;   Leaves = [Term|Tail]
    ).

%! clumped(+List, -Runs): Runs has a pair Element-Count for each run of identical elements in List.
clumped([], []).
clumped([X|Xs], [X-Count|Runs]) :- run_length(Xs, X, 1, Count, Rest), clumped(Rest, Runs).

run_length(List, X, SoFar, Count, Rest) :-
    (   List = [Next|Tail], Next == X
    ->  More is SoFar + 1, run_length(Tail, X, More, Count, Rest)
    ;   Count = SoFar, Rest = List
    ).

%! numlist(+Low, +High, -List): List is the integers from Low to High, of which there is at least one.
numlist(Low, High, List) :-
    ( integer(Low), integer(High) -> true ; must_be(integer, Low), must_be(integer, High) ),
    Low =< High,
    count_up(Low, High, List).

count_up(Low, High, [Low|Rest]) :-
    ( Low < High -> Next is Low + 1, count_up(Next, High, Rest) ; Rest = [] ).

%! sum_list(+Numbers, -Sum): Sum is the total of Numbers.
sum_list(Numbers, Sum) :- must_be_list(Numbers), sum_from(Numbers, 0, Sum).

%! sumlist(+Numbers, -Sum): An older name for sum_list/2.
sumlist(Numbers, Sum) :- sum_list(Numbers, Sum).

sum_from([], Sum, Sum).
sum_from([X|Xs], SoFar, Sum) :- Next is SoFar + X, sum_from(Xs, Next, Sum).

%! max_list(+Numbers, -Max): Max is the largest of Numbers.
max_list(Numbers, Max) :- must_be_list(Numbers), Numbers = [X|Xs], max_from(Xs, X, Max).

max_from([], Max, Max).
max_from([X|Xs], SoFar, Max) :- Next is max(SoFar, X), max_from(Xs, Next, Max).

%! min_list(+Numbers, -Min): Min is the smallest of Numbers.
min_list(Numbers, Min) :- must_be_list(Numbers), Numbers = [X|Xs], min_from(Xs, X, Min).

min_from([], Min, Min).
min_from([X|Xs], SoFar, Min) :- Next is min(SoFar, X), min_from(Xs, Next, Min).

%! max_member(-Max, +List): Max is the element of List that comes last in the standard order.
max_member(Max, List) :- must_be_list(List), List = [X|Xs], extreme(Xs, >, X, Max).

%! min_member(-Min, +List): Min is the element of List that comes first in the standard order.
min_member(Min, List) :- must_be_list(List), List = [X|Xs], extreme(Xs, <, X, Min).

extreme([], _, Best, Best).
extreme([X|Xs], Order, SoFar, Best) :-
    ( compare(Order, X, SoFar) -> extreme(Xs, Order, X, Best) ; extreme(Xs, Order, SoFar, Best) ).

%! max_member(:AtMost, -Max, +List): Max is the first of the largest elements of List, by call(AtMost, A, B).
max_member(AtMost, Max, List) :- must_be_list(List), List = [X|Xs], foldl(larger(AtMost), Xs, X, Max).

larger(AtMost, X, SoFar, Max) :- ( call(AtMost, X, SoFar) -> Max = SoFar ; Max = X ).

%! min_member(:AtMost, -Min, +List): Min is the first of the smallest elements of List, by call(AtMost, A, B).
min_member(AtMost, Min, List) :- must_be_list(List), List = [X|Xs], foldl(smaller(AtMost), Xs, X, Min).

smaller(AtMost, X, SoFar, Min) :- ( call(AtMost, SoFar, X) -> Min = SoFar ; Min = X ).

%! is_set(@List): List is a list in which no two elements are identical.
is_set(List) :- proper_length(List, Length), sort(List, Sorted), length(Sorted, Length).

%! list_to_set(+List, -Set): Set is List with only the first of any identical elements.
list_to_set(List, Set) :-
    must_be_list(List),
    with_positions(List, 0, Pairs),
    sort(1, @<, Pairs, Firsts),
    sort(2, @<, Firsts, InOrder),
    pairs_keys(InOrder, Set).

with_positions([], _, []).
with_positions([X|Xs], Here, [X-Here|Pairs]) :- There is Here + 1, with_positions(Xs, There, Pairs).

%! subset(+Xs, +Ys): Every element of Xs is in Ys.
subset(Xs, Ys) :- must_be_list(Xs), all_in(Xs, Ys).

all_in([], _).
all_in([X|Xs], Ys) :- memberchk(X, Ys), all_in(Xs, Ys).

%! subtract(+Xs, +Ys, -Rest): Rest is the elements of Xs that are not in Ys.
subtract(Xs, Ys, Rest) :- must_be_list(Xs), absent(Xs, Ys, Rest, []).

%! union(+Xs, +Ys, -Union): Union is the elements of Xs that are not in Ys, followed by Ys.
union(Xs, Ys, Union) :- must_be_list(Xs), absent(Xs, Ys, Union, Ys).

absent([], _, Tail, Tail).
absent([X|Xs], Ys, Absent, Tail) :-
    ( memberchk(X, Ys) -> Absent = Others ; Absent = [X|Others] ),
    absent(Xs, Ys, Others, Tail).

%! intersection(+Xs, +Ys, -Common): Common is the elements of Xs that are in Ys.
intersection(Xs, Ys, Common) :- must_be_list(Xs), present(Xs, Ys, Common).

present([], _, []).
present([X|Xs], Ys, Common) :-
    ( memberchk(X, Ys) -> Common = [X|Others] ; Common = Others ),
    present(Xs, Ys, Others).
