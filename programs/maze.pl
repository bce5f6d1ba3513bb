% The cheapest way through a maze, by Dijkstra's method.
%
% A maze is text. It starts at S and ends at E. A step onto a digit costs that much, a step onto any other square
% costs 1, and # is a wall.
%
%   ?- show.
%   ?- show("S9E\n...").
%   ?- read_file_to_string('my_maze.txt', Text, []), show(Text).

:- use_module(library(containers)).

example("\
#####################
#S..#.....999.......#
#.#.#.###.###.#####.#
#.#...#...5...#...#.#
#.#####.#####.#.#.#.#
#...77..#.......#..E#
#####################").

% show(+Text): draws the maze with its cheapest way, and fails if there is none.
show :- example(Text), show(Text).

show(Text) :-
    text_grid(Text, Grid),
    cheapest(Grid, Cost, Way),
    for(Row-Column, Way, ( memberchk(Grid[Row][Column], ['S', 'E']) -> true ; Grid[Row][Column] := (*) )),
    for(Squares, Grid, ( array_list(Squares, Characters), format("~s~n", [Characters]) )),
    format("The cheapest way costs ~d.~n", [Cost]).

text_grid(Text, Grid) :-
    split_string(Text, "\n", "\r", Lines),
    ( append(Filled, [""], Lines) -> true ; Filled = Lines ),
    maplist(line_row, Filled, Rows),
    array_list(Grid, Rows).

line_row(Line, Row) :- string_chars(Line, Characters), array_list(Row, Characters).

% cheapest(+Grid, -Cost, -Way): Way has each Row-Column from the start to the end.
cheapest(Grid, Cost, Way) :-
    once(Grid[Row][Column] = 'S'),
    new_map(CameFrom),
    new_pqueue(Frontier),
    pqueue_push(Frontier, 0, step(start, Row-Column)),
    search(Grid, Frontier, CameFrom, Cost, End),
    way_to(End, CameFrom, [], Way).

% Takes the cheapest step that is open, until one reaches the end.
:- mode search(in, inout, inout, out(integer), out).
search(Grid, Frontier, CameFrom, Cost, End) :-
    pqueue_pop(Frontier, Spent, step(From, Here)),
    (   map_get(CameFrom, Here, _) -> search(Grid, Frontier, CameFrom, Cost, End)
    ;   map_put(CameFrom, Here, From),
        (   square(Grid, Here, 'E') -> Cost = Spent, End = Here
        ;   findall(Next-Total, ( step(Grid, Here, Next, Price), Total is Spent + Price ), Steps),
            for(Next-Total, Steps, pqueue_push(Frontier, Total, step(Here, Next))),
            search(Grid, Frontier, CameFrom, Cost, End)
        )
    ).

step(Grid, Row0-Column0, Row-Column, Price) :-
    member(Down-Right, [0-1, 1-0, 0-(-1), (-1)-0]),
    Row is Row0 + Down, Column is Column0 + Right,
    square(Grid, Row-Column, Square),
    Square \== (#),
    ( char_type(Square, digit(Weight)) -> Price = Weight ; Price = 1 ).

square(Grid, Row-Column, Square) :-
    Row >= 0, Row < array_size(Grid), Column >= 0, Column < array_size(Grid[Row]),
    Square = Grid[Row][Column].

way_to(Square, CameFrom, Way0, Way) :-
    (   Square == start -> Way = Way0
    ;   map_get(CameFrom, Square, Before), way_to(Before, CameFrom, [Square|Way0], Way)
    ).
