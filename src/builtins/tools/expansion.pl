% What a reading may call, in plain Prolog. An expansion gets the predicates that it needs, with their comments.
% They call only what the standard defines, and string/1, since a program may have its own of anything else.

% Array has Size fresh copies of Element. A list of sizes gives nested arrays.
new_array(Size, Element, Array) :-
    (   nonvar(Size), Size = [_|_]
    ->  require_list(Size, new_array/3), nested_array(Size, Element, Nested), Array = Nested
    ;   filled_array(Size, Element, Array)
    ).

nested_array([], Element, Element).
nested_array([Size|Sizes], Element, Array) :- nested_array(Sizes, Element, Row), filled_array(Size, Row, Array).

filled_array(Size, Element, Array) :-
    (   \+ integer(Size) -> wrong_type(integer, Size, context(new_array/3, _))
    ;   Size < 0 -> throw(error(domain_error(not_less_than_zero, Size), context(new_array/3, _)))
    ;   findall(Element, in_range(1, Size, _), Elements), Array =.. [array|Elements]
    ).

% Array has Size elements.
array_size(Array, Size) :- array_arity(Array, array_size/2, Arity), Size = Arity.

% Array and List have the same elements.
array_list(Array, List) :-
    (   var(Array) -> require_list(List, array_list/2) ; array_arity(Array, array_list/2, _) ),
    Array =.. [array|List].

% Element is at Index, counted from 0. An unbound Index takes each value in turn.
array_get(Array, Index, Element) :-
    array_arity(Array, array_get/3, Size),
    (   var(Index)
    ->  in_range(1, Size, Position), Index is Position - 1
    ;   array_position(Index, Size, array_get/3, Position)
    ),
    arg(Position, Array, Element).

% Array is a copy of Array0 with Element at Index.
array_set(Array0, Index, Element, Array) :-
    array_arity(Array0, array_set/4, Size),
    array_position(Index, Size, array_set/4, Position),
    Array0 =.. [array|Elements0],
    replace_element(Elements0, Position, Element, Elements),
    Copy =.. [array|Elements],
    Array = Copy.

replace_element([First|Rest0], Position, Element, Elements) :-
    (   Position =:= 1
    ->  Elements = [Element|Rest0]
    ;   Elements = [First|Rest], Next is Position - 1, replace_element(Rest0, Next, Element, Rest)
    ).

array_arity(Array, Caller, Size) :-
    ( nonvar(Array), functor(Array, array, Size) -> true ; wrong_type(array, Array, context(Caller, _)) ).

array_position(Expression, Size, Caller, Position) :-
    ( is_arithmetic(Expression) -> Index is Expression ; Index = Expression ),
    (   \+ integer(Index) -> wrong_type(integer, Index, context(Caller, _))
    ;   Index >= 0, Index < Size -> Position is Index + 1
    ;   Last is Size - 1, throw(error(domain_error(0..Last, Index), context(Caller, _)))
    ).

is_arithmetic(Term) :-
    compound(Term),
    Term \= [_|_],
    functor(Term, Name, Arity),
    catch(_ is Term, error(Error, _), true),
    Error \== type_error(evaluable, Name/Arity).

in_range(Low, High, N) :-
    (   Low < High
    ->  ( N = Low ; Next is Low + 1, in_range(Next, High, N) )
    ;   Low =:= High, N = Low
    ).

% A loop whose goal is built at run time. It has no state to carry.
for(Item, Items, Goal) :- loop_items(Items, List), for_each(List, Item, Goal).

for(Counter, First, Last, Goal) :- for(Counter, First, Last, 1, Goal).

for(Counter, First, Last, Step, Goal) :-
    From is First, To is Last, By is Step,
    loop_step(By),
    (   (To - From) * By >= 0
    ->  copy_term(Counter-Goal, From-Pass), loop_pass(Pass, for(Counter, From + By, To, By, Goal))
    ;   true
    ).

for_each([], _, _).
for_each([Item|Items], Pattern, Goal) :-
    copy_term(Pattern-Goal, Item-Pass), loop_pass(Pass, for_each(Items, Pattern, Goal)).

while(Test, Goal) :-
    copy_term(Test-Goal, Condition-Pass),
    ( call(Condition) -> loop_pass(Pass, while(Test, Goal)) ; true ).

% Runs Pass, and then Rest unless the pass has ended with a break that is not the program's own.
loop_pass(Pass, Rest) :- with_exit(Pass, Exit, Plain), call(Plain), ( Exit == break -> true ; call(Rest) ).

with_exit(Goal, Exit, Plain) :-
    (   var(Goal) -> Plain = Goal
    ;   Goal == break, \+ catch(clause(break, _), _, fail) -> Plain = (Exit = break)
    ;   last_goal(Goal, Last, Plain, New) -> with_exit(Last, Exit, New)
    ;   Goal = (A ; B) -> Plain = (C ; D), with_exit(A, Exit, C), with_exit(B, Exit, D)
    ;   Goal = catch(A, Ball, B) -> Plain = catch(C, Ball, D), with_exit(A, Exit, C), with_exit(B, Exit, D)
    ;   Plain = Goal
    ).

