% Counts every solution of the triangle that starts with hole 0 empty.
:- include('../../programs/triangle').
main :- aggregate_all(count, triangle(0, _), Count), write(Count), nl.
