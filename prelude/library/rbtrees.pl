% The interface of red-black trees. The trees themselves are those of library(assoc).
:- module(rbtrees, [
    rb_new/1, rb_empty/1, is_rbtree/1, rb_lookup/3, rb_in/3, rb_min/3, rb_max/3, rb_next/4, rb_previous/4,
    rb_insert/4, rb_insert_new/4, rb_update/4, rb_update/5, rb_apply/4,
    rb_delete/3, rb_delete/4, rb_del_min/4, rb_del_max/4,
    rb_visit/2, rb_keys/2, rb_size/2, rb_map/2, rb_map/3, rb_partial_map/4, rb_fold/4, rb_clone/3,
    list_to_rbtree/2, ord_list_to_rbtree/2
]).
:- meta_predicate
    rb_apply(+, +, 2, -), rb_map(+, 1), rb_map(+, 2, -), rb_partial_map(+, +, 2, -), rb_fold(3, +, +, -).

%! rb_new(-Tree): Tree has no keys.
rb_new(Tree) :- empty_assoc(Tree).

%! rb_empty(?Tree): Tree has no keys.
rb_empty(Tree) :- empty_assoc(Tree).

%! is_rbtree(@Term): Term is a tree, balanced and with its keys in order.
is_rbtree(Term) :- is_assoc(Term).

%! rb_lookup(+Key, ?Value, +Tree): Key has Value in Tree.
rb_lookup(Key, Value, Tree) :- get_assoc(Key, Tree, Value).

%! rb_in(?Key, ?Value, +Tree): Each Key of Tree in order, with its Value.
rb_in(Key, Value, Tree) :- gen_assoc(Key, Tree, Value).

%! rb_min(+Tree, ?Key, ?Value): Key is the smallest in Tree, and has Value.
rb_min(Tree, Key, Value) :- min_assoc(Tree, Key, Value).

%! rb_max(+Tree, ?Key, ?Value): Key is the largest in Tree, and has Value.
rb_max(Tree, Key, Value) :- max_assoc(Tree, Key, Value).

%! rb_next(+Tree, +Key, -Next, -Value): Next is the key after Key in Tree, and has Value.
rb_next(Tree, Key, Next, Value) :- get_assoc(Key, Tree, _), above(Tree, Key, none, Next-Value).

above(t, _, Nearest, Nearest).
above(t(K, V, _, Left, Right), Key, SoFar, Nearest) :-
    ( K @> Key -> above(Left, Key, K-V, Nearest) ; above(Right, Key, SoFar, Nearest) ).

%! rb_previous(+Tree, +Key, -Previous, -Value): Previous is the key before Key in Tree, and has Value.
rb_previous(Tree, Key, Previous, Value) :- get_assoc(Key, Tree, _), below(Tree, Key, none, Previous-Value).

below(t, _, Nearest, Nearest).
below(t(K, V, _, Left, Right), Key, SoFar, Nearest) :-
    ( K @< Key -> below(Right, Key, K-V, Nearest) ; below(Left, Key, SoFar, Nearest) ).

%! rb_insert(+Tree, +Key, ?Value, -Changed): Changed is Tree with Key set to Value.
rb_insert(Tree, Key, Value, Changed) :- put_assoc(Key, Tree, Value, Changed).

%! rb_insert_new(+Tree, +Key, ?Value, -Changed): As rb_insert/4, but fails if Tree has Key.
rb_insert_new(Tree, Key, Value, Changed) :- \+ get_assoc(Key, Tree, _), put_assoc(Key, Tree, Value, Changed).

%! rb_update(+Tree, +Key, ?Value, -Changed): As rb_insert/4, but fails unless Tree has Key.
rb_update(Tree, Key, Value, Changed) :- get_assoc(Key, Tree, _, Changed, Value).

%! rb_update(+Tree, +Key, ?Old, ?New, -Changed): Key has the value Old in Tree, and New in Changed.
rb_update(Tree, Key, Old, New, Changed) :- get_assoc(Key, Tree, Old, Changed, New).