last_goal((First, Last), Last, (First, New), New).
last_goal((If -> Last), Last, (If -> New), New).
last_goal((If *-> Last), Last, (If *-> New), New).
last_goal(call(Last), Last, call(New), New).
last_goal(once(Last), Last, once(New), New).
last_goal(ignore(Last), Last, ignore(New), New).

_ := _ :-
    throw(error(mode_error('an assignment cannot be made by a goal that is built at run time'),
                context((:=)/2, 'put it in a predicate with an inout argument, and call the pair form of that'))).

% List has the items of a list or an array.
loop_items(Items, List) :-
    (   nonvar(Items), functor(Items, array, _)
    ->  Items =.. [array|List]
    ;   require_list(Items, for/3), List = Items
    ).

loop_step(Step) :- ( Step =:= 0 -> throw(error(domain_error(not_zero, Step), context(for/5, _))) ; true ).

require_list(List, Caller) :-
    list_end(List, End),
    (   End == [] -> true
    ;   var(End) -> throw(error(instantiation_error, context(Caller, _)))
    ;   wrong_type(list, List, context(Caller, _))
    ).

list_end(List, End) :- ( nonvar(List), List = [_|Rest] -> list_end(Rest, End) ; End = List ).

% The check of a result, when the flag mode_checks is deep.
check_result(Value, Type, Predicate, Place) :-
    ( current_prolog_flag(mode_checks, deep) -> check_by_flag(Value, Type, Predicate, Place) ; true ).

% The check of a value, which goes all the way down when the flag mode_checks is deep.
check_by_flag(Value, Type, Predicate, Place) :-
    (   \+ current_prolog_flag(mode_checks, deep) -> check_type(Value, Type, Predicate, Place)
    ;   \+ ground(Value) -> throw(error(instantiation_error, context(Predicate, Place)))
    ;   has_deep_type(Type, Value) -> true
    ;   wrong_type(Type, Value, context(Predicate, Place))
    ).

has_deep_type(Type, Value) :-
    (   declared_type(Type, Definition) -> has_deep_type(Definition, Value)
    ;   has_shape(Type, Value), \+ ( typed_part(Type, Value, PartType, Part), \+ has_deep_type(PartType, Part) )
    ).

typed_part(list(Type), List, PartType, Part) :-
    !, List = [First|Rest], ( PartType-Part = Type-First ; PartType-Part = list(Type)-Rest ).
typed_part(Type, Value, PartType, Part) :-
    compound(Type),
    functor(Value, _, Arity),
    in_range(1, Arity, Position),
    arg(Position, Value, Part),
    ( ( Type = array(PartType) ; Type = array(_, PartType) ) -> true ; arg(Position, Type, PartType) ).

% Holds each part of Value whose type is a range to that range.
post_ranges(Value, Type) :-
    (   declared_type(Type, Definition) -> post_ranges(Value, Definition)
    ;   Type = _.._ -> use_module(library(clpfd), []), clpfd:in(Value, Type)
    ;   compound(Value), has_shape(Type, Value)
    ->  Value =.. [_|Parts],
        findall(PartType, typed_part(Type, Value, PartType, _), Types),
        maplist(post_ranges, Parts, Types)
    ;   true
    ).

% Raises an error unless Value is bound and has the outer shape of Type.
check_type(Value, Type, Predicate, Place) :-
    ( nonvar(Value), has_shape(Type, Value) -> true ; wrong_type(Type, Value, context(Predicate, Place)) ).

has_shape(Type, Value) :-
    (   declared_type(Type, Definition) -> has_shape(Definition, Value)
    ;   Type = term -> true
    ;   Type = integer -> integer(Value)
    ;   Type = float -> float(Value)
    ;   Type = number -> number(Value)
    ;   Type = atom -> atom(Value)
    ;   Type = string -> string(Value)
    ;   Type = Low..High -> integer(Value), Low =< Value, Value =< High
    ;   Type = list(_) -> ( Value = [] ; Value = [_|_] )
    ;   Type = array(_) -> functor(Value, array, _)
    ;   Type = array(Index, _) -> functor(Value, array, Size), index_size(Index, Size)
    ;   functor(Type, Name, Arity), functor(Value, Name, Arity)
    ).

index_size(Index, Size) :-
    ( Index = 0..Last -> Size =:= Last + 1 ; declared_type(Index, Range), index_size(Range, Size) ).

% The types that the program declares.
declared_type(_, _) :- fail.

wrong_type(Type, Value, Context) :-
    (   var(Value)
    ->  throw(error(instantiation_error, Context))
    ;   throw(error(type_error(Type, Value), Context))
    ).
