% Lambda expressions: Parameters>>Goal, and Shared/Parameters>>Goal.
:- module(yall, [
    (>>)/2, (>>)/3, (>>)/4, (>>)/5, (>>)/6, (>>)/7, (>>)/8, (>>)/9,
    (/)/2, (/)/3, (/)/4, (/)/5, (/)/6, (/)/7, (/)/8, (/)/9,
    is_lambda/1
]).
:- meta_predicate
    '>>'(?, 0), '>>'(?, :, ?), '>>'(?, :, ?, ?), '>>'(?, :, ?, ?, ?),
    '>>'(?, :, ?, ?, ?, ?), '>>'(?, :, ?, ?, ?, ?, ?),
    '>>'(?, :, ?, ?, ?, ?, ?, ?), '>>'(?, :, ?, ?, ?, ?, ?, ?, ?),
    '/'(?, 0), '/'(?, 1, ?), '/'(?, 2, ?, ?), '/'(?, 3, ?, ?, ?),
    '/'(?, 4, ?, ?, ?, ?), '/'(?, 5, ?, ?, ?, ?, ?),
    '/'(?, 6, ?, ?, ?, ?, ?, ?), '/'(?, 7, ?, ?, ?, ?, ?, ?, ?).

%! >>(+Parameters, :Goal): Calls a copy of Goal, which shares the variables before any / in Parameters.
'>>'(Parameters, Goal) :- lambda(Parameters, Goal, []).

%! >>(+Parameters, :Goal, ?A): Binds a copy of Parameters to the argument, and calls a copy of Goal.
'>>'(Parameters, Goal, A) :- lambda(Parameters, Goal, [A]).

%! >>(+Parameters, :Goal, ?A, ?B): A lambda with 2 arguments.
'>>'(Parameters, Goal, A, B) :- lambda(Parameters, Goal, [A, B]).

%! >>(+Parameters, :Goal, ?A, ?B, ?C): A lambda with 3 arguments.
'>>'(Parameters, Goal, A, B, C) :- lambda(Parameters, Goal, [A, B, C]).

%! >>(+Parameters, :Goal, ?A, ?B, ?C, ?D): A lambda with 4 arguments.
'>>'(Parameters, Goal, A, B, C, D) :- lambda(Parameters, Goal, [A, B, C, D]).

%! >>(+Parameters, :Goal, ?A, ?B, ?C, ?D, ?E): A lambda with 5 arguments.
'>>'(Parameters, Goal, A, B, C, D, E) :- lambda(Parameters, Goal, [A, B, C, D, E]).

%! >>(+Parameters, :Goal, ?A, ?B, ?C, ?D, ?E, ?F): A lambda with 6 arguments.
'>>'(Parameters, Goal, A, B, C, D, E, F) :- lambda(Parameters, Goal, [A, B, C, D, E, F]).

%! >>(+Parameters, :Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G): A lambda with 7 arguments.
'>>'(Parameters, Goal, A, B, C, D, E, F, G) :- lambda(Parameters, Goal, [A, B, C, D, E, F, G]).

%! /(+Shared, :Goal): Calls a copy of Goal that shares the variables of Shared, written {X, Y}.
'/'(Shared, Goal) :- lambda(Shared/[], Goal, []).

%! /(+Shared, :Goal, ?A): The same as (/)/2, with 1 more argument for Goal.
'/'(Shared, Goal, A) :- lambda(Shared/[], Goal, [A]).

%! /(+Shared, :Goal, ?A, ?B): The same as (/)/2, with 2 more arguments for Goal.
'/'(Shared, Goal, A, B) :- lambda(Shared/[], Goal, [A, B]).

%! /(+Shared, :Goal, ?A, ?B, ?C): The same as (/)/2, with 3 more arguments for Goal.
'/'(Shared, Goal, A, B, C) :- lambda(Shared/[], Goal, [A, B, C]).

%! /(+Shared, :Goal, ?A, ?B, ?C, ?D): The same as (/)/2, with 4 more arguments for Goal.
'/'(Shared, Goal, A, B, C, D) :- lambda(Shared/[], Goal, [A, B, C, D]).

%! /(+Shared, :Goal, ?A, ?B, ?C, ?D, ?E): The same as (/)/2, with 5 more arguments for Goal.
'/'(Shared, Goal, A, B, C, D, E) :- lambda(Shared/[], Goal, [A, B, C, D, E]).

%! /(+Shared, :Goal, ?A, ?B, ?C, ?D, ?E, ?F): The same as (/)/2, with 6 more arguments for Goal.
'/'(Shared, Goal, A, B, C, D, E, F) :- lambda(Shared/[], Goal, [A, B, C, D, E, F]).

%! /(+Shared, :Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G): The same as (/)/2, with 7 more arguments for Goal.
'/'(Shared, Goal, A, B, C, D, E, F, G) :- lambda(Shared/[], Goal, [A, B, C, D, E, F, G]).

%! is_lambda(@Term): Term is a lambda expression with a list of parameters.
is_lambda(Term) :-
    subsumes_term(_>>_, Term),
    Term = Head>>Goal,
    callable(Goal),
    (   subsumes_term(_/_, Head)
    ->  Head = Shared/Parameters, nonvar(Shared), is_shared(Shared), is_list(Parameters)
    ;   is_list(Head)
    ).

lambda(Head, Goal, Arguments) :-
    ( nonvar(Head), Head = Shared/Parameters -> must_be_shared(Shared) ; Shared = {}, Parameters = Head ),
    '$rename_except'(Shared, Parameters-Goal, Fresh-Copy),
    ( is_list(Fresh) -> true ; must_be(list, Fresh) ),
    bind(Fresh, Arguments, Extra, Head>>Goal),
    call_with(Extra, Copy).

must_be_shared(Shared) :-
    (   var(Shared) -> instantiation_error(Shared)
    ;   is_shared(Shared) -> true
    ;   type_error(lambda_free, Shared)
    ).

is_shared({_}).
is_shared({}).

bind([], Extra, Extra, _).
bind([Parameter|Parameters], Arguments, Extra, Lambda) :-
    (   Arguments = [Argument|Rest]
    ->  Parameter = Argument, bind(Parameters, Rest, Extra, Lambda)
    ;   domain_error(lambda_parameters, Lambda)
    ).

call_with([], Goal) :- call(Goal).
call_with([Argument|Arguments], Goal) :- apply(Goal, [Argument|Arguments]).
