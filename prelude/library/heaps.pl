% Priority queues, as pairing heaps. The least priority in the standard order comes first.
%
% A heap is heap(Tree, Size), and a tree is nil or t(Item, Priority, Subtrees).
:- module(heaps, [
    empty_heap/1, singleton_heap/3, is_heap/1, heap_size/2, add_to_heap/4, get_from_heap/4, delete_from_heap/4,
    min_of_heap/3, min_of_heap/5, merge_heaps/3, list_to_heap/2, heap_to_list/2
]).

%! empty_heap(?Heap): Heap has no items.
empty_heap(heap(nil, 0)).

%! singleton_heap(?Heap, ?Priority, ?Item): Heap has Item alone, with Priority.
singleton_heap(heap(t(Item, Priority, []), 1), Priority, Item).

%! is_heap(@Term): Term is a heap.
is_heap(Term) :-
    nonvar(Term), Term = heap(Tree, Size), integer(Size), acyclic_term(Tree),
    ( Tree == nil -> Size =:= 0 ; nonvar(Tree), arg(2, Tree, Least), counted(Least, Tree, 0, Size) ).

counted(Least, Tree, Before, Count) :-
    nonvar(Tree), Tree = t(_, Priority, Subtrees), Least @=< Priority, is_list(Subtrees),
    WithRoot is Before + 1,
    foldl(counted(Priority), Subtrees, WithRoot, Count).

%! heap_size(+Heap, -Size): Heap has Size items.
heap_size(heap(_, Size), Size).

%! add_to_heap(+Heap, +Priority, ?Item, -Larger): Larger is Heap with Item at Priority.
add_to_heap(heap(Tree, Size), Priority, Item, heap(Larger, More)) :-
    meld(Tree, t(Item, Priority, []), Larger),
    More is Size + 1.

meld(A, B, Tree) :-
    (   A = t(ItemA, PriorityA, UnderA), B = t(ItemB, PriorityB, UnderB)
    ->  (   PriorityA @< PriorityB
        ->  Tree = t(ItemA, PriorityA, [B|UnderA])
        ;   Tree = t(ItemB, PriorityB, [A|UnderB])
        )
    ;   A == nil
    ->  Tree = B
    ;   Tree = A
    ).

%! get_from_heap(+Heap, ?Priority, ?Item, -Rest): Item has the least Priority in Heap, and Rest has the others.
get_from_heap(heap(t(Item, Priority, Subtrees), Size), Priority, Item, heap(Rest, Fewer)) :-
    meld_all(Subtrees, Rest),
    Fewer is Size - 1.

meld_all([], nil).
meld_all([First|Trees], Tree) :-
    (   Trees = [Second|Others]
    ->  meld(First, Second, Pair), meld_all(Others, Rest), meld(Pair, Rest, Tree)
    ;   Tree = First
    ).

%! delete_from_heap(+Heap, ?Priority, +Item, -Rest): Rest is Heap without the first Item, which has Priority.
delete_from_heap(Heap, Priority, Item, Rest) :-
    get_from_heap(Heap, Least, First, Others),
    (   Least-First = Priority-Item
    ->  Rest = Others
    ;   delete_from_heap(Others, Priority, Item, Without), add_to_heap(Without, Least, First, Rest)
    ).

%! min_of_heap(+Heap, ?Priority, ?Item): Item has the least Priority in Heap.
min_of_heap(heap(t(Item, Priority, _), _), Priority, Item).

%! min_of_heap(+Heap, ?Priority1, ?Item1, ?Priority2, ?Item2): These are the first two items of Heap.
min_of_heap(Heap, Priority1, Item1, Priority2, Item2) :-
    get_from_heap(Heap, Priority1, Item1, Rest),
    min_of_heap(Rest, Priority2, Item2).

%! merge_heaps(+A, +B, -Heap): Heap has the items of both A and B.
merge_heaps(heap(A, SizeA), heap(B, SizeB), heap(Tree, Size)) :- meld(A, B, Tree), Size is SizeA + SizeB.

%! list_to_heap(+Pairs, -Heap): Heap has each Priority-Item of Pairs.
list_to_heap(Pairs, Heap) :- is_list(Pairs), foldl(add_pair, Pairs, heap(nil, 0), Heap).

add_pair(Priority-Item, Heap, Larger) :- add_to_heap(Heap, Priority, Item, Larger).

%! heap_to_list(+Heap, -Pairs): Pairs is each Priority-Item of Heap, in order.
heap_to_list(heap(Tree, _), Pairs) :- drain(Tree, Pairs).

drain(nil, []).
drain(t(Item, Priority, Subtrees), [Priority-Item|Pairs]) :- meld_all(Subtrees, Rest), drain(Rest, Pairs).
