% Calling a goal on the elements of lists.
:- module(apply, [
    maplist/2, maplist/3, maplist/4, maplist/5, maplist/6, maplist/7,
    foldl/4, foldl/5, foldl/6, foldl/7, scanl/4, scanl/5, scanl/6, scanl/7,
    include/3, exclude/3, partition/4, partition/5, convlist/3
]).
:- meta_predicate
    maplist(1, ?), maplist(2, ?, ?), maplist(3, ?, ?, ?), maplist(4, ?, ?, ?, ?),
    maplist(5, ?, ?, ?, ?, ?), maplist(6, ?, ?, ?, ?, ?, ?),
    foldl(3, ?, +, -), foldl(4, ?, ?, +, -), foldl(5, ?, ?, ?, +, -), foldl(6, ?, ?, ?, ?, +, -),
    scanl(3, ?, +, -), scanl(4, ?, ?, +, -), scanl(5, ?, ?, ?, +, -), scanl(6, ?, ?, ?, ?, +, -),
    include(1, +, -), exclude(1, +, -), partition(1, +, -, -), partition(2, +, -, -, -), convlist(2, +, -).

%! maplist(:Goal, ?As): Goal holds for each element of As.
maplist(Goal, As) :- map(As, Goal).

map([], _).
map([A|As], Goal) :- call(Goal, A), map(As, Goal).

%! maplist(:Goal, ?As, ?Bs): Goal holds at each position of two lists.
maplist(Goal, As, Bs) :- map(As, Bs, Goal).

map([], [], _).
map([A|As], [B|Bs], Goal) :- call(Goal, A, B), map(As, Bs, Goal).

%! maplist(:Goal, ?As, ?Bs, ?Cs): Goal holds at each position of three lists.
maplist(Goal, As, Bs, Cs) :- map(As, Bs, Cs, Goal).

map([], [], [], _).
map([A|As], [B|Bs], [C|Cs], Goal) :-
    call(Goal, A, B, C),
    map(As, Bs, Cs, Goal).

%! maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds): Goal holds at each position of four lists.
maplist(Goal, As, Bs, Cs, Ds) :- map(As, Bs, Cs, Ds, Goal).

map([], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], Goal) :-
    call(Goal, A, B, C, D),
    map(As, Bs, Cs, Ds, Goal).

%! maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Es): Goal holds at each position of five lists.
maplist(Goal, As, Bs, Cs, Ds, Es) :- map(As, Bs, Cs, Ds, Es, Goal).

map([], [], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], Goal) :-
    call(Goal, A, B, C, D, E),
    map(As, Bs, Cs, Ds, Es, Goal).

%! maplist(:Goal, ?As, ?Bs, ?Cs, ?Ds, ?Es, ?Fs): Goal holds at each position of six lists.
maplist(Goal, As, Bs, Cs, Ds, Es, Fs) :- map(As, Bs, Cs, Ds, Es, Fs, Goal).

map([], [], [], [], [], [], _).
map([A|As], [B|Bs], [C|Cs], [D|Ds], [E|Es], [F|Fs], Goal) :-
    call(Goal, A, B, C, D, E, F),
    map(As, Bs, Cs, Ds, Es, Fs, Goal).

%! foldl(:Goal, ?As, +Start, -End): Each call(Goal, A, Before, After) leads on from Start to End.
foldl(Goal, As, Start, End) :- fold(As, Goal, Start, End).

fold([], _, End, End).
fold([A|As], Goal, Start, End) :-
    call(Goal, A, Start, Next),
    fold(As, Goal, Next, End).

%! foldl(:Goal, ?As, ?Bs, +Start, -End): As foldl/4, over two lists in step.
foldl(Goal, As, Bs, Start, End) :- fold(As, Bs, Goal, Start, End).

fold([], [], _, End, End).
fold([A|As], [B|Bs], Goal, Start, End) :-
    call(Goal, A, B, Start, Next),
    fold(As, Bs, Goal, Next, End).

%! foldl(:Goal, ?As, ?Bs, ?Cs, +Start, -End): As foldl/4, over three lists in step.
foldl(Goal, As, Bs, Cs, Start, End) :- fold(As, Bs, Cs, Goal, Start, End).

fold([], [], [], _, End, End).
fold([A|As], [B|Bs], [C|Cs], Goal, Start, End) :-
    call(Goal, A, B, C, Start, Next),
    fold(As, Bs, Cs, Goal, Next, End).

%! foldl(:Goal, ?As, ?Bs, ?Cs, ?Ds, +Start, -End): As foldl/4, over four lists in step.
foldl(Goal, As, Bs, Cs, Ds, Start, End) :- fold(As, Bs, Cs, Ds, Goal, Start, End).

