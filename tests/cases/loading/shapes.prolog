:- module(shapes, [area/2, twice/1, seen/1, word//1, hidden_twin/1, op(700, xfx, covers)]).
:- reexport(units, [metres/1 as unit]).
:- op(200, xf, squared), op(700, xfx, user:beside).
:- meta_predicate twice(0).
:- dynamic seen/1.

area(square(Side), Area) :- value(Side squared, Area).

value(Side squared, Area) :- Area is Side * Side.

twice(Goal) :- Goal, Goal.

word([C|Cs]) --> [C], ( word(Cs) -> [] ; { Cs = [] } ).

hidden_twin(shapes).

:- use_module(library(lists)).
final(List, Last) :- last(List, Last).
