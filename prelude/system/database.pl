% More of the database: clauses by reference, records and counters.
:- module(database, [
    (dynamic)/2, abolish/2, current_predicate/2, nth_clause/3, instance/2, clause_property/2,
    recorda/2, recorda/3, recordz/2, recordz/3, recorded/2, recorded/3, flag/3, get_flag/2, set_flag/2,
    trie_gen_compiled/2, trie_gen_compiled/3, '$each_predicate_property'/3
]).
:- meta_predicate dynamic(:, +), abolish(:, +), current_predicate(?, :), nth_clause(:, ?, ?).
:- dynamic record/2, flag_value/2.

%! dynamic(:Indicators, +Options): As dynamic/1. The options are `multifile`, `discontiguous`, `volatile` and `incremental`, each `true` or `false`, and `thread(local)` or `thread(shared)`.
dynamic(Indicators, Options) :-
    must_be(list, Options),
    findall(Declaration, ( member(Option, Options), declaration(Option, Declaration) ), Declarations),
    forall(member(Declaration, [(dynamic)|Declarations]), call(Declaration, Indicators)).

% Tables follow every predicate, so `incremental` declares nothing.
declaration(Option, Declaration) :-
    must_be(ground, Option),
    (   Option =.. [Name, Value], memberchk(Name, [(multifile), (discontiguous), (volatile), incremental])
    ->  must_be(boolean, Value), Value == true, Name \== incremental, Declaration = Name
    ;   Option == thread(local) -> Declaration = (thread_local)
    ;   Option \== thread(shared), domain_error(dynamic_option, Option)
    ).

%! abolish(:Name, +Arity): The same as abolish(Name/Arity).
abolish(Name, Arity) :- abolish(Name/Arity).

%! current_predicate(?Name, :Head): The program defines a predicate with this name and head.
current_predicate(Name, Qualified) :-
    strip_module(Qualified, Context, Term),
    split_module(Context, Term, Module, Head),
    (   nonvar(Head) -> functor(Head, Name, Arity), current_predicate(Module:Name/Arity)
    ;   current_predicate(Module:Name/Arity), functor(Head, Name, Arity), \+ predicate_property(Module:Head, built_in)
    ).

split_module(Context, Term, Module, Head) :-
    ( nonvar(Term), Term = Own:Plain -> Module = Own, Head = Plain ; Module = Context, Head = Term ).

% What predicate_property/2 does when the head or its module is unbound.
'$each_predicate_property'(Context, Term, Property) :-
    split_module(Context, Term, Module, Head),
    ( var(Module) ; atom(Module) ),
    !,
    ( var(Head) -> true ; callable(Head), Head \= _:_ ),
    current_predicate(_, Module:Head),
    predicate_property(Module:Head, Property).

%! nth_clause(:Head, ?N, ?Reference): Reference is that of clause N of the predicate, counting from 1.
nth_clause(Qualified, N, Reference) :-
    strip_module(Qualified, Context, Head),
    (   var(Reference)
    ->  functor(Head, Name, Arity),
        functor(General, Name, Arity),
        call_nth(clause(Context:General, _, Found), N),
        Reference = Found
    ;   clause(Module:Own, _, Reference),
        functor(Own, Name, Arity),
        functor(Any, Name, Arity),
        once(( call_nth(clause(Module:Any, _, Found), Place), Found == Reference )),
        N = Place,
        functor(General, Name, Arity),
        ( ( Module == Context ; nonvar(Head), Head \= _:_ ) -> Head = General ; Head = Module:General )
    ).

%! instance(+Reference, -Term): Term is the record, or the clause as Head :- Body.
instance(Reference, Term) :-
    must_be(nonvar, Reference),
    clause(Module:Head, Body, Reference),
    ( strip_module(Head, Module, record(_, Value)) -> call(Body), Term = Value ; Term = (Head :- Body) ).

