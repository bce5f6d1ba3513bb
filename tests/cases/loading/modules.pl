% Imports, private names, operators and the module of a goal.
:- use_module(shapes, except([hidden_twin/1])).
:- use_module(units, [shape_area/1]).
:- use_module(library(lists), [sum_list/2 as total, length/2 as size]).
:- use_module(library(dcg/basics), [digits//1]).

try(Goal) :- ( catch(Goal, error(Error, _), true) -> ( var(Error) -> print(Goal) ; print(Error) ) ; write(no) ), nl.

local :- write(local), nl.

last(_, mine).

main :-
    try(shapes:final([a, b], _)),
    try(area(square(3), _)),
    try(value(_, _)),
    try(shapes:value(squared(2), _)),
    try(shapes:absent),
    try(hidden_twin(_)),
    try(unit(_)),
    try(feet(_)),
    try(shape_area(_)),
    twice(local),
    try(phrase(word(_), [a, b])),
    try(phrase(digits(_), `12`)),
    try(phrase(blanks, [])),
    try(( assertz(seen(1)), shapes:seen(_), retract(seen(1)) )),
    try(shapes:seen(_)),
    try(assertz(area(_, _))),
    try(a covers b),
    forall(member(Name, [covers, squared, beside]), try(current_op(_, _, Name))),
    try(total([1, 2], _)),
    try(size([a], _)),
    try(last([1], _)),
    try(lists:last([1], _)),
    try(use_module(library(absent))),
    try(use_module(library(dcg/absent), [])),
    try(current_module(shapes)),
    try(module_property(units, exports(_))).

% needs files
