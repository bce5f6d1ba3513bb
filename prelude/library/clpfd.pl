% Constraints on integers. Domains and propagation are built in; this file posts constraints and searches.
%
% Each propagator keeps Shown-Goal, where Goal is what the program posted. An answer shows that goal once.
:- module(clpfd, [
    op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/), op(730, yfx, #\),
    op(720, yfx, #/\), op(710, fy, #\), op(700, xfx, #>), op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<),
    op(700, xfx, #=), op(700, xfx, #\=), op(700, xfx, in), op(700, xfx, ins), op(700, xfx, in_set),
    op(450, xfx, ..),
    (#=)/2, (#\=)/2, (#<)/2, (#>)/2, (#=<)/2, (#>=)/2, (in)/2, (ins)/2,
    (#<==>)/2, (#==>)/2, (#<==)/2, (#\/)/2, (#/\)/2, (#\)/2, (#\)/1, zcompare/3,
    sum/3, scalar_product/4, chain/2, lex_chain/1, all_different/1, all_distinct/1, element/3, tuples_in/2,
    circuit/1, global_cardinality/2, global_cardinality/3, cumulative/1, cumulative/2, serialized/2, disjoint2/1,
    label/1, labeling/2, indomain/1, fd_var/1, fd_dom/2, fd_inf/2, fd_sup/2, fd_size/2, fd_degree/2, transpose/2,
    automaton/3, automaton/8, (in_set)/2, fd_set/2, is_fdset/1, empty_fdset/1, fdset_parts/4, empty_interval/2,
    fdset_interval/3, fdset_singleton/2, fdset_min/2, fdset_max/2, fdset_size/2, list_to_fdset/2, fdset_to_list/2,
    range_to_fdset/2, fdset_to_range/2, fdset_add_element/3, fdset_del_element/3, fdset_disjoint/2, fdset_intersect/2,
    fdset_intersection/3, fdset_member/2, fdset_eq/2, fdset_subset/2, fdset_subtract/3, fdset_union/2, fdset_union/3,
    fdset_complement/2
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
    ;   Formula = (Var in_set Set) -> fdset_to_range(Set, Domain), '$fd_reify'(Var in Domain, Truth, Posted)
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

%! automaton(+Labels, +Nodes, +Arcs): Labels lead from a `source(Node)` of Nodes to a `sink(Node)`, along the `arc(From, Label, To)` of Arcs.
automaton(Labels, Nodes, Arcs) :- automaton(Labels, _, Labels, Nodes, Arcs, [], [], _).

%! automaton(?Items, ?Template, +Labels, +Nodes, +Arcs, +Counters, +Initials, ?Finals): As automaton/3, with counters that go from Initials to Finals. An `arc(From, Label, To, Values)` gives them new values, by expressions of Counters and of the Template of each item.
automaton(Items, Template, Labels, Nodes, Arcs, Counters, Initials, Finals) :-
    maplist(must_be(list), [Labels, Nodes, Arcs, Counters, Initials]),
    ( var(Items) -> Items = Labels ; must_be(list, Items) ),
    maplist(transition(Counters), Arcs, Moves, Updates),
    findall(Node, ( member(End, Nodes), end_node(End, Node) ; member(From-_-To, Moves), member(Node, [From, To]) ), Named),
    sort(Named, Names),
    findall(Name-Number, nth1(Number, Names, Name), Pairs),
    list_to_assoc(Pairs, Numbers),
    foldl(transition_row(Numbers), Moves, Rows, 1, _),
    maplist(end_domain(Nodes, Numbers), [source, sink], [First, Last]),
    same_length(Labels, Taken),
    foldl(step(Rows), Labels, Taken, First, Last),
    ( Counters == [] -> Finals = Initials ; foldl(count(Template-Counters-Updates), Items, Taken, Initials, Finals) ).

end_node(End, Node) :- ( nonvar(End), ( End = source(Node) ; End = sink(Node) ) -> true ; domain_error(automaton_node, End) ).

transition(Counters, Arc, From-Label-To, Values) :-
    (   nonvar(Arc), ( Arc = arc(From, Label, To), Values = Counters ; Arc = arc(From, Label, To, Values) ),
        is_list(Values), same_length(Values, Counters)
    ->  must_be(integer, Label)
    ;   domain_error(automaton_arc, Arc)
    ).

transition_row(Numbers, From-Label-To, [Before, Label, After, Arc], Arc, Next) :-
    get_assoc(From, Numbers, Before), get_assoc(To, Numbers, After), Next is Arc + 1.

end_domain(Nodes, Numbers, Kind, State) :-
    findall(Number, ( member(End, Nodes), End =.. [Kind, Node], get_assoc(Node, Numbers, Number) ), Keys),
    foldl(unite, Keys, 1..0, Domain),
    State in Domain.

step(Rows, Label, Arc, Before, After) :- tuple_in(Rows, [Before, Label, After, Arc]).

% Each counter gets the value that the arc which was taken has for it.
count(Pattern, Item, Arc, Before, After) :-
    copy_term_nat(Pattern, Item-Before-Updates),
    transpose(Updates, Columns),
    maplist(chosen(Arc), Columns, After).

chosen(Arc, Expressions, Value) :- maplist(#=, Values, Expressions), element(Arc, Values, Value).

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
    Strategy = strategy(Rule, Order, Split, Improving),
    foldl(labeling_option(Options, Strategy), Options, Costs, []),
    maplist(default, [Rule, Order, Split], [leftmost, up, step]),
    (   var(Improving) -> cheapest_first(Costs, List, Strategy, none)
    ;   Improving = improving(Expression),
        Cost #= Expression,
        Best = best(Cost, none),
        cheapest_first(Costs, List, Strategy, Best),
        note_cost(Best)
    ).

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
option_place(improving(_), 4).

cheapest_first([], Vars, Strategy, Best) :- '$fd_search'(Strategy, Best, Vars, 0).
cheapest_first([Expression|Costs], Vars, Strategy, Best) :-
    Cost #= Expression,
    each_cost(Cost, Vars, Strategy),
    cheapest_first(Costs, Vars, Strategy, Best).

each_cost(Cost, Vars, Strategy) :-
    Best = best(Cost, none),
    forall('$fd_search'(Strategy, Best, Vars, 0), note_cost(Best)),
    arg(2, Best, Least),
    Least \== none,
    ( Cost = Least ; Cost #> Least, each_cost(Cost, Vars, Strategy) ).

% Branch and bound: each solution makes the rest of the search look for a cheaper one.
note_cost(Best) :- arg(1, Best, Cost), must_be(integer, Cost), nb_setarg(2, Best, Cost).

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

% Sets of integers. One is fdset(Ranges), with its Low..High in order.

%! in_set(?Var, +Set): Var is in Set.
Var in_set Set :- fdset_to_range(Set, Domain), Var in Domain.

%! fd_set(?Var, -Set): Set has the values that Var may still take.
fd_set(Var, Set) :- fd_dom(Var, Domain), range_to_fdset(Domain, Set).

%! is_fdset(@Term): Term is a set of integers.
is_fdset(Term) :- ground(Term), catch(( fdset_to_range(Term, Domain), range_to_fdset(Domain, Term) ), error(_, _), fail).

%! range_to_fdset(+Domain, -Set): Set has the values of Domain, which is written as for in/2.
range_to_fdset(Domain, Set) :- '$fd_ranges'(Domain, Ranges), Set = fdset(Ranges).

%! fdset_to_range(+Set, -Domain): Domain has the values of Set, and is `1..0` if there are none.
fdset_to_range(Set, Domain) :-
    ranges(Set, Ranges),
    maplist(written_range, Ranges, Parts),
    ( Parts = [First|Rest] -> foldl(unite, Rest, First, Domain) ; Domain = 1..0 ).

written_range(Low..High, Part) :- ( Low == High -> Part = Low ; Part = Low..High ).

ranges(Set, Ranges) :- ( nonvar(Set), Set = fdset(Own), is_list(Own) -> Ranges = Own ; must_be(nonvar, Set), type_error(fdset, Set) ).

%! empty_fdset(?Set): Set has no value.
empty_fdset(fdset([])).

%! empty_interval(+Low, +High): No integer lies from Low to High.
empty_interval(Low, High) :- ( ( Low == sup ; High == inf ) -> true ; '$fd_ranges'(Low..High, []) ).

%! fdset_interval(?Set, ?Low, ?High): Set has all the values from Low to High, and that is at least one.
fdset_interval(Set, Low, High) :- fdset_parts(Set, Low, High, fdset([])).

%! fdset_singleton(?Set, ?Value): Set has only this value.
fdset_singleton(Set, Value) :- fdset_interval(Set, Value, Value).

%! fdset_parts(?Set, ?Low, ?High, ?Rest): Set has the values from Low to High, and after a gap those of Rest.
fdset_parts(Set, Low, High, Rest) :-
    (   nonvar(Set) -> ranges(Set, [Low..High|Ranges]), Rest = fdset(Ranges)
    ;   \+ empty_interval(Low, High),
        ranges(Rest, Ranges),
        ( Ranges = [Next.._|_] -> integer(High), integer(Next), Next > High + 1 ; true ),
        Set = fdset([Low..High|Ranges])
    ).

%! fdset_min(+Set, -Low): Low is the least value of Set, or `inf`.
fdset_min(Set, Low) :- ranges(Set, [Low.._|_]).

%! fdset_max(+Set, -High): High is the greatest value of Set, or `sup`.
fdset_max(Set, High) :- ranges(Set, Ranges), last(Ranges, _..High).

%! fdset_size(+Set, -Size): Set has Size values, or `sup`.
fdset_size(Set, Size) :- ( Var in_set Set -> fd_size(Var, Size) ; Size = 0 ).

%! list_to_fdset(+Values, -Set): Set has the integers of a list.
list_to_fdset(Values, Set) :- must_be(list(integer), Values), foldl(unite, Values, 1..0, Domain), range_to_fdset(Domain, Set).

%! fdset_to_list(+Set, -Values): Values are those of a finite set, in order.
fdset_to_list(Set, Values) :- \+ fdset_size(Set, sup), findall(Value, fdset_member(Value, Set), Values).

%! fdset_member(?Value, +Set): Value is in Set. If it is unbound, it takes each value of a finite set in turn.
fdset_member(Value, Set) :-
    (   nonvar(Value) -> integer(Value), Value in_set Set
    ;   \+ fdset_size(Set, sup), ranges(Set, Ranges), member(Low..High, Ranges), between(Low, High, Value)
    ).

%! fdset_add_element(+Set, +Value, -Larger): Larger has the values of Set, and Value.
fdset_add_element(Set, Value, Larger) :- list_to_fdset([Value], One), fdset_union(Set, One, Larger).

%! fdset_del_element(+Set, +Value, -Smaller): Smaller has the values of Set other than Value.
fdset_del_element(Set, Value, Smaller) :- list_to_fdset([Value], One), fdset_subtract(Set, One, Smaller).

%! fdset_union(+Sets, -Union): Union has the values that are in any of a list of sets.
fdset_union(Sets, Union) :-
    must_be(list, Sets),
    maplist(fdset_to_range, Sets, Domains),
    foldl(unite, Domains, 1..0, Domain),
    range_to_fdset(Domain, Union).

%! fdset_union(+A, +B, -Union): Union has the values that are in A or in B.
fdset_union(A, B, Union) :- fdset_union([A, B], Union).

%! fdset_complement(+Set, -Others): Others has the integers that are not in Set.
fdset_complement(Set, Others) :- fdset_to_range(Set, Domain), ( #\ Var in Domain -> fd_set(Var, Others) ; empty_fdset(Others) ).

%! fdset_intersection(+A, +B, -Common): Common has the values that are in both A and B.
fdset_intersection(A, B, Common) :-
    maplist(fdset_to_range, [A, B], Domains),
    ( maplist(in(Var), Domains) -> fd_set(Var, Common) ; empty_fdset(Common) ).

%! fdset_subtract(+A, +B, -Rest): Rest has the values of A that are not in B.
fdset_subtract(A, B, Rest) :- fdset_complement(B, Others), fdset_intersection(A, Others, Rest).

%! fdset_disjoint(+A, +B): No value is in both A and B.
fdset_disjoint(A, B) :- fdset_intersection(A, B, fdset([])).

%! fdset_intersect(+A, +B): Some value is in both A and B.
fdset_intersect(A, B) :- \+ fdset_disjoint(A, B).

%! fdset_subset(+A, +B): Each value of A is in B.
fdset_subset(A, B) :- fdset_subtract(A, B, fdset([])).

%! fdset_eq(+A, +B): A and B have the same values.
fdset_eq(A, B) :- ranges(A, Ranges), ranges(B, Ranges).