%! clause_property(+Reference, ?Property): The clause is a fact or erased, or has a file, source, line_count, predicate or module.
clause_property(Reference, Property) :-
    must_be(nonvar, Reference),
    (   clause(Module:Head, Body, Reference)
    ->  functor(Head, Name, Arity),
        (   '$clause_origin'(Reference, Written, Line)
        ->  '$full_name'(Written, File), Properties = [line_count(Line), file(File), source(File)|Others]
        ;   Properties = Others
        ),
        ( Body == true -> Others = [fact|Names] ; Others = Names ),
        Names = [predicate(Module:Name/Arity), module(Module)],
        ( var(Property) -> member(Property, Properties) ; memberchk(Property, Properties) )
    ;   Property = erased
    ).

%! recorda(+Key, +Term): Records Term before the others under Key. Of a compound key, only the name and arity count.
recorda(Key, Term) :- recorda(Key, Term, _).

%! recorda(+Key, +Term, -Reference): As recorda/2, with a reference for erase/1.
recorda(Key, Term, Reference) :- record_clause(Key, Term, Clause), asserta(Clause, Reference).

%! recordz(+Key, +Term): Records Term after the others under Key.
recordz(Key, Term) :- recordz(Key, Term, _).

%! recordz(+Key, +Term, -Reference): As recordz/2, with a reference for erase/1.
recordz(Key, Term, Reference) :- record_clause(Key, Term, Clause), assertz(Clause, Reference).

% A clause cannot hold attributes, so its body puts them back.
record_clause(Key, Term, Clause) :-
    key(Key, Own),
    term_attvars(Term, Variables),
    (   Variables == [] -> Clause = record(Own, Term)
    ;   maplist(get_attrs, Variables, Attributes),
        Clause = (record(Own, Copy) :- maplist(put_attrs, Variables, Attributes), Copy = Term)
    ).

%! recorded(?Key, ?Term): Term is recorded under Key.
recorded(Key, Term) :- key_pattern(Key, Own), record(Own, Term).

%! recorded(?Key, ?Term, ?Reference): As recorded/2, with a reference for erase/1.
recorded(Key, Term, Reference) :- key_pattern(Key, Own), clause(record(Own, Term), Body, Reference), call(Body).

key_pattern(Key, Own) :- ( var(Key) -> Own = Key ; key(Key, Own) ).

key(Key, Own) :-
    (   blob(Key, _) -> Own = Key
    ;   integer(Key) -> Own = Key
    ;   compound(Key) -> functor(Key, Name, Arity), functor(Own, Name, Arity)
    ;   var(Key) -> instantiation_error(Key)
    ;   type_error(key, Key)
    ).

%! flag(+Key, ?Old, +New): The flag has the value Old, and gets that of New, which is an atom or an expression.
flag(Key, Old, New) :-
    get_flag(Key, Old),
    ( blob(New, _) -> Value = New ; Value is New ),
    set_flag(Key, Value).

%! get_flag(+Key, -Value): Value is that of the flag, or 0 if it was never set.
get_flag(Key, Value) :- key(Key, Own), ( flag_value(Own, Found) -> Value = Found ; Value = 0 ).

%! set_flag(+Key, +Value): Gives the flag an atom or a number as its value, for good.
set_flag(Key, Value) :-
    key(Key, Own),
    ( ( number(Value) ; blob(Value, _) ) -> true ; must_be(nonvar, Value), type_error(flag_value, Value) ),
    retractall(flag_value(Own, _)),
    assertz(flag_value(Own, Value)).

%! trie_gen_compiled(+Trie, ?Key): The same as trie_gen/2.
trie_gen_compiled(Trie, Key) :- trie_gen(Trie, Key).

%! trie_gen_compiled(+Trie, ?Key, ?Value): The same as trie_gen/3.
trie_gen_compiled(Trie, Key, Value) :- trie_gen(Trie, Key, Value).
