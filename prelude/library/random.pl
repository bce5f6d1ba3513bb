% Random numbers and choices.
:- module(random, [
    random/1, random/3, random_between/3, maybe/0, maybe/1, maybe/2,
    random_member/2, random_select/3, random_permutation/2, random_perm2/4, random_subseq/3, random_numlist/4,
    randseq/3, randset/3
]).

%! random(-X): X is a random float between 0 and 1.
random(X) :- X is random_float.

%! random(+Low, +High, -X): X is at least Low and below High: an integer if they both are, or else a float.
random(Low, High, X) :-
    (   integer(Low), integer(High)
    ->  X is Low + random(High - Low)
    ;   ( number(Low), number(High) -> true ; must_be(number, Low), must_be(number, High) ),
        X is Low + (High - Low) * random_float
    ).

%! random_between(+Low, +High, -X): X is a random integer from Low to High.
random_between(Low, High, X) :-
    ( integer(Low), integer(High) -> true ; must_be(integer, Low), must_be(integer, High) ),
    Low =< High,
    X is Low + random(High - Low + 1).

%! maybe: Succeeds half of the time.
maybe :- random(2) =:= 0.

%! maybe(+Probability): Succeeds with Probability, from 0 to 1.
maybe(Probability) :- must_be(between(0.0, 1.0), Probability), random_float < Probability.

%! maybe(+K, +N): Succeeds K times out of N.
maybe(K, N) :-
    must_be(nonneg, K), must_be(nonneg, N),
    ( K =< N -> random(N) < K ; domain_error(not_less_than_zero, N - K) ).

%! random_member(-X, +List): X is a random element of List.
random_member(X, List) :- random_index(List, Index), nth0(Index, List, X).

random_index(List, Index) :-
    ( proper_length(List, Length) -> true ; must_be(list, List) ),
    Length > 0,
    Index is random(Length).

%! random_select(?X, ?List, ?Rest): X is at a random place in List, and Rest is the others.
random_select(X, List, Rest) :-
    ( \+ is_list(List), is_list(Rest) -> random_index([X|Rest], Index) ; random_index(List, Index) ),
    nth0(Index, List, X, Rest).

%! random_permutation(?Xs, ?Ys): Ys is Xs in a random order.
random_permutation(Xs, Ys) :-
    (   is_list(Xs) -> shuffle(Xs, Ys)
    ;   is_list(Ys) -> shuffle(Ys, Xs)
    ;   must_be(list, Xs)
    ).

shuffle(List, Shuffled) :-
    map_list_to_pairs(random_key, List, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Shuffled).

random_key(_, Key) :- Key is random_float.

%! random_perm2(?A, ?B, ?X, ?Y): X and Y are A and B in a random order.
random_perm2(A, B, X, Y) :- ( maybe -> X-Y = A-B ; X-Y = B-A ).

%! random_subseq(+List, -Some, -Others): Each element of List goes at random to Some or to Others.
random_subseq(List, Some, Others) :- must_be(list, List), partition(by_chance(0.5), List, Some, Others).

by_chance(Probability, _) :- random_float < Probability.

%! random_numlist(+Probability, +Low, +High, -List): List has each integer from Low to High with Probability.
random_numlist(Probability, Low, High, List) :-
    must_be(between(0.0, 1.0), Probability),
    findall(N, ( between(Low, High, N), by_chance(Probability, N) ), List).

%! randseq(+Count, +Max, -List): List is Count different integers from 1 to Max, in a random order.
randseq(Count, Max, List) :- randset(Count, Max, Set), shuffle(Set, List).

%! randset(+Count, +Max, -Set): Set is Count different random integers from 1 to Max, in order.
randset(Count, Max, Set) :-
    must_be(nonneg, Count), must_be(integer, Max),
    Count =< Max,
    First is Max - Count + 1,
    empty_assoc(None),
    draw(First, Max, None, Drawn),
    assoc_to_keys(Drawn, Set).

% Floyd's sampling takes one random number for each element, however large Max is.
draw(Limit, Max, Before, After) :-
    (   Limit > Max
    ->  After = Before
    ;   Choice is 1 + random(Limit),
        ( get_assoc(Choice, Before, _) -> New = Limit ; New = Choice ),
        put_assoc(New, Before, drawn, More),
        Next is Limit + 1,
        draw(Next, Max, More, After)
    ).
