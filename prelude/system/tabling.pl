% Tabling. The machine sends each call of a tabled predicate to '$tabled'/5, and the tables are in Rust.
:- module(tabling, [(table)/1, untable/1, tnot/1, '$tabled'/5]).
:- meta_predicate table(:), untable(:), tnot(0).

%! table(:Predicates): Makes these remember their answers: `Name/Arity`, `Name//Arity`, or a head with the answer modes `min`, `max`, `sum`, `first`, `last`, `lattice(Name/3)` and `po(Name/2)`.
table(Qualified) :-
    heads(Qualified, Heads),
    forall(member(Head-Options, Heads), declare(Head, Options)).

declare(Module:Head, Options) :-
    '$table'(Module:Head),
    ( memberchk((dynamic), Options) -> functor(Head, Name, Arity), dynamic(Module:Name/Arity) ; true ).

%! untable(:Predicates): Undoes table/1 for these, and forgets the answers of all tabled predicates.
untable(Qualified) :-
    heads(Qualified, Heads),
    forall(member(Head-_, Heads), '$untable'(Head)).

%! tnot(:Goal): The tabled Goal has no answer. It is an error if that depends on the caller.
tnot(Qualified) :-
    strip_module(Qualified, Module, Goal),
    (   '$table_modes'(Module:Goal, _)
    ->  \+ Module:Goal
    ;   must_be(callable, Goal), functor(Goal, Name, Arity),
        permission_error(tnot, non_tabled_procedure, Name/Arity)
    ).

heads(Qualified, Heads) :- must_be(acyclic, Qualified), heads(Qualified, user, [], Heads, []).

heads(Qualified, Context, Options, Heads, Rest) :-
    strip_module(Context:Qualified, Module, Plain),
    (   Plain == [] -> Heads = Rest
    ;   \+ callable(Plain) -> must_be(callable, Plain)
    ;   ( Plain = (First, Others) ; Plain = [First|Others] )
    ->  heads(First, Module, Options, Heads, More), heads(Others, Module, Options, More, Rest)
    ;   Plain = (Inner as Written)
    ->  options(Written, All, Options), heads(Inner, Module, All, Heads, Rest)
    ;   head(Plain, Module, Head), Heads = [(Module:Head)-Options|Rest]
    ).

% Those that are accepted change no answer.
options(Written, Options, Rest) :-
    must_be(nonvar, Written),
    (   Written = (First, Others) -> options(First, Options, More), options(Others, More, Rest)
    ;   memberchk(Written, [variant, subsumptive, private, shared, (dynamic)]) -> Options = [Written|Rest]
    ;   memberchk(Written, [incremental, monotonic, lazy, opaque])
    ->  Why = 'tables do not follow changes to clauses; call abolish_all_tables/0 after a change',
        throw(error(domain_error(table_option, Written), context((table)/1, Why)))
    ;   domain_error(table_option, Written)
    ).

head(Name/Arity, _, Head) :- !, general(Name, Arity, 0, Head).
head(Name//Arity, _, Head) :- !, general(Name, Arity, 2, Head).
head(Moded, Module, Head) :- Moded =.. [Name|Written], maplist(answer_mode(Module), Written, Modes), Head =.. [Name|Modes].

general(Name, Arity, Extra, Head) :-
    must_be(atom, Name), must_be(nonneg, Arity),
    Total is Arity + Extra,
    functor(Head, Name, Total).

answer_mode(Context, Written, Mode) :-
    (   ( var(Written) ; Written == index ; Written == (+) ) -> true
    ;   memberchk(Written, [min, max, sum, first, last]) -> Mode = Written
    ;   Written == (-) -> Mode = first
    ;   ( Written = lattice(Join), Arity = 3 ; Written = po(Join), Arity = 2 ),
        strip_module(Context:Join, Module, Plain), join_name(Plain, Arity, Name)
    ->  functor(Written, Kind, _), Mode =.. [Kind, Module:Name/Arity]
    ;   domain_error(tabled_mode, Written)
    ).

join_name(Join, Arity, Name) :-
    nonvar(Join),
    ( Join = Name/Written -> Written == Arity ; compound(Join) -> functor(Join, Name, Arity) ; Name = Join ),
    atom(Name).

% '$tabled'(+Call, :Clauses, +Modes, -Found, ?Values): Call lacks the arguments that have Modes. Clauses gives them
% as Found, and the caller gets the best as Values.
'$tabled'(Call, Clauses, Modes, Found, Values) :-
    '$table_open'(Call, Table, Bindings, IsDue),
    (   IsDue == true, evaluate(Modes, Clauses, Bindings, Found), fail
    ;   '$table_answer'(Table, Bindings, Values)
    ).

evaluate([], Clauses, Bindings, _) :- pass, call(Clauses), '$table_put'(Bindings, []).
evaluate([Mode|Modes], Clauses, Bindings, Found) :-
    kind([Mode|Modes], ordered, Kind),
    pass,
    candidate(Kind, Clauses, Bindings, Found),
    (   '$table_get'(Bindings, Old)
    ->  joined([Mode|Modes], Old, Found, Best), Best \== Old, '$table_put'(Bindings, Best)
    ;   '$table_put'(Bindings, Found)
    ).

pass.
pass :- '$table_again', pass.

kind([], Kind, Kind).
kind([Mode|Modes], Kind0, Kind) :-
    (   Mode == sum -> Kind = sum
    ;   atom(Mode), Mode \== last -> kind(Modes, Kind0, Kind)
    ;   kind(Modes, unordered, Kind)
    ).

% Ordered modes settle even if they see the same answers again. A sum must see each just once, so it has findall/3
% refuse the incomplete tables that would call for another pass.
candidate(ordered, Clauses, _, _) :- call(Clauses).
candidate(unordered, Clauses, Bindings, Found) :- call(Clauses), '$table_offer'(Bindings-Found).
candidate(sum, Clauses, Bindings, Found) :- findall(Bindings-Found, Clauses, All), member(Bindings-Found, All).

joined([], [], [], []).
joined([Mode|Modes], [Old|Olds], [New|News], [Best|Bests]) :- join(Mode, Old, New, Best), joined(Modes, Olds, News, Bests).

join(min, Old, New, Best) :- ( New @< Old -> Best = New ; Best = Old ).
join(max, Old, New, Best) :- ( New @> Old -> Best = New ; Best = Old ).
join(sum, Old, New, Sum) :- Sum is Old + New.
join(first, Old, _, Old).
join(last, _, New, New).
join(lattice(Module:Name/_), Old, New, Best) :- once(call(Module:Name, Old, New, Best)).
join(po(Module:Name/_), Old, New, Best) :- ( call(Module:Name, Old, New) -> Best = Old ; Best = New ).
