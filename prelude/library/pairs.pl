% Lists of Key-Value pairs.
:- module(pairs, [
    pairs_keys_values/3, pairs_keys/2, pairs_values/2,
    group_pairs_by_key/2, transpose_pairs/2, map_list_to_pairs/3
]).
:- meta_predicate map_list_to_pairs(2, +, -).

%! pairs_keys_values(?Pairs, ?Keys, ?Values): Pairs joins each of Keys to one of Values.
pairs_keys_values([], [], []).
pairs_keys_values([Key-Value|Pairs], [Key|Keys], [Value|Values]) :- pairs_keys_values(Pairs, Keys, Values).

%! pairs_keys(?Pairs, ?Keys): Keys is the keys of Pairs.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :- pairs_keys(Pairs, Keys).

%! pairs_values(?Pairs, ?Values): Values is the values of Pairs.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :- pairs_values(Pairs, Values).

%! group_pairs_by_key(+Pairs, -Groups): Groups has a pair Key-Values for each run of identical keys.
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    same_key(Pairs, Key, Values, Rest),
    group_pairs_by_key(Rest, Groups).

same_key(Pairs, Key, Values, Rest) :-
    (   Pairs = [Next-Value|Tail], Next == Key
    ->  Values = [Value|Others], same_key(Tail, Key, Others, Rest)
    ;   Values = [], Rest = Pairs
    ).

%! transpose_pairs(+Pairs, -Transposed): Transposed has each pair turned round, and is sorted by the new keys.
transpose_pairs(Pairs, Transposed) :-
    pairs_keys_values(Pairs, Keys, Values),
    pairs_keys_values(Turned, Values, Keys),
    keysort(Turned, Transposed).

%! map_list_to_pairs(:Goal, +Values, -Pairs): Pairs gives each Value the key from call(Goal, Value, Key).
map_list_to_pairs(Goal, Values, Pairs) :- keyed(Values, Goal, Pairs).

keyed([], _, []).
keyed([Value|Values], Goal, [Key-Value|Pairs]) :- call(Goal, Value, Key), keyed(Values, Goal, Pairs).
