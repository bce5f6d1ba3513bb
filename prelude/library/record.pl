% Compound terms whose arguments have names.
:- module(record, [(record)/1, op(1150, fx, record)]).
:- meta_predicate record(:).

%! record(:Specification): For `point(x:integer = 0, ...)`, defines `point_x/2`, `set_x_of_point/2,3`, `nb_set_x_of_point/2`, `make_point/2,3`, `default_point/1`, `is_point/1`, `point_data/3`, `set_point_field/3` and `set_point_fields/3,4`.
record(Qualified) :-
    strip_module(Qualified, Module, Specifications),
    comma_list(Specifications, Each),
    findall(Clause, ( member(Specification, Each), record_clause(Module:Each, Specification, Clause) ), Clauses),
    (   prolog_load_context(module, Module), '$load_next'(Clauses) -> true
    ;   forall(member(Clause, Clauses), assertz(Module:Clause))
    ).

record_clause(Others, Specification, Clause) :-
    must_be(compound, Specification),
    Specification =.. [Name|Written],
    maplist(field(Others), Written, Fields),
    generated(Name, Fields, Clause).

field(Others, Written, field(Name, Type, Default)) :-
    ( subsumes_term(_ = _, Written) -> Written = (Typed = Default) ; Typed = Written ),
    ( subsumes_term(_:_, Typed) -> Typed = Name:Given ; Name = Typed, Given = any ),
    must_be(atom, Name),
    ( is_record(Others, Given) -> Type = '$record'(Given) ; Type = Given ).

% The type of a field may be a record that is declared with it, or has been before.
is_record(_:Specifications, Type) :- member(Specification, Specifications), compound(Specification), functor(Specification, Name, _), Name == Type, !.
is_record(Module:_, Type) :-
    atom(Type), goal([is, Type], [_], Test), goal([default, Type], [_], Default),
    current_predicate(_, Module:Test), current_predicate(_, Module:Default).

% The clauses of one predicate stay together.
generated(Name, Fields, Head) :-
    maplist(arg(3), Fields, Defaults), Record =.. [Name|Defaults],
    goal([default, Name], [Record], Head).
generated(Name, Fields, Head) :- place(Name, Fields, field(Field, _, _), N, Record), arg(N, Record, Value), goal([Name, Field], [Record, Value], Head).
generated(Name, Fields, Head) :- place(Name, Fields, field(Field, _, _), N, Record), arg(N, Record, Value), goal([Name, data], [Field, Record, Value], Head).
generated(Name, Fields, (Head :- Body)) :-
    place(Name, Fields, field(Field, Type, _), N, Old),
    check(Type, Value, Check),
    (   replaced(N, Old, Value, New), goal([set, Field, of, Name], [Value, Old, New], Head), Body = Check
    ;   member(Prefix-Setter, [set-setarg(N, Record, Value), nb_set-nb_setarg(N, Record, Value)]),
        goal([Prefix, Field, of, Name], [Value, Record], Head), mkconj(Check, Setter, Body)
    ).
generated(Name, Fields, (Head :- Check)) :-
    place(Name, Fields, field(Field, Type, _), N, Old),
    check(Type, Value, Check), replaced(N, Old, Value, New), Option =.. [Field, Value],
    goal([set, Name, field], [Option, Old, New], Head).
generated(Name, _, (Head :- Body)) :- maker(Name, Head, Body).
generated(Name, Fields, (Head :- nonvar(Term), Term = Record, Tests)) :-
    same_length(Fields, Values), Record =.. [Name|Values],
    foldl(test, Fields, Values, true, Tests),
    goal([is, Name], [Term], Head).

maker(Name, Head, Body) :- goal([make, Name], [Options, Record], Head), goal([make, Name], [Options, Record, []], Body).
maker(Name, Head, (Default, Set)) :-
    goal([make, Name], [Options, Record, Others], Head),
    goal([default, Name], [Start], Default),
    setting(Name, [Options, Start, Record, Others], Set).
maker(Name, Head, Body) :- setting(Name, [Options, Old, New], Head), setting(Name, [Options, Old, New, []], Body).
maker(Name, Head, true) :- setting(Name, [[], Record, Record, []], Head).
maker(Name, Head, (( Set -> Others = Left ; Next = Old, Others = [Option|Left] ), Rest)) :-
    setting(Name, [[Option|Options], Old, New, Others], Head),
    goal([set, Name, field], [Option, Old, Next], Set),
    setting(Name, [Options, Next, New, Left], Rest).

setting(Name, Arguments, Goal) :- goal([set, Name, fields], Arguments, Goal).

goal(Words, Arguments, Goal) :- atomic_list_concat(Words, '_', Name), Goal =.. [Name|Arguments].

place(Name, Fields, Field, N, Record) :- length(Fields, Arity), functor(Record, Name, Arity), nth1(N, Fields, Field).

replaced(N, Old, Value, New) :- Old =.. [Name|Olds], nth1(N, Olds, _, Others), nth1(N, News, Value, Others), New =.. [Name|News].

check(Type, Value, Check) :-
    (   Type == any -> Check = true
    ;   Type = '$record'(Name) -> goal([is, Name], [Value], Test), Check = ( Test -> true ; type_error(Name, Value) )
    ;   Check = must_be(Type, Value)
    ).

test(field(_, Type, _), Value, Tests0, Tests) :-
    ( Type == any -> Test = true ; Type = '$record'(Name) -> goal([is, Name], [Value], Test) ; Test = is_of_type(Type, Value) ),
    mkconj(Tests0, Test, Tests).
