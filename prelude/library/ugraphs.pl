% Directed graphs, as lists of Vertex-Neighbours in order, where Neighbours is an ordered set.
:- module(ugraphs, [
    vertices_edges_to_ugraph/3, vertices/2, edges/2, neighbours/3, neighbors/3,
    add_vertices/3, del_vertices/3, add_edges/3, del_edges/3,
    ugraph_union/3, transpose_ugraph/2, complement/2, compose/3, connect_ugraph/3,
    reachable/3, transitive_closure/2, top_sort/2, top_sort/3, ugraph_layers/2
]).

%! vertices_edges_to_ugraph(+Vertices, +Edges, -Graph): Graph has Vertices, and each From-To of Edges with its ends.
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, Sorted),
    group_pairs_by_key(Sorted, Sources),
    pairs_values(Sorted, Targets),
    append(Vertices, Targets, Others),
    add_vertices(Sources, Others, Graph).

%! vertices(+Graph, -Vertices): Vertices is the vertices of Graph, in order.
vertices(Graph, Vertices) :- pairs_keys(Graph, Vertices).

%! edges(+Graph, -Edges): Edges is each From-To of Graph, in order.
edges(Graph, Edges) :- foldl(edges_from, Graph, Edges, []).

edges_from(From-Neighbours, Edges, Tail) :- foldl(edge(From), Neighbours, Edges, Tail).

edge(From, To, [From-To|Tail], Tail).

%! neighbours(+Vertex, +Graph, -Neighbours): Neighbours is the vertices to which Vertex has an edge.
neighbours(Vertex, [From-Targets|Graph], Neighbours) :-
    ( From == Vertex -> Neighbours = Targets ; neighbours(Vertex, Graph, Neighbours) ).

%! neighbors(+Vertex, +Graph, -Neighbours): The same as neighbours/3.
neighbors(Vertex, Graph, Neighbours) :- neighbours(Vertex, Graph, Neighbours).

%! add_vertices(+Graph, +Vertices, -Larger): Larger is Graph with Vertices.
add_vertices(Graph, Vertices, Larger) :-
    sort(Vertices, Sorted),
    maplist(isolated, Sorted, Added),
    ugraph_union(Graph, Added, Larger).

isolated(Vertex, Vertex-[]).

%! del_vertices(+Graph, +Vertices, -Rest): Rest is Graph without Vertices and their edges.
del_vertices(Graph, Vertices, Rest) :-
    add_vertices([], Vertices, Unwanted),
    ord_list_to_assoc(Unwanted, Index),
    convlist(without(Index), Graph, Rest).

without(Index, Vertex-Neighbours, Vertex-Rest) :- \+ is_in(Index, Vertex), exclude(is_in(Index), Neighbours, Rest).

is_in(Index, Vertex) :- get_assoc(Vertex, Index, _).

%! add_edges(+Graph, +Edges, -Larger): Larger is Graph with each From-To of Edges.
add_edges(Graph, Edges, Larger) :- vertices_edges_to_ugraph([], Edges, Added), ugraph_union(Graph, Added, Larger).

%! del_edges(+Graph, +Edges, -Rest): Rest is Graph without each From-To of Edges. It keeps every vertex.
del_edges(Graph, Edges, Rest) :-
    vertices_edges_to_ugraph([], Edges, Unwanted),
    ord_list_to_assoc(Unwanted, Index),
    maplist(without_edges(Index), Graph, Rest).

without_edges(Index, Vertex-Neighbours, Vertex-Rest) :-
    targets(Index, Vertex, Unwanted),
    ord_subtract(Neighbours, Unwanted, Rest).

targets(Index, Vertex, Targets) :- ( get_assoc(Vertex, Index, Found) -> Targets = Found ; Targets = [] ).

