% Maps from keys to values, as AVL trees.
%
% A tree is t, or t(Key, Value, Balance, Left, Right). Balance is < if Left is the taller, > if Right is, or else -.
:- module(assoc, [
    empty_assoc/1, is_assoc/1, get_assoc/3, get_assoc/5, gen_assoc/3, put_assoc/4,
    list_to_assoc/2, ord_list_to_assoc/2, assoc_to_list/2, assoc_to_keys/2, assoc_to_values/2,
    min_assoc/3, max_assoc/3, del_assoc/4, del_min_assoc/4, del_max_assoc/4, map_assoc/2, map_assoc/3,
    '$balanced_assoc'/2
]).
:- meta_predicate map_assoc(1, +), map_assoc(2, +, -).

must_be_tree(Tree) :-
    (   var(Tree) -> instantiation_error(Tree)
    ;   Tree = t(_, _, _, _, _) -> true
    ;   Tree == t -> true
    ;   type_error(btree, Tree)
    ).

%! empty_assoc(?Assoc): Assoc has no keys.
empty_assoc(t).

%! is_assoc(@Term): Term is an assoc, balanced and with its keys in order.
is_assoc(Term) :- acyclic_term(Term), height(Term, _), assoc_to_keys(Term, Keys), is_ordset(Keys).

height(Tree, Height) :-
    (   Tree == t
    ->  Height = 0
    ;   nonvar(Tree), Tree = t(_, _, Balance, Left, Right), atom(Balance),
        height(Left, LeftHeight), height(Right, RightHeight),
        joined_height(LeftHeight, RightHeight, Balance, Height)
    ).

joined_height(Left, Right, Balance, Height) :-
    Lean is Right - Left,
    lean(Lean, Balance),
    Height is max(Left, Right) + 1.

lean(-1, <).
lean(0, -).
lean(1, >).

%! get_assoc(+Key, +Assoc, ?Value): Key has Value in Assoc.
get_assoc(Key, Assoc, Value) :- must_be_tree(Assoc), lookup(Assoc, Key, Value).

lookup(t(K, V, _, Left, Right), Key, Value) :-
    (   Key @< K -> lookup(Left, Key, Value)
    ;   Key == K -> Value = V
    ;   lookup(Right, Key, Value)
    ).

%! get_assoc(+Key, +Assoc, ?Old, -Changed, ?New): Key has the value Old in Assoc, and New in Changed.
get_assoc(Key, Assoc, Old, Changed, New) :- get_assoc(Key, Assoc, Old), put_assoc(Key, Assoc, New, Changed).

%! gen_assoc(?Key, +Assoc, ?Value): Each Key of Assoc in order, with its Value.
gen_assoc(Key, Assoc, Value) :-
    must_be_tree(Assoc),
    ( ground(Key) -> lookup(Assoc, Key, Value) ; entry(Assoc, Key, Value) ).

entry(t(K, V, _, Left, Right), Key, Value) :-
    (   entry(Left, Key, Value)
    ;   Right == t -> Key = K, Value = V
    ;   Key = K, Value = V
    ;   entry(Right, Key, Value)
    ).

%! put_assoc(+Key, +Assoc, ?Value, -Changed): Changed is Assoc with Key set to Value.
put_assoc(Key, Assoc, Value, Changed) :-
    must_be_tree(Assoc),
    insert(Assoc, Key, Value, Tree, _),
    Changed = Tree.

insert(t, Key, Value, t(Key, Value, -, t, t), taller).
insert(t(K, V, Balance, Left, Right), Key, Value, Tree, Change) :-
    (   Key @< K
    ->  insert(Left, Key, Value, New, Below),
        (   Below == same
        ->  Tree = t(K, V, Balance, New, Right), Change = same
        ;   tilt_left(Balance, K, V, New, Right, Tree), growth(Balance, Change)
        )
    ;   Key == K
    ->  Tree = t(K, Value, Balance, Left, Right), Change = same
    ;   insert(Right, Key, Value, New, Below),
        (   Below == same
        ->  Tree = t(K, V, Balance, Left, New), Change = same
        ;   tilt_right(Balance, K, V, Left, New, Tree), growth(Balance, Change)
        )
    ).

growth(Balance, Change) :- ( Balance == (-) -> Change = taller ; Change = same ).

