% Dicts as the rows of a table.
:- module(dicts, [dict_keys/2, dict_size/2, dicts_same_tag/2, dicts_same_keys/2, dicts_to_same_keys/3, dict_fill/4,
                  dict_no_fill/3, dicts_join/3, dicts_join/4, dicts_slice/3, dicts_to_compounds/4]).
:- meta_predicate dicts_to_same_keys(+, 3, -), dicts_to_compounds(?, +, 3, ?).

%! dict_keys(+Dict, -Keys): Keys are those of Dict, in order.
dict_keys(Dict, Keys) :- must_be(dict, Dict), dict_pairs(Dict, _, Pairs), pairs_keys(Pairs, Keys).

%! dict_size(+Dict, -Size): Dict has Size keys.
dict_size(Dict, Size) :- must_be(dict, Dict), functor(Dict, _, Arity), Size is Arity // 2.

%! dicts_same_tag(+Dicts, ?Tag): All of Dicts have this Tag.
dicts_same_tag(Dicts, Tag) :- maplist(has_tag(Tag), Dicts).

has_tag(Tag, Dict) :- is_dict(Dict, Tag).

%! dicts_same_keys(+Dicts, ?Keys): All of Dicts have just these Keys.
dicts_same_keys(Dicts, Keys) :- maplist(has_keys(Keys), Dicts).

has_keys(Keys, Dict) :- dict_keys(Dict, Keys).

%! dicts_to_same_keys(+Dicts0, :OnMissing, -Dicts): Each dict gets the keys of the others, with the values of `call(OnMissing, Key, Dict, Value)`.
dicts_to_same_keys(Dicts0, OnMissing, Dicts) :- all_keys(Dicts0, Keys), maplist(filled(Keys, OnMissing), Dicts0, Dicts).

all_keys(Dicts, Keys) :- maplist(dict_keys, Dicts, Lists), append(Lists, All), sort(All, Keys).

filled(Keys, OnMissing, Dict0, Dict) :-
    maplist(value(Dict0, OnMissing), Keys, Values),
    is_dict(Dict0, Tag),
    from_columns(Tag, Keys, Values, Dict).

value(Dict, OnMissing, Key, Value) :- ( get_dict(Key, Dict, Own) -> Value = Own ; call(OnMissing, Key, Dict, Value) ).

from_columns(Tag, Keys, Values, Dict) :- pairs_keys_values(Pairs, Keys, Values), dict_create(Dict, Tag, Pairs).

%! dict_fill(+Filler, +Key, +Dict, -Value): Value is a copy of Filler, for any missing key.
dict_fill(Filler, _, _, Value) :- copy_term(Filler, Value).

%! dict_no_fill(+Key, +Dict, -Value): Raises the error of a missing key.
dict_no_fill(Key, Dict, _) :- existence_error(key, Key, Dict).

%! dicts_join(+Key, +Dicts0, -Dicts): The dicts that have the same value for Key become one. Fails if they disagree.
dicts_join(Key, Dicts0, Dicts) :-
    must_be(list, Dicts0),
    map_list_to_pairs(value_of(Key), Dicts0, Keyed),
    keysort(Keyed, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(joined, Groups, Dicts).

value_of(Key, Dict, Value) :- '.'(Dict, Key, Value).

joined(_-[First|Others], Dict) :- foldl(join, Others, First, Dict).

join(Other, Dict0, Dict) :- Other >:< Dict0, put_dict(Other, Dict0, Dict).

%! dicts_join(+Key, +Dicts1, +Dicts2, -Dicts): As dicts_join/3, on two lists.
dicts_join(Key, Dicts1, Dicts2, Dicts) :- must_be(list, Dicts1), append(Dicts1, Dicts2, All), dicts_join(Key, All, Dicts).

%! dicts_slice(+Keys, +Dicts0, -Dicts): Each dict keeps only those of Keys that it has.
dicts_slice(Keys, Dicts0, Dicts) :- sort(Keys, Sorted), maplist(slice(Sorted), Dicts0, Dicts).

slice(Keys, Dict0, Dict) :- convlist(entry(Dict0), Keys, Pairs), is_dict(Dict0, Tag), dict_create(Dict, Tag, Pairs).

entry(Dict, Key, Key-Value) :- get_dict(Key, Dict, Value).

%! dicts_to_compounds(?Dicts, ?Keys, :OnMissing, ?Rows): Each row has the values of Keys as its arguments, and is named by the tag, or else `row`.
dicts_to_compounds(Dicts, Keys, OnMissing, Rows) :-
    (   is_list(Dicts)
    ->  ( var(Keys) -> all_keys(Dicts, Keys) ; true ), maplist(to_row(Keys, OnMissing), Dicts, Rows)
    ;   must_be(list, Rows), must_be(list, Keys), maplist(from_row(Keys), Rows, Dicts)
    ).

to_row(Keys, OnMissing, Dict, Row) :-
    maplist(value(Dict, OnMissing), Keys, Values),
    ( is_dict(Dict, Tag), atom(Tag) -> Row =.. [Tag|Values] ; Row =.. [row|Values] ).

from_row(Keys, Row, Dict) :- Row =.. [Tag|Values], from_columns(Tag, Keys, Values, Dict).
