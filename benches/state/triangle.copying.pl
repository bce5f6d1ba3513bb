% The same search on a board that is copied at each jump.
:- include('../../programs/triangle_copying').
main :- aggregate_all(count, triangle(0, _), Count), write(Count), nl.