% Builds a node whose left side has gained a level on its right since it had the given balance.
tilt_left(>, K, V, Left, Right, t(K, V, -, Left, Right)).
tilt_left(-, K, V, Left, Right, t(K, V, <, Left, Right)).
tilt_left(<, K, V, t(LK, LV, Balance, Outer, Inner), Right, Tree) :-
    (   Balance == (<)
    ->  Tree = t(LK, LV, -, Outer, t(K, V, -, Inner, Right))
    ;   Balance == (-)
    ->  Tree = t(LK, LV, >, Outer, t(K, V, <, Inner, Right))
    ;   lift(Inner, LK, LV, Outer, K, V, Right, Tree)
    ).

tilt_right(<, K, V, Left, Right, t(K, V, -, Left, Right)).
tilt_right(-, K, V, Left, Right, t(K, V, >, Left, Right)).
tilt_right(>, K, V, Left, t(RK, RV, Balance, Inner, Outer), Tree) :-
    (   Balance == (>)
    ->  Tree = t(RK, RV, -, t(K, V, -, Left, Inner), Outer)
    ;   Balance == (-)
    ->  Tree = t(RK, RV, <, t(K, V, >, Left, Inner), Outer)
    ;   lift(Inner, K, V, Left, RK, RV, Outer, Tree)
    ).

% A double rotation: the middle node becomes the root.
lift(t(K, V, Balance, B, C), LK, LV, A, RK, RV, D, t(K, V, -, t(LK, LV, Left, A, B), t(RK, RV, Right, C, D))) :-
    lifted(Balance, Left, Right).

lifted(<, -, >).
lifted(-, -, -).
lifted(>, <, -).

%! del_assoc(+Key, +Assoc, ?Value, -Rest): Key has Value in Assoc, and Rest is Assoc without it.
del_assoc(Key, Assoc, Value, Rest) :- must_be_tree(Assoc), remove(Assoc, Key, Value, Tree, _), Rest = Tree.

remove(t(K, V, Balance, Left, Right), Key, Value, Tree, Change) :-
    (   Key @< K
    ->  remove(Left, Key, Value, New, Below), with_left(Below, t(K, V, Balance, New, Right), Tree, Change)
    ;   Key @> K
    ->  remove(Right, Key, Value, New, Below), with_right(Below, t(K, V, Balance, Left, New), Tree, Change)
    ;   Value = V, join(Balance, Left, Right, Tree, Change)
    ).

join(Balance, Left, Right, Tree, Change) :-
    (   Left == t
    ->  Tree = Right, Change = shorter
    ;   Balance == (>)
    ->  remove_min(Right, K, V, New, Below), with_right(Below, t(K, V, Balance, Left, New), Tree, Change)
    ;   remove_max(Left, K, V, New, Below), with_left(Below, t(K, V, Balance, New, Right), Tree, Change)
    ).

% These two balance a node after a removal from one side.
with_left(same, Tree, Tree, same).
with_left(shorter, t(K, V, Balance, Left, Right), Tree, Change) :-
    tilt_right(Balance, K, V, Left, Right, Tree),
    shrinkage(Tree, Change).

with_right(same, Tree, Tree, same).
with_right(shorter, t(K, V, Balance, Left, Right), Tree, Change) :-
    tilt_left(Balance, K, V, Left, Right, Tree),
    shrinkage(Tree, Change).

shrinkage(t(_, _, Balance, _, _), Change) :- ( Balance == (-) -> Change = shorter ; Change = same ).

%! del_min_assoc(+Assoc, ?Key, ?Value, -Rest): Rest is Assoc without its smallest Key, which has Value.
del_min_assoc(Assoc, Key, Value, Rest) :- must_be_tree(Assoc), remove_min(Assoc, Key, Value, Tree, _), Rest = Tree.

remove_min(t(K, V, Balance, Left, Right), Key, Value, Tree, Change) :-
    (   Left == t
    ->  Key = K, Value = V, Tree = Right, Change = shorter
    ;   remove_min(Left, Key, Value, New, Below), with_left(Below, t(K, V, Balance, New, Right), Tree, Change)
    ).

%! del_max_assoc(+Assoc, ?Key, ?Value, -Rest): Rest is Assoc without its largest Key, which has Value.
del_max_assoc(Assoc, Key, Value, Rest) :- must_be_tree(Assoc), remove_max(Assoc, Key, Value, Tree, _), Rest = Tree.

