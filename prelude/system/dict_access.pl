% Reading, matching and changing dicts, and the functions that a dot applies to them.
:- module(dict_access, [is_dict/2, del_dict/4, (:<)/2, (>:<)/2, select_dict/3, b_set_dict/3, nb_set_dict/3,
                        nb_link_dict/3, '.'/3, '$dict_function'/3]).

%! is_dict(@Term, ?Tag): Term is a dict with this Tag.
is_dict(Term, Tag) :- is_dict(Term), arg(1, Term, Tag).

%! del_dict(?Key, +Dict0, ?Value, -Dict): Dict0 has Key with this Value, and Dict has its other entries.
del_dict(Key, Dict0, Value, Dict) :-
    get_dict(Key, Dict0, Value),
    dict_pairs(Dict0, Tag, Pairs),
    selectchk(Key-_, Pairs, Others),
    dict_create(Dict, Tag, Others).

%! :<(+Part, +Whole): The tag and each entry of the dict Part unify with those of Whole.
Part :< Whole :- entries(Part, Tag, Pairs), tag(Whole, Tag), all_in(Pairs, Whole).

all_in([], _).
all_in([Key-Value|Pairs], Dict) :- get_dict(Key, Dict, Value), all_in(Pairs, Dict).

%! >:<(+Dict, +Other): The tags unify, and so do the values of the keys that both dicts have.
Dict >:< Other :- entries(Dict, Tag, Pairs), tag(Other, Tag), maplist(agrees(Other), Pairs).

agrees(Dict, Key-Value) :- ( get_dict(Key, Dict, Own) -> Value = Own ; true ).

%! select_dict(+Part, +Whole, -Rest): As `Part :< Whole`, and Rest has the other entries of Whole.
select_dict(Part, Whole, Rest) :-
    Part :< Whole,
    dict_pairs(Whole, _, Pairs),
    exclude(has_key(Part), Pairs, Others),
    dict_create(Rest, _, Others).

has_key(Dict, Key-_) :- get_dict(Key, Dict, _).

tag(Dict, Tag) :- ( is_dict(Dict) -> arg(1, Dict, Tag) ; must_be(dict, Dict) ).

entries(Dict, Tag, Pairs) :- tag(Dict, Tag), dict_pairs(Dict, Tag, Pairs).

%! b_set_dict(+Key, +Dict, +Value): Replaces the value of a key that Dict has, as setarg/3 would.
b_set_dict(Key, Dict, Value) :- '$dict_position'(Key, Dict, Place), setarg(Place, Dict, Value).

%! nb_set_dict(+Key, +Dict, +Value): Replaces the value of a key that Dict has, as nb_setarg/3 would.
nb_set_dict(Key, Dict, Value) :- '$dict_position'(Key, Dict, Place), nb_setarg(Place, Dict, Value).

%! nb_link_dict(+Key, +Dict, +Value): Replaces the value of a key that Dict has, as nb_linkarg/3 would.
nb_link_dict(Key, Dict, Value) :- '$dict_position'(Key, Dict, Place), nb_linkarg(Place, Dict, Value).

%! '.'(+Dict, ?Selector, -Value): What `Dict.Selector` runs. Selector is a key, `get/1,2`, `put/1,2` or a function in the module of the tag.
'.'(Data, Selector, Value) :-
    as_dict(Data, Dict),
    (   var(Selector) -> get_dict(Selector, Dict, Value)
    ;   compound(Selector) -> apply_function(Selector, Dict, Value)
    ;   get_dict(Selector, Dict, Found) -> Value = Found
    ;   existence_error(key, Selector, Dict)
    ).

% A function without arguments, which an atom cannot tell from a key.
'$dict_function'(Data, Name, Value) :- as_dict(Data, Dict), own_function(Name, Dict, Value).

as_dict(Data, Dict) :- ( is_dict(Data) -> Dict = Data ; is_list(Data) -> dict_create(Dict, _, Data) ; must_be(dict, Data) ).

apply_function(get(Path), Dict, Value) :- !, get_path(Path, Dict, Value).
apply_function(get(Path, Default), Dict, Value) :- !, ( get_path(Path, Dict, Found) *-> Value = Found ; Value = Default ).
apply_function(put(New), Dict, Value) :- !, put_dict(New, Dict, Value).
apply_function(put(Path, New), Dict, Value) :- !, path_keys(Path, Keys, []), put_path(Keys, Dict, New, Value).
apply_function(Function, Dict, Value) :- own_function(Function, Dict, Value).

own_function(Function, Dict, Value) :- tag(Dict, Module), must_be(atom, Module), call(Module:Function, Dict, Value).

get_path(Path, Dict, Value) :-
    (   nonvar(Path), Path = Front/Key
    ->  get_path(Front, Dict, Inner), get_dict(Key, Inner, Value)
    ;   get_dict(Path, Dict, Value)
    ).

path_keys(Path) --> ( { nonvar(Path), Path = Front/Key } -> path_keys(Front), [Key] ; [Path] ).

put_path([Key|Keys], Dict0, New, Dict) :-
    (   Keys == []
    ->  Value = New
    ;   must_be(nonvar, Key),
        ( get_dict(Key, Dict0, Inner), is_dict(Inner) -> true ; dict_create(Inner, _, []) ),
        put_path(Keys, Inner, New, Value)
    ),
    put_dict(Key, Dict0, Value, Dict).
