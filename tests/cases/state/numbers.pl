% Arithmetic as an argument, named numbers, and the size of an array in arithmetic.
:- type row = array(0..last, integer).
:- type digit = 0..side*side-1.
:- const last = side - 1.
:- const side = 3.
:- const cells : integer = side * side.
:- const below = -1.
:- const half = side / 2.0.
:- const corner = 0-0.
:- const primes = array(2, 3, 5, 7).
:- const count = array_size(primes).
:- const loop = loop + 1.

:- mode fill(in(integer), inout(row)).
fill(Left, Row) :- ( Left > 0 -> Row[Left-1] := Left * side, fill(Left - 1, Row) ; true ).

:- mode digit(in(digit)).
digit(D) :- show(D).

:- mode real(in(float), in, in(number)).
real(X, Term, N) :- show(X/Term/N).

area(Area) :- Area is side * side.
is_small(N) :- N < side.
length_of(Array, N) :- N is array_size(Array).
grid(N, Grid) :- new_array([N + 1, last], 0, Grid).

show(X) :- print(X), nl.
:- meta_predicate attempt(0).
attempt(Goal) :- catch(Goal, error(Error, _), show(Error)).

main :-
    new_array(side, 0, Row), fill(side, Row), show(Row),
    area(Area), show(Area), ( is_small(2), \+ is_small(3) -> show(small) ; true ),
    length_of(Row, Length), grid(0, Grid), show(Length-Grid),
    digit(cells - 1), attempt(digit(cells)), attempt(digit(below)),
    attempt(( new_array(side + 1, 0, Long), fill(0, Long) )),
    real(half, side + 1, last * last), real(pi, side, below),
    Name := side, Number := side + 0, Size := array_size(Row), show([Name, Number, Size]),
    Row[last] := Row[array_size(Row) - side] - below, show(Row-primes[count - 1]),
    last(Written), cells(Cells), corner(Corner), show([Written, Cells, Corner]),
    for(I, last, below, below, write(I)), nl,
    findall(Y, ( member(X, [1, 2]), Y is X * side ), Ys), maplist([U, V]>>(V is U + last), Ys, Vs), show(Vs),
    Rows = array(array(1, 2), array), Sizes is array_size(Rows[0]) * 10 + array_size(Rows[1]), show(Sizes),
    attempt(_ is primes + 1), attempt(_ is loop), attempt(_ is array_size(Name)),
    Expression = 1 + 2, attempt(digit(Expression)).
