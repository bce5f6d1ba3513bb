:- module(units, [metres/1, feet/1, shape_area/1]).
% The two modules import each other.
:- use_module(shapes, [area/2]).

metres(m).
feet(ft).
shape_area(Area) :- area(square(2), Area).