%! rb_apply(+Tree, +Key, :Goal, -Changed): Changed is Tree with the value of Key replaced by call(Goal, Old, New).
rb_apply(Tree, Key, Goal, Changed) :- get_assoc(Key, Tree, Old, Changed, New), call(Goal, Old, New).

%! rb_delete(+Tree, +Key, -Rest): Tree has Key, and Rest is Tree without it.
rb_delete(Tree, Key, Rest) :- del_assoc(Key, Tree, _, Rest).

%! rb_delete(+Tree, +Key, ?Value, -Rest): Key has Value in Tree, and Rest is Tree without it.
rb_delete(Tree, Key, Value, Rest) :- del_assoc(Key, Tree, Value, Rest).

%! rb_del_min(+Tree, ?Key, ?Value, -Rest): Rest is Tree without its smallest Key, which has Value.
rb_del_min(Tree, Key, Value, Rest) :- del_min_assoc(Tree, Key, Value, Rest).

%! rb_del_max(+Tree, ?Key, ?Value, -Rest): Rest is Tree without its largest Key, which has Value.
rb_del_max(Tree, Key, Value, Rest) :- del_max_assoc(Tree, Key, Value, Rest).

%! rb_visit(+Tree, -Pairs): Pairs is each Key-Value of Tree, in the order of the keys.
rb_visit(Tree, Pairs) :- assoc_to_list(Tree, Pairs).

%! rb_keys(+Tree, -Keys): Keys is the keys of Tree, in order.
rb_keys(Tree, Keys) :- assoc_to_keys(Tree, Keys).

%! rb_size(+Tree, -Size): Tree has Size keys.
rb_size(Tree, Size) :- assoc_to_list(Tree, Pairs), length(Pairs, Size).

%! rb_map(+Tree, :Goal): Goal holds for each value of Tree.
rb_map(Tree, Goal) :- map_assoc(Goal, Tree).

%! rb_map(+Tree, :Goal, -Mapped): Mapped has the keys of Tree, with values from call(Goal, Old, New).
rb_map(Tree, Goal, Mapped) :- map_assoc(Goal, Tree, Mapped).

%! rb_partial_map(+Tree, +Keys, :Goal, -Mapped): As rb_map/3, once, for the values of Keys alone. Fails unless Tree has them all.
rb_partial_map(Tree, Keys, Goal, Mapped) :- once(foldl(map_key(Goal), Keys, Tree, Mapped)).

map_key(Goal, Key, Tree, Mapped) :- rb_apply(Tree, Key, Goal, Mapped).

%! rb_fold(:Goal, +Tree, +Start, -End): As foldl/4, over each Key-Value of Tree in order.
rb_fold(Goal, Tree, Start, End) :- assoc_to_list(Tree, Pairs), foldl(Goal, Pairs, Start, End).

%! rb_clone(+Tree, -Clone, -Pairs): Clone has the keys of Tree with unbound values, and Pairs lists them.
rb_clone(Tree, Clone, Pairs) :- map_assoc(unrelated, Tree, Clone), assoc_to_list(Clone, Pairs).

unrelated(_, _).

%! list_to_rbtree(+Pairs, -Tree): Tree has all the Key-Value Pairs. A lookup finds only one of those with the same key.
list_to_rbtree(Pairs, Tree) :- sort(Pairs, Distinct), keysort(Distinct, Sorted), '$balanced_assoc'(Sorted, Tree).

%! ord_list_to_rbtree(+Pairs, -Tree): As list_to_rbtree/2, for Pairs that are in the order of their keys.
ord_list_to_rbtree(Pairs, Tree) :-
    keysort(Pairs, Sorted),
    ( Sorted == Pairs -> '$balanced_assoc'(Pairs, Tree) ; domain_error(key_ordered_pairs, Pairs) ).