%! ugraph_union(+A, +B, -Union): Union has the vertices and edges of both graphs.
ugraph_union(A, B, Union) :-
    append(A, B, Rows),
    keysort(Rows, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(united, Groups, Union).

united(Vertex-Sets, Vertex-Union) :- ord_union(Sets, Union).

%! transpose_ugraph(+Graph, -Transposed): Transposed is Graph with each edge turned round.
transpose_ugraph(Graph, Transposed) :-
    vertices(Graph, Vertices),
    edges(Graph, Edges),
    transpose_pairs(Edges, Turned),
    vertices_edges_to_ugraph(Vertices, Turned, Transposed).

%! complement(+Graph, -Complement): Complement has the edges between different vertices that Graph lacks.
complement(Graph, Complement) :- vertices(Graph, Vertices), maplist(lacking(Vertices), Graph, Complement).

lacking(Vertices, Vertex-Neighbours, Vertex-Others) :-
    ord_add_element(Neighbours, Vertex, Near),
    ord_subtract(Vertices, Near, Others).

%! compose(+A, +B, -Graph): Graph has an edge for each edge of A followed by one of B.
compose(A, B, Graph) :-
    vertices(B, Vertices),
    add_vertices(A, Vertices, First),
    ord_list_to_assoc(B, Index),
    maplist(second_step(Index), First, Graph).

second_step(Index, Vertex-Neighbours, Vertex-Reached) :-
    maplist(targets(Index), Neighbours, Sets),
    ord_union(Sets, Reached).

%! connect_ugraph(+Graph, -Start, -Connected): Connected is Graph with a new first vertex Start that has an edge to every other.
connect_ugraph([], 0, []).
connect_ugraph([First-Neighbours|Rows], Start, [Start-Vertices, First-Neighbours|Rows]) :-
    ( number(First) -> Start is First - 1 ; Start = 0 ),
    vertices([First-Neighbours|Rows], Vertices).

%! reachable(+Vertex, +Graph, -Vertices): Vertices is Vertex and all to which a path leads from it.
reachable(Vertex, Graph, Vertices) :-
    ord_list_to_assoc(Graph, Index),
    is_in(Index, Vertex),
    reached(Index, [Vertex], Vertices).

reached(Index, Starts, Vertices) :-
    empty_assoc(None),
    foldl(visit(Index), Starts, None, Seen),
    assoc_to_keys(Seen, Vertices).

visit(Index, Vertex, Before, After) :-
    (   is_in(Before, Vertex)
    ->  After = Before
    ;   put_assoc(Vertex, Before, seen, Marked),
        targets(Index, Vertex, Neighbours),
        foldl(visit(Index), Neighbours, Marked, After)
    ).

%! transitive_closure(+Graph, -Closure): Closure has an edge for each path of Graph.
transitive_closure(Graph, Closure) :-
    ord_list_to_assoc(Graph, Index),
    pairs_keys_values(Graph, Vertices, Neighbours),
    maplist(reached(Index), Neighbours, Reached),
    pairs_keys_values(Closure, Vertices, Reached).

%! top_sort(+Graph, -Sorted): Sorted has each vertex before all to which it has an edge. Fails if there is a cycle.
top_sort(Graph, Sorted) :- top_sort(Graph, [], Sorted).

%! top_sort(+Graph, ?Tail, -Sorted): As top_sort/2, with Sorted ending in Tail.
top_sort(Graph, Tail, Sorted) :-
    start(Graph, Ready, Index, Waiting),
    emit(Ready, Index, Waiting, Order),
    same_length(Order, Graph),
    append(Order, Tail, Sorted).

%! ugraph_layers(+Graph, -Layers): Each layer has the vertices whose edges all come from the layers before it. Fails if there is a cycle.
ugraph_layers(Graph, Layers) :-
    start(Graph, Ready, Index, Waiting),
    layers(Ready, Index, Waiting, Found),
    append(Found, Order),
    same_length(Order, Graph),
    Layers = Found.

layers([], _, _, []).
layers([First|Rest], Index, Waiting, [Layer|Layers]) :-
    sort([First|Rest], Layer),
    foldl(leave(Index), Layer, []-Waiting, Ready-StillWaiting),
    layers(Ready, Index, StillWaiting, Layers).

start(Graph, Ready, Index, Waiting) :-
    transpose_ugraph(Graph, Sources),
    convlist(is_source, Sources, Ready),
    ord_list_to_assoc(Sources, SourceIndex),
    map_assoc(length, SourceIndex, Waiting),
    ord_list_to_assoc(Graph, Index).

is_source(Vertex-[], Vertex).

% Waiting counts the edges into each vertex from vertices that have not yet been emitted.
emit([], _, _, []).
emit([Vertex|Ready], Index, Waiting, [Vertex|Order]) :-
    leave(Index, Vertex, Ready-Waiting, NowReady-StillWaiting),
    emit(NowReady, Index, StillWaiting, Order).

leave(Index, Vertex, State0, State) :- get_assoc(Vertex, Index, Neighbours), foldl(release, Neighbours, State0, State).

release(Vertex, Ready-Waiting, NowReady-StillWaiting) :-
    get_assoc(Vertex, Waiting, Count, StillWaiting, Fewer),
    Fewer is Count - 1,
    ( Fewer =:= 0 -> NowReady = [Vertex|Ready] ; NowReady = Ready ).
