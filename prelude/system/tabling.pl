% Declaring tables, negating them, and the answer modes that run Prolog. The tables are in Rust.
:- module(tabling, [(table)/1, untable/1, tnot/1, '$table_join'/4]).
:- meta_predicate table(:), untable(:), tnot(0).

%! table(:Predicates): Makes these remember their answers: `Name/Arity`, `Name//Arity`, or a head with the answer modes `min`, `max`, `sum`, `first`, `last`, `lattice(Name/3)` and `po(Name/2)`.
table(Qualified) :-
    heads(Qualified, Heads),
    forall(member(Head-Options, Heads), declare(Head, Options)).

declare(Module:Head, Options) :-
    ( memberchk(opaque, Options) -> '$table'(Module:Head, true) ; '$table'(Module:Head, false) ),
    ( memberchk((dynamic), Options) -> functor(Head, Name, Arity), dynamic(Module:Name/Arity) ; true ).

%! untable(:Predicates): Undoes table/1 for these, and forgets the answers of all tabled predicates.
untable(Qualified) :-
    heads(Qualified, Heads),
    forall(member(Head-_, Heads), '$untable'(Head)).

%! tnot(:Goal): The tabled Goal has no answer. Where that depends on itself, it is undefined.
tnot(Goal) :-
    (   '$table_goal'(Goal, false, Negation) -> call(Negation)
    ;   '$table_modes'(Goal, _) -> \+ Goal
    ;   strip_module(Goal, _, Plain), must_be(callable, Plain), functor(Plain, Name, Arity),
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

% All but the last two change no answer.
options(Written, Options, Rest) :-
    must_be(nonvar, Written),
    (   Written = (First, Others) -> options(First, Options, More), options(Others, More, Rest)
    ;   memberchk(Written, [variant, subsumptive, private, shared, incremental, monotonic, lazy, opaque, (dynamic)])
    ->  Options = [Written|Rest]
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

% '$table_join'(+Mode, +Old, +New, -Best): Best is what Mode keeps of the old value and the new.
'$table_join'(sum, Old, New, Sum) :- Sum is Old + New.
'$table_join'(lattice(Module:Name/_), Old, New, Best) :- once(call(Module:Name, Old, New, Best)).
'$table_join'(po(Module:Name/_), Old, New, Best) :- ( call(Module:Name, Old, New) -> Best = Old ; Best = New ).
