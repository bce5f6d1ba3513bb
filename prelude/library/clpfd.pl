% Constraints on integers. Domains and propagation are built in; this file posts constraints and searches.
%
% Each propagator keeps Shown-Goal, where Goal is what the program posted. An answer shows that goal once.
:- module(clpfd, [
    op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/), op(730, yfx, #\),
    op(720, yfx, #/\), op(710, fy, #\), op(700, xfx, #>), op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<),
    op(700, xfx, #=), op(700, xfx, #\=), op(700, xfx, in), op(700, xfx, ins), op(450, xfx, ..),
    (#=)/2, (#\=)/2, (#<)/2, (#>)/2, (#=<)/2, (#>=)/2, (in)/2, (ins)/2,
    (#<==>)/2, (#==>)/2, (#<==)/2, (#\/)/2, (#/\)/2, (#\)/2, (#\)/1, zcompare/3,
    sum/3, scalar_product/4, chain/2, lex_chain/1, all_different/1, all_distinct/1, element/3, tuples_in/2,
    circuit/1, global_cardinality/2, global_cardinality/3, cumulative/1, cumulative/2, serialized/2, disjoint2/1,
    label/1, labeling/2, indomain/1, fd_var/1, fd_dom/2, fd_inf/2, fd_sup/2, fd_size/2, fd_degree/2, transpose/2
]).

% Arithmetic

%! #=(?X, ?Y): The integer expressions X and Y are equal.
X #= Y :- '$fd_compare'(X #= Y).

%! #\=(?X, ?Y): The integer expressions X and Y differ.
X #\= Y :- '$fd_compare'(X #\= Y).

%! #<(?X, ?Y): The integer expression X is less than Y.
X #< Y :- '$fd_compare'(X #< Y).

%! #>(?X, ?Y): The integer expression X is greater than Y.
X #> Y :- '$fd_compare'(X #> Y).

%! #=<(?X, ?Y): The integer expression X is at most Y.
X #=< Y :- '$fd_compare'(X #=< Y).

%! #>=(?X, ?Y): The integer expression X is at least Y.
X #>= Y :- '$fd_compare'(X #>= Y).

%! in(?Var, +Domain): Var is in Domain: an integer, `Low..High` with `inf` and `sup` for no end, or a union with `\/`.
Var in Domain :- '$fd_in'([Var], Domain).

%! ins(+Vars, +Domain): Each of Vars is in Domain.
Vars ins Domain :- operands(Vars, List), '$fd_in'(List, Domain).

% An array stands for its elements, and a grid for those of its rows.
operands(Vars, List) :-
    (   is_array(Vars) -> elements(Vars, List, [])
    ;   must_be(list, Vars), List = Vars
    ).

is_array(Term) :- compound(Term), functor(Term, array, _).

elements(Term) --> ( { is_array(Term) } -> { Term =.. [_|Items] }, foldl(elements, Items) ; [Term] ).

operand(Term) :- ( var(Term) -> true ; must_be(integer, Term) ).

comparison(#=).  comparison(#\=).  comparison(#<).  comparison(#>).  comparison(#=<).  comparison(#>=).

%! sum(+Vars, +Relation, ?Expression): The sum of Vars stands to Expression in Relation, such as `#=`.
sum(Vars, Relation, Expression) :-
    operands(Vars, List),
    foldl(add_multiple(1), List, 0, Sum),
    relate(Sum, Relation, Expression, sum(Vars, Relation, Expression)).

%! scalar_product(+Factors, +Vars, +Relation, ?Expression): As sum/3, with each variable times its integer factor.
scalar_product(Factors, Vars, Relation, Expression) :-
    operands(Factors, Integers),
    must_be(list(integer), Integers),
    operands(Vars, List),
    foldl(add_multiple, Integers, List, 0, Sum),
    relate(Sum, Relation, Expression, scalar_product(Factors, Vars, Relation, Expression)).

add_multiple(Factor, Var, Sum, Sum + Factor*Var) :- operand(Var).

relate(Left, Relation, Right, Goal) :-
    must_be(callable, Relation),
    ( comparison(Relation) -> true ; domain_error(scalar_product_relation, Relation) ),
    Comparison =.. [Relation, Left, Right],
    '$fd_reify'(Comparison, 1, _-Goal).

%! chain(+Vars, +Relation): Each of Vars stands to the next in Relation, which is an order or `#=`.
chain(Vars, Relation) :-
    operands(Vars, List),
    maplist(operand, List),
    must_be(nonvar, Relation),
    ( comparison(Relation), Relation \== (#\=) -> true ; domain_error(chain_relation, Relation) ),
    ( List = [First|Rest] -> foldl(link(Relation), Rest, First, _) ; true ).

link(Relation, Var, Before, Var) :- call(Relation, Before, Var).

% Reification

%! #<==>(?P, ?Q): P holds just if Q does. Each is a comparison, an `in`, a connective, or a variable that is 1 or 0.
P #<==> Q :- holds(P #<==> Q).

%! #==>(?P, ?Q): If P holds, so does Q.
P #==> Q :- holds(P #==> Q).

%! #<==(?P, ?Q): P holds if Q does.
P #<== Q :- holds(P #<== Q).

%! #\/(?P, ?Q): P or Q holds.
P #\/ Q :- ( values(P #\/ Q, Var, Domain) -> Var in Domain ; holds(P #\/ Q) ).

%! #/\(?P, ?Q): Both P and Q hold.
P #/\ Q :- holds(P #/\ Q).

%! #\(?P, ?Q): Just one of P and Q holds.
P #\ Q :- holds(P #\ Q).

%! #\(?P): P does not hold.
#\ P :- holds(#\ P).

% The formula only says which values one variable may have.
values(Formula, Var, Domain) :-
    nonvar(Formula),
    (   Formula = (P #\/ Q) -> values(P, Var, Left), values(Q, Other, Right), Other == Var, Domain = Left \/ Right
    ;   Formula = (Var in Domain) -> var(Var)
    ;   Formula = (Var #= Domain), var(Var), integer(Domain)
    ).

holds(Formula) :-
    ( acyclic_term(Formula) -> true ; domain_error(clpfd_reifiable_expression, Formula) ),
    reify(Formula, 1, _-Formula).

reify(Formula, Truth, Posted) :-
    (   ( var(Formula) ; Formula == 0 ; Formula == 1 ) -> '$fd_in'([Formula], 0..1), Truth = Formula
    ;   Formula = (P #<==> Q), Truth == 1 -> reify(P, Both, Posted), reify(Q, Both, Posted)
    ;   connective(Formula, Parts, Truths, Comparison)
    ->  maplist(reified(Posted), Parts, Truths), '$fd_reify'(Comparison, Truth, Posted)
    ;   Formula =.. [Name, Left, Right], comparison(Name)
    ->  foldl(total(Posted), [Left, Right], Sides, Conditions, []),
        Comparison =.. [Name|Sides],
        (   Conditions == [] -> '$fd_reify'(Comparison, Truth, Posted)
        ;   '$fd_reify'(Comparison, Holds, Posted), foldl(conjoin, Conditions, Holds, All), reify(All, Truth, Posted)
        )
    ;   '$fd_reify'(Formula, Truth, Posted)
    ).

reified(Posted, Formula, Truth) :- reify(Formula, Truth, Posted).

conjoin(Q, P, P #/\ Q).

connective(#\ P, [P], [A], A #= 0).
connective(P #/\ Q, [P, Q], [A, B], A + B #>= 2).
connective(P #\/ Q, [P, Q], [A, B], A + B #>= 1).
connective(P #\ Q, [P, Q], [A, B], A + B #= 1).
connective(P #==> Q, [P, Q], [A, B], A #=< B).
connective(P #<== Q, [P, Q], [A, B], A #>= B).
connective(P #<==> Q, [P, Q], [A, B], A #= B).

% A comparison in which a function has no value is false. Total always has one: the same, where the conditions hold.
total(Posted, Expression, Total) -->
    (   { compound(Expression) }
    ->  { compound_name_arguments(Expression, Name, Arguments) },
        foldl(total(Posted), Arguments, Totals),
        { compound_name_arguments(Function, Name, Totals) },
        (   { partial(Function, Condition, Holds, Safe) }
        ->  { reify(Condition, Holds, Posted), ( Holds == 1 -> Total = Function ; Total = Safe ) }, [Holds]
        ;   { Total = Function }
        )
    ;   { Total = Expression }
    ).

partial(X // Y, Y #\= 0, Holds, X // (Y + 1 - Holds)).
partial(X div Y, Y #\= 0, Holds, X div (Y + 1 - Holds)).
partial(X mod Y, Y #\= 0, Holds, X mod (Y + 1 - Holds)).
partial(X rem Y, Y #\= 0, Holds, X rem (Y + 1 - Holds)).
partial(X ^ Y, Y #>= 0 #\/ abs(X) #= 1, Holds, X ^ (Y * Holds)).
partial(msb(X), X #> 0, _, msb(max(X, 1))).
partial(lsb(X), X #> 0, _, lsb(max(X, 1))).
partial(popcount(X), X #>= 0, _, popcount(max(X, 0))).

%! zcompare(?Order, ?X, ?Y): As compare/3, for integers that may not be known yet.
zcompare(Order, X, Y) :-
    (   integer(X), integer(Y) -> compare(Found, X, Y), Order = Found
    ;   nonvar(Order) -> ordered(Order, X, Y)
    ;   maplist(operand, [X, Y]),
        once_known(Order, ordered(Order, X, Y)),
        maplist(watch_order(Order, _-zcompare(Order, X, Y)), [<, =, >], [X #< Y, X #= Y, X #> Y])
    ).

ordered(Order, X, Y) :-
    (   Order == (<) -> X #< Y
    ;   Order == (=) -> X #= Y
    ;   Order == (>) -> X #> Y
    ;   domain_error(order, Order)
    ).

watch_order(Order, Posted, Own, Comparison) :-
    '$fd_reify'(Comparison, Holds, Posted),
    once_known(Holds, ( Holds == 1 -> Order = Own ; true )).

% As freeze/2, but no answer shows the goal.
once_known(Var, Goal) :-
    context_module(Key),
    (   nonvar(Var) -> call(Goal)
    ;   get_attr(Var, Key, Earlier) -> put_attr(Var, Key, (Earlier, Goal))
    ;   put_attr(Var, Key, Goal)
    ).

attr_unify_hook(Goal, Value) :- once_known(Value, Goal).

attribute_goals(_) --> [].

% Constraints on many variables

%! all_different(+Vars): No two of Vars are equal.
all_different(Vars) :- operands(Vars, List), '$fd_global'(all_different, List, _-all_different(Vars)).

%! all_distinct(+Vars): As all_different/1, but it works harder and leaves only values that are part of a solution.
all_distinct(Vars) :- operands(Vars, List), '$fd_global'(all_distinct, List, _-all_distinct(Vars)).

%! element(?Index, +Items, ?Value): Value is the item of a list at Index, counting from 1.
element(Index, Items, Value) :-
    must_be(list, Items),
    '$fd_global'(element, [Index, Value|Items], _-element(Index, Items, Value)).

%! tuples_in(+Tuples, +Rows): Each of Tuples, a list of variables, is one of Rows, which are lists of integers.
tuples_in(Tuples, Rows) :-
    must_be(list(list), Tuples),
    must_be(list(list(integer)), Rows),
    maplist(tuple_in(Rows), Tuples).

tuple_in(Rows, Tuple) :- '$fd_global'(table(Rows), Tuple, _-tuples_in([Tuple], Rows)).

%! circuit(+Vars): Each of Vars is the position of the next, counting from 1, on one round through them all.
circuit(Vars) :- must_be(list, Vars), '$fd_global'(circuit, Vars, _-circuit(Vars)).

%! global_cardinality(+Vars, +Pairs): Each of Vars is a key of the `Key-Count` Pairs, and Count of them are that key.
global_cardinality(Vars, Pairs) :-
    operands(Vars, List),
    must_be(list(pair), Pairs),
    pairs_keys_values(Pairs, Keys, Counts),
    must_be(list(integer), Keys),
    ( is_set(Keys) -> true ; domain_error(gcc_unique_key_pairs, Pairs) ),
    foldl(unite, Keys, 1..0, Domain),
    List ins Domain,
    Posted = _-global_cardinality(Vars, Pairs),
    maplist(occurrences(List, Posted), Keys, Counts),
    length(List, Length),
    foldl(add_multiple(1), Counts, 0, Sum),
    '$fd_reify'(Sum #= Length, 1, Posted).

%! global_cardinality(+Vars, +Pairs, +Options): As global_cardinality/2. With `cost(Cost, Rows)`, each variable has a row with a price for each key, and Cost is the sum of the prices.
global_cardinality(Vars, Pairs, Options) :-
    must_be(list, Options),
    global_cardinality(Vars, Pairs),
    (   memberchk(cost(Cost, Rows), Options)
    ->  operands(Vars, List), pairs_keys(Pairs, Keys), maplist(price(Keys), List, Rows, Prices), sum(Prices, #=, Cost)
    ;   true
    ).

price(Keys, Var, Row, Price) :- element(Place, Keys, Var), element(Place, Row, Price).

unite(Key, Domain, Domain \/ Key).

occurrences(Vars, Posted, Key, Count) :-
    foldl(add_match(Key, Posted), Vars, 0, Sum),
    '$fd_reify'(Sum #= Count, 1, Posted).

add_match(Key, Posted, Var, Sum, Sum + Matches) :- '$fd_reify'(Var #= Key, Matches, Posted).

%! lex_chain(+Lists): Lists, which have one length, are in lexicographic order.
lex_chain(Lists) :-
    must_be(list(list), Lists),
    ( Lists = [First|Rest] -> foldl(lex_link(_-lex_chain(Lists)), Rest, First, _) ; true ).

lex_link(Posted, List, Before, List) :- foldl(lex_step(Posted), Before, List, 1, _).

% Tied says whether the lists are equal so far.
lex_step(Posted, X, Y, Tied, StillTied) :-
    maplist(operand, [X, Y]),
    reify(Tied #==> X #=< Y, 1, Posted),
    reify(Tied #/\ X #= Y, StillTied, Posted).

%! cumulative(+Tasks): As cumulative/2 with a limit of 1.
cumulative(Tasks) :- cumulative(Tasks, []).

%! cumulative(+Tasks, +Options): At no time do the `task(Start, Duration, End, Use, Name)` use more than the option `limit(L)`.
cumulative(Tasks, Options) :-
    must_be(list, Tasks),
    must_be(list, Options),
    (   Options == [] -> Limit = 1
    ;   Options = [limit(Limit)] -> true
    ;   domain_error(cumulative_options_empty_or_limit, Options)
    ),
    Posted = _-cumulative(Tasks, Options),
    foldl(task(Limit, Posted), Tasks, Operands, []),
    '$fd_global'(cumulative, [Limit|Operands], Posted).

task(Limit, Posted, Task, [Start, End, Use|Rest], Rest) :-
    ( nonvar(Task), Task = task(Start, Duration, End, Use, _) -> true ; must_be(nonvar, Task), type_error(task, Task) ),
    Duration #> 0,
    Use #>= 0,
    '$fd_reify'(Use #=< Limit, 1, Posted),
    '$fd_reify'(Start + Duration #= End, 1, Posted).

%! serialized(+Starts, +Durations): No two of the tasks that start and last so overlap.
serialized(Starts, Durations) :-
    must_be(list(integer), Durations),
    pairs_keys_values(Spans, Starts, Durations),
    each_pair(Spans, apart, _-serialized(Starts, Durations)).

%! disjoint2(+Rectangles): No two Rectangles overlap. Each is a term with the arguments X, Width, Y and Height.
disjoint2(Rectangles) :- must_be(list(compound), Rectangles), each_pair(Rectangles, clear, _-disjoint2(Rectangles)).

each_pair([], _, _).
each_pair([First|Rest], Rule, Posted) :- maplist(pair_holds(Rule, Posted, First), Rest), each_pair(Rest, Rule, Posted).

pair_holds(Rule, Posted, A, B) :- call(Rule, A, B, Formula), reify(Formula, 1, Posted).

apart(X-Width, Other-Size, X + Width #=< Other #\/ Other + Size #=< X).

clear(A, B, Across #\/ Down) :-
    A =.. [_, AX, AWidth, AY, AHeight],
    B =.. [_, BX, BWidth, BY, BHeight],
    apart(AX-AWidth, BX-BWidth, Across),
    apart(AY-AHeight, BY-BHeight, Down).

% Search

%! indomain(?Var): Var takes each of its values in turn, from the least up.
indomain(Var) :- labeling([], [Var]).

%! label(+Vars): As labeling/2 with no options.
label(Vars) :- labeling([], Vars).

%! labeling(+Options, +Vars): Vars take each set of values that the constraints allow. The options say in what order.
labeling(Options, Vars) :-
    must_be(list, Options),
    operands(Vars, List),
    maplist(finite, List),
    Strategy = strategy(Rule, Order, Split),
    foldl(labeling_option(Options, Strategy), Options, Costs, []),
    maplist(default, [Rule, Order, Split], [leftmost, up, step]),
    cheapest_first(Costs, List, Strategy).

finite(Var) :-
    '$fd_range'(Var, _, _, Size),
    ( Size == sup -> throw(error(instantiation_error, context(labeling/2, 'a variable has no finite domain'))) ; true ).

default(Option, Default) :- ( var(Option) -> Option = Default ; true ).

labeling_option(All, Strategy, Option) -->
    (   { var(Option) } -> { instantiation_error(Option) }
    ;   { Option = min(Cost) } -> [Cost]
    ;   { Option = max(Gain) } -> [-Gain]
    ;   { option_place(Option, Place), arg(Place, Strategy, Earlier) }
    ->  {   var(Earlier) -> Earlier = Option
        ;   Earlier == Option -> domain_error(nonrepeating_labeling_options, All)
        ;   domain_error(consistent_labeling_options, All)
        }
    ;   { domain_error(labeling_option, Option) }
    ).

option_place(leftmost, 1).  option_place(ff, 1).  option_place(ffc, 1).  option_place(min, 1).  option_place(max, 1).
option_place(up, 2).  option_place(down, 2).
option_place(step, 3).  option_place(enum, 3).  option_place(bisect, 3).

cheapest_first([], Vars, Strategy) :- search(Vars, Strategy, none).
cheapest_first([Expression|Costs], Vars, Strategy) :-
    Cost #= Expression,
    each_cost(Cost, Vars, Strategy),
    cheapest_first(Costs, Vars, Strategy).

% Branch and bound: each solution makes the rest of the search look for a cheaper one.
each_cost(Cost, Vars, Strategy) :-
    Best = best(Cost, none),
    forall(search(Vars, Strategy, Best), ( must_be(integer, Cost), nb_setarg(2, Best, Cost) )),
    arg(2, Best, Least),
    Least \== none,
    ( Cost = Least ; Cost #> Least, each_cost(Cost, Vars, Strategy) ).

search(Vars, Strategy, Best) :-
    ( Best = best(Cost, Least), Least \== none -> Cost #< Least ; true ),
    Strategy = strategy(Rule, Order, Split),
    ( '$fd_select'(Rule, Vars, Var, Open) -> split(Split, Order, Var), search(Open, Strategy, Best) ; true ).

split(step, Order, Var) :- first_value(Order, Var, Value), ( '$fd_fix'(Var, Value) ; '$fd_remove'(Var, Value) ).
split(enum, Order, Var) :- split(step, Order, Var), ( var(Var) -> split(enum, Order, Var) ; true ).
split(bisect, Order, Var) :-
    '$fd_range'(Var, Low, High, _),
    Middle is min((Low + High) // 2, High - 1),
    ( Order == up -> ( Var #=< Middle ; Var #> Middle ) ; ( Var #> Middle ; Var #=< Middle ) ).

first_value(up, Var, Value) :- '$fd_range'(Var, Value, _, _).
first_value(down, Var, Value) :- '$fd_range'(Var, _, Value, _).

% Reflection

%! fd_var(@Term): Term is a variable with a domain.
fd_var(Term) :- get_attr(Term, '$fd', _).

%! fd_dom(?Var, -Domain): Domain has the values that Var may still take.
fd_dom(Var, Domain) :- '$fd_domain'(Var, Domain).

%! fd_inf(?Var, -Low): Low is the least value of Var, or `inf`.
fd_inf(Var, Low) :- '$fd_range'(Var, Low, _, _).

%! fd_sup(?Var, -High): High is the greatest value of Var, or `sup`.
fd_sup(Var, High) :- '$fd_range'(Var, _, High, _).

%! fd_size(?Var, -Size): Var has Size values, or `sup`.
fd_size(Var, Size) :- '$fd_range'(Var, _, _, Size).

%! fd_degree(?Var, -Count): Count constraints are still at work on Var.
fd_degree(Var, Count) :- operand(Var), '$fd_posted'(Var, Pairs), aggregate_all(count, member(true-_, Pairs), Count).

%! transpose(+Rows, -Columns): Columns are those of a list of lists of one length.
transpose(Rows, Columns) :-
    must_be(list(list), Rows),
    ( Rows = [First|_] -> foldl(column, First, Columns, Rows, Rests), maplist(==([]), Rests) ; Columns = [] ).

column(_, Column, Rows, Rests) :- maplist(first_and_rest, Rows, Column, Rests).

first_and_rest([First|Rest], First, Rest).