fold([], [], [], [], _, End, End).
fold([A|As], [B|Bs], [C|Cs], [D|Ds], Goal, Start, End) :-
    call(Goal, A, B, C, D, Start, Next),
    fold(As, Bs, Cs, Ds, Goal, Next, End).

%! scanl(:Goal, ?As, +Start, -Values): As foldl/4, but Values is Start and every value after it.
scanl(Goal, As, Start, [Start|Values]) :- scan(As, Goal, Start, Values).

scan([], _, _, []).
scan([A|As], Goal, Start, [Next|Values]) :-
    call(Goal, A, Start, Next),
    scan(As, Goal, Next, Values).

%! scanl(:Goal, ?As, ?Bs, +Start, -Values): As scanl/4, over two lists in step.
scanl(Goal, As, Bs, Start, [Start|Values]) :- scan(As, Bs, Goal, Start, Values).

scan([], [], _, _, []).
scan([A|As], [B|Bs], Goal, Start, [Next|Values]) :-
    call(Goal, A, B, Start, Next),
    scan(As, Bs, Goal, Next, Values).

%! scanl(:Goal, ?As, ?Bs, ?Cs, +Start, -Values): As scanl/4, over three lists in step.
scanl(Goal, As, Bs, Cs, Start, [Start|Values]) :- scan(As, Bs, Cs, Goal, Start, Values).

scan([], [], [], _, _, []).
scan([A|As], [B|Bs], [C|Cs], Goal, Start, [Next|Values]) :-
    call(Goal, A, B, C, Start, Next),
    scan(As, Bs, Cs, Goal, Next, Values).

%! scanl(:Goal, ?As, ?Bs, ?Cs, ?Ds, +Start, -Values): As scanl/4, over four lists in step.
scanl(Goal, As, Bs, Cs, Ds, Start, [Start|Values]) :- scan(As, Bs, Cs, Ds, Goal, Start, Values).

scan([], [], [], [], _, _, []).
scan([A|As], [B|Bs], [C|Cs], [D|Ds], Goal, Start, [Next|Values]) :-
    call(Goal, A, B, C, D, Start, Next),
    scan(As, Bs, Cs, Ds, Goal, Next, Values).

%! include(:Test, +List, -Passed): Passed is the elements of List for which Test succeeds.
include(Test, List, Passed) :- passed(List, Test, Passed).

passed([], _, []).
passed([X|Xs], Test, Passed) :-
    ( call(Test, X) -> Passed = [X|Rest] ; Passed = Rest ),
    passed(Xs, Test, Rest).

%! exclude(:Test, +List, -Failed): Failed is the elements of List for which Test fails.
exclude(Test, List, Failed) :- failed(List, Test, Failed).

failed([], _, []).
failed([X|Xs], Test, Failed) :-
    ( call(Test, X) -> Failed = Rest ; Failed = [X|Rest] ),
    failed(Xs, Test, Rest).

%! partition(:Test, +List, -Passed, -Failed): Test succeeds for the elements in Passed and fails for the others.
partition(Test, List, Passed, Failed) :- split(List, Test, Passed, Failed).

split([], _, [], []).
split([X|Xs], Test, Passed, Failed) :-
    (   call(Test, X)
    ->  Passed = [X|Rest], split(Xs, Test, Rest, Failed)
    ;   Failed = [X|Rest], split(Xs, Test, Passed, Rest)
    ).

%! partition(:Goal, +List, -Less, -Equal, -Greater): Splits List by the <, = or > of call(Goal, X, Order).
partition(Goal, List, Less, Equal, Greater) :- split(List, Goal, Less, Equal, Greater).

split([], _, [], [], []).
split([X|Xs], Goal, Less, Equal, Greater) :-
    call(Goal, X, Order),
    (   Order = (<) -> Less = [X|Rest], split(Xs, Goal, Rest, Equal, Greater)
    ;   Order = (=) -> Equal = [X|Rest], split(Xs, Goal, Less, Rest, Greater)
    ;   Order = (>) -> Greater = [X|Rest], split(Xs, Goal, Less, Equal, Rest)
    ;   must_be(oneof([<, =, >]), Order)
    ).

%! convlist(:Goal, +Xs, -Ys): Ys has a Y for each X in Xs for which call(Goal, X, Y) succeeds.
convlist(Goal, Xs, Ys) :- converted(Xs, Goal, Ys).

converted([], _, []).
converted([X|Xs], Goal, Ys) :-
    ( call(Goal, X, Y) -> Ys = [Y|Rest] ; Ys = Rest ),
    converted(Xs, Goal, Rest).
