% Sudoku by constraints: the rules are stated, and the solver does the rest.
%
%   ?- show(hard).
%   ?- puzzle(easy, Grid), sudoku(Grid).        % this one needs no search

:- use_module(library(clpfd)).

:- type grid = array(0..8, array(0..8, 1..9)).

% The mode gives each cell its domain.
:- mode sudoku(symbolic(grid)).
sudoku(Grid) :-
    for(N, 0, 8, ( distinct(Grid, row(N)), distinct(Grid, column(N)), distinct(Grid, box(N)) )).

distinct(Grid, Unit) :-
    numlist(0, 8, Places),
    maplist(cell(Grid, Unit), Places, Cells),
    all_distinct(Cells).

cell(Grid, row(N), Place, Cell) :- Cell = Grid[N][Place].
cell(Grid, column(N), Place, Cell) :- Cell = Grid[Place][N].
cell(Grid, box(N), Place, Cell) :- Cell = Grid[N // 3 * 3 + Place // 3][N mod 3 * 3 + Place mod 3].

solution(Name, Grid) :-
    puzzle(Name, Grid),
    sudoku(Grid),
    labeling([ff], Grid).

show(Name) :-
    solution(Name, Grid),
    for(Row, Grid, ( for(Digit, Row, format(" ~d", [Digit])), nl )).

puzzle(easy, array(
    array(5, _, _, _, 1, 7, _, _, 8),
    array(_, _, _, 3, _, _, _, 5, _),
    array(6, _, _, _, _, _, 9, _, 3),
    array(_, _, _, _, 9, _, _, _, _),
    array(_, _, 9, 6, 5, _, _, _, _),
    array(_, 2, _, _, 7, 1, _, _, _),
    array(3, _, 1, 4, _, _, _, _, 6),
    array(_, 5, _, _, _, _, _, _, 9),
    array(_, 7, _, _, _, _, 2, _, _)
)).
puzzle(hard, array(
    array(_, 5, 8, _, _, _, 4, _, _),
    array(_, _, _, _, _, _, 1, _, _),
    array(_, _, 3, 1, _, 4, _, _, _),
    array(_, _, 4, _, 7, _, _, _, _),
    array(2, _, _, 5, 8, _, _, 6, _),
    array(5, _, _, _, 3, _, _, 7, 2),
    array(_, _, _, _, 2, 5, _, _, 6),
    array(9, 2, 5, _, _, _, _, _, _),
    array(_, 7, _, 3, _, _, _, _, _)
)).