remove_max(t(K, V, Balance, Left, Right), Key, Value, Tree, Change) :-
    (   Right == t
    ->  Key = K, Value = V, Tree = Left, Change = shorter
    ;   remove_max(Right, Key, Value, New, Below), with_right(Below, t(K, V, Balance, Left, New), Tree, Change)
    ).

%! min_assoc(+Assoc, ?Key, ?Value): Key is the smallest in Assoc, and has Value.
min_assoc(Assoc, Key, Value) :- must_be_tree(Assoc), leftmost(Assoc, Key, Value).

leftmost(t(K, V, _, Left, _), Key, Value) :- ( Left == t -> Key = K, Value = V ; leftmost(Left, Key, Value) ).

%! max_assoc(+Assoc, ?Key, ?Value): Key is the largest in Assoc, and has Value.
max_assoc(Assoc, Key, Value) :- must_be_tree(Assoc), rightmost(Assoc, Key, Value).

rightmost(t(K, V, _, _, Right), Key, Value) :- ( Right == t -> Key = K, Value = V ; rightmost(Right, Key, Value) ).

%! list_to_assoc(+Pairs, -Assoc): Assoc has the Key-Value Pairs, whose keys must differ.
list_to_assoc(Pairs, Assoc) :-
    keysort(Pairs, Sorted),
    ( ascending(Sorted) -> '$balanced_assoc'(Sorted, Assoc) ; domain_error(unique_key_pairs, Pairs) ).

%! ord_list_to_assoc(+Pairs, -Assoc): As list_to_assoc/2, for Pairs that are in the order of their keys.
ord_list_to_assoc(Pairs, Assoc) :-
    ( is_list(Pairs) -> true ; must_be(list, Pairs) ),
    ( ascending(Pairs) -> '$balanced_assoc'(Pairs, Assoc) ; domain_error(key_ordered_pairs, Pairs) ).

ascending([]).
ascending([Key-_|Pairs]) :- ascending(Pairs, Key).

ascending([], _).
ascending([Key-_|Pairs], Before) :- Before @< Key, ascending(Pairs, Key).

'$balanced_assoc'(Pairs, Assoc) :- length(Pairs, Size), build(Size, Pairs, [], Tree, _), Assoc = Tree.

build(Size, Pairs, Rest, Tree, Height) :-
    (   Size =:= 0
    ->  Rest = Pairs, Tree = t, Height = 0
    ;   LeftSize is Size // 2, RightSize is Size - LeftSize - 1,
        build(LeftSize, Pairs, [Key-Value|Later], Left, LeftHeight),
        build(RightSize, Later, Rest, Right, RightHeight),
        joined_height(LeftHeight, RightHeight, Balance, Height),
        Tree = t(Key, Value, Balance, Left, Right)
    ).

%! assoc_to_list(+Assoc, -Pairs): Pairs is each Key-Value of Assoc, in the order of the keys.
assoc_to_list(Assoc, Pairs) :- must_be_tree(Assoc), entries(Assoc, Pairs, []).

entries(t, Tail, Tail).
entries(t(K, V, _, Left, Right), Pairs, Tail) :- entries(Left, Pairs, [K-V|Later]), entries(Right, Later, Tail).

%! assoc_to_keys(+Assoc, -Keys): Keys is the keys of Assoc, in order.
assoc_to_keys(Assoc, Keys) :- assoc_to_list(Assoc, Pairs), pairs_keys(Pairs, Keys).

%! assoc_to_values(+Assoc, -Values): Values is the values of Assoc, in the order of their keys.
assoc_to_values(Assoc, Values) :- assoc_to_list(Assoc, Pairs), pairs_values(Pairs, Values).

%! map_assoc(:Goal, +Assoc): Goal holds for each value of Assoc.
map_assoc(Goal, Assoc) :- assoc_to_values(Assoc, Values), maplist(Goal, Values).

%! map_assoc(:Goal, +Assoc, -Mapped): Mapped has the keys of Assoc, with values from call(Goal, Old, New).
map_assoc(Goal, Assoc, Mapped) :- must_be_tree(Assoc), map(Assoc, Goal, Mapped).

map(t, _, t).
map(t(K, Old, Balance, Left, Right), Goal, t(K, New, Balance, NewLeft, NewRight)) :-
    map(Left, Goal, NewLeft),
    call(Goal, Old, New),
    map(Right, Goal, NewRight).
