% The Soma cube: seven pieces fill a 3x3x3 cube in 11,520 ways, or 240 up to symmetry.
%
% A packing is an array that names the piece in each of the 27 cells. Both searches always fill the
% first empty cell, and find the same packings in the same order.
%
%   ?- packing(Cube).
%   ?- aggregate_all(count, packing_by_var(_), Count).

% With an array that is updated in place

:- type cell  = 0..26.
:- type cube  = array(cell, atom).
:- type piece = atom-array(cell, list(list(cell))).     % see pieces/1

packing(Packing) :-
    pieces(Pieces),
    new_array(27, empty, Cube),
    pack(Pieces, Cube),
    Packing = Cube.

% Backtracking takes a piece out again, so nothing here does.
:- mode pack(in(list(piece)), inout(cube)).
pack([], _).
pack([Piece|Pieces], Cube) :-
    once(Cube[First] = empty),          % First is unbound, so this finds the first empty cell
    select(Name-Places, [Piece|Pieces], Others),
    member(Cells, Places[First]),
    for(Cell, Cells, ( Cube[Cell] = empty, Cube[Cell] := Name )),
    pack(Others, Cube).

% With the old trick: an empty cell is an unbound variable, and binding it fills it. Nothing is copied
% here either, but var/1 is not logic, and a cell can change only once.

packing_by_var(Cube) :-
    pieces(Pieces),
    new_array(27, _, Cube),
    pack_by_var(Pieces, Cube).

pack_by_var([], _).
pack_by_var([Piece|Pieces], Cube) :-
    once(( array_get(Cube, First, Content), var(Content) )),
    select(Name-Places, [Piece|Pieces], Others),
    array_get(Places, First, Choices),
    member(Cells, Choices),
    bind_cells(Cells, Name, Cube),
    pack_by_var(Others, Cube).

bind_cells([], _, _).
bind_cells([Cell|Cells], Name, Cube) :-
    array_get(Cube, Cell, Content),
    var(Content),
    Content = Name,
    bind_cells(Cells, Name, Cube).

% The pieces, and where each can lie

shape(v, [[0,0,0], [1,0,0], [0,1,0]]).
shape(l, [[0,0,0], [1,0,0], [2,0,0], [0,1,0]]).
shape(t, [[0,0,0], [1,0,0], [2,0,0], [1,1,0]]).
shape(z, [[0,0,0], [1,0,0], [1,1,0], [2,1,0]]).
shape(a, [[0,0,0], [1,0,0], [0,1,0], [1,0,1]]).
shape(b, [[0,0,0], [1,0,0], [0,1,0], [0,1,1]]).
shape(p, [[0,0,0], [1,0,0], [0,1,0], [0,0,1]]).

% pieces(-Pieces): a pair Name-Places for each piece. Places is an array that has, for each cell,
% the lists of cells that the piece can cover with that one first.
pieces(Pieces) :-
    findall(Name-Places, ( shape(Name, Shape), places(Shape, Places) ), Pieces).

places(Shape, Places) :-
    setof(Cells, covers(Shape, Cells), All),
    findall(Choices, ( between(0, 26, First), include(starts_at(First), All, Choices) ), ByFirst),
    array_list(Places, ByFirst).

starts_at(First, [First|_]).

% covers(+Shape, -Cells): Shape, turned and moved, covers these cells of the cube.
covers(Shape, Cells) :-
    turned(Shape, Turned),
    length(Origin, 3),
    maplist(between(0, 2), Origin),
    maplist(cell(Origin), Turned, Unsorted),
    sort(Unsorted, Cells).

cell(Origin, Point, Cell) :-
    maplist(plus, Origin, Point, [X, Y, Z]),
    maplist(between(0, 2), [X, Y, Z]),
    Cell is 9*X + 3*Y + Z.

% The 24 rotations: any of six faces to the front, then any of four turns about it.
turned(Shape, Turned) :-
    between(1, 6, Face),
    between(1, 4, Turn),
    maplist(face(Face), Shape, Faced),
    maplist(turn(Turn), Faced, Turned).

face(1, [X, Y, Z], [X, Y, Z]).
face(2, [X, Y, Z], [Y, Z, X]).
face(3, [X, Y, Z], [Z, X, Y]).
face(4, [X, Y, Z], [Back, Z, Y]) :- Back is -X.
face(5, [X, Y, Z], [Back, X, Z]) :- Back is -Y.
face(6, [X, Y, Z], [Back, Y, X]) :- Back is -Z.

turn(1, [X, Y, Z], [X, Y, Z]).
turn(2, [X, Y, Z], [X, Y1, Y]) :- Y1 is -Z.
turn(3, [X, Y, Z], [X, Y1, Z1]) :- Y1 is -Y, Z1 is -Z.
turn(4, [X, Y, Z], [X, Z, Z1]) :- Z1 is -Y.
