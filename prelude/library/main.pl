% The entry point of a script, and its options.
:- module(main, [main/0, argv_options/3, argv_options/4, argv_usage/1]).
:- meta_predicate argv_options(:, -, -), argv_options(:, -, -, +), argv_usage(:).

%! main: Calls the program's main/1 with the arguments of the command line.
main :-
    current_prolog_flag(argv, Arguments),
    (   current_predicate(user:main/1) -> user:main(Arguments)
    ;   current_predicate(Module:main/1) -> Module:main(Arguments)
    ;   existence_error(procedure, main/0)
    ).

%! argv_options(:Arguments, -Positional, -Options): `--name=Value` gives `name(Value)`, and `--no-name` gives `name(false)`. If the module has facts `opt_type(Flag, Name, Type)`, just those flags are read, short ones too, and `--help` shows its `opt_help(Name, Text)`.
argv_options(Arguments, Positional, Options) :- argv_options(Arguments, Positional, Options, []).

%! argv_options(:Arguments, -Positional, -Options, +Settings): The same. With `on_error(error)`, a bad option raises an error and does not halt.
argv_options(Qualified, Positional, Options, Settings) :-
    strip_module(Qualified, Module, Arguments),
    must_be(list(atomic), Arguments),
    option(on_error(OnError), Settings, halt(1)),
    ( current_predicate(Module:opt_type/3) -> Reader = typed(Module) ; Reader = untyped ),
    catch(split(Arguments, Reader, Plain, Found), error(opt_error(Problem), _), refuse(Problem, OnError)),
    Positional-Options = Plain-Found.

split([], _, [], []).
split([Argument|Arguments], Reader, Positional, Options) :-
    (   Argument == (--) -> Positional = Arguments, Options = []
    ;   call(Reader, Argument, Own, Arguments, Rest) -> append(Own, Others, Options), split(Rest, Reader, Positional, Others)
    ;   Positional = [Argument|Others], split(Arguments, Reader, Others, Options)
    ).

% long(+Argument, -Flag, -Given): Given is [Text] after an equals sign, and else [].
long(Argument, Flag, Given) :-
    atom_concat(--, Rest, Argument),
    (   sub_atom(Rest, Before, 1, After, =) -> sub_atom(Rest, 0, Before, _, Written), sub_atom(Rest, _, After, 0, Text), Given = [Text]
    ;   Written = Rest, Given = []
    ),
    atomic_list_concat(Words, -, Written),
    atomic_list_concat(Words, '_', Flag).

untyped(Argument, [Option], Rest, Rest) :-
    long(Argument, Flag, Given),
    (   Given = [Text] -> Name = Flag, ( atom_number(Text, Value) -> true ; Value = Text )
    ;   sub_atom(Argument, 0, _, _, '--no-') -> atom_concat(no_, Name, Flag), Value = false
    ;   Name = Flag, Value = true
    ),
    Option =.. [Name, Value].

typed(Module, Argument, Options) -->
    (   { long(Argument, Flag, Given) } -> flag(Module, Flag, Given, Option), { Options = [Option] }
    ;   { atom_chars(Argument, [-, First|Letters]) }, letters([First|Letters], Module, Options)
    ).

% What follows the letter of an option that takes a value is that value.
letters([], _, []) --> [].
letters([Letter|Letters], Module, [Option|Options]) -->
    (   { Letters \== [], Module:opt_type(Letter, _, Type), \+ switch(Type, _) }
    ->  { atom_chars(Text, Letters), Options = [] }, flag(Module, Letter, [Text], Option)
    ;   flag(Module, Letter, [], Option), letters(Letters, Module, Options)
    ).

switch(boolean, true).
switch(boolean(Value), Value).

flag(Module, Flag, Given, Option) -->
    (   { Module:opt_type(Flag, Name, Type) }
    ->  (   { Given == [], switch(Type, Value) } -> []
        ;   ( { Given = [Text] } -> [] ; [Text] -> [] ; { complain(missing_value(Flag, Type)) } ),
            { converted(Type, Text, Value) -> true ; complain(value_type(Flag, Type, Text)) }
        )
    ;   { Given == [], member(No, [no_, no]), atom_concat(No, Plain, Flag), Module:opt_type(Plain, Name, Type), switch(Type, On) }
    ->  { On == true -> Value = false ; Value = true }
    ;   { memberchk(Flag, [h, ?, help]) -> argv_usage(Module:debug), halt(0) ; complain(unknown_option(Module:Flag)) }
    ),
    { Option =.. [Name, Value] }.

converted((Type | Other), Text, Value) :- !, ( converted(Type, Text, Value) -> true ; converted(Other, Text, Value) ).
converted(Type, Text, Value) :- switch(Type, _), !, downcase_atom(Text, Word), truth(Words, Value), memberchk(Word, Words).
converted(Type, Text, Text) :- memberchk(Type, [atom, file]), !.
converted(file(Mode), Text, Text) :- !, ( Text == (-) -> true ; access_file(Text, Mode) ).
converted(directory, Text, Text) :- !, exists_directory(Text).
converted(directory(Mode), Text, Text) :- !, access_file(Text, Mode).
converted(oneof(Atoms), Text, Text) :- !, memberchk(Text, Atoms).
converted(string, Text, String) :- !, atom_string(Text, String).
converted(term, Text, Term) :- !, catch(term_to_atom(Term, Text), error(syntax_error(_), _), fail).
converted(float, Text, Float) :- !, atom_number(Text, Number), Float is float(Number).
converted(natural, Text, Number) :- !, converted(positive_integer, Text, Number).
converted(Type, Text, Number) :- atom_number(Text, Number), is_of_type(Type, Number).

truth([true, yes, on, '1'], true).
truth([false, no, off, '0'], false).

complain(Problem) :- throw(error(opt_error(Problem), _)).

refuse(Problem, OnError) :-
    (   OnError = halt(Status)
    ->  explanation(Problem, Flag, Format, Values), dashed(Flag, Shown),
        print_message(error, format(Format, [Shown|Values])), halt(Status)
    ;   complain(Problem)
    ).

explanation(unknown_option(_:Flag), Flag, 'there is no option ~w; --help lists the options', []).
explanation(missing_value(Flag, Type), Flag, 'the option ~w needs a value of the type ~p', [Type]).
explanation(value_type(Flag, Type, Text), Flag, 'the option ~w needs a value of the type ~p, and not ~w', [Type, Text]).

dashed(Flag, Shown) :- ( atom_length(Flag, 1) -> atom_concat(-, Flag, Shown) ; atom_concat(--, Flag, Shown) ).

%! argv_usage(:Level): Lists the options of the calling module on standard error, whatever Level is.
argv_usage(Qualified) :-
    strip_module(Qualified, Module, _),
    findall(Name, fact(Module:opt_type(_, Name, _)), All),
    list_to_set(All, Names),
    maplist(usage_row(Module), Names, Rows),
    Table = ['-h, --help'-'Show these options'|Rows],
    aggregate_all(max(Length + 2), ( member(Flags-_, Table), atom_length(Flags, Length) ), Column),
    forall(fact(Module:opt_help(help(header), Text)), format(user_error, '~w~n', [Text])),
    ( fact(Module:opt_help(help(usage), Usage)) -> true ; Usage = ' [options]' ),
    format(user_error, 'Usage:~w~n~nOptions:~n', [Usage]),
    forall(member(Flags-Help, Table), format(user_error, '~w~t~*|~w~n', [Flags, Column, Help])),
    forall(fact(Module:opt_help(help(footer), Text)), format(user_error, '~n~w~n', [Text])).

fact(Goal) :- current_predicate(_, Goal), call(Goal).

usage_row(Module, Name, Flags-Help) :-
    ( fact(Module:opt_meta(Name, Meta)) -> true ; upcase_atom(Name, Meta) ),
    findall(Shown, ( Module:opt_type(Flag, Name, Type), shown_flag(Flag, Type, Meta, Shown) ), Each),
    atomic_list_concat(Each, ', ', Flags),
    ( fact(Module:opt_help(Name, Help)) -> true ; Help = '' ).

shown_flag(Flag, Type, Meta, Shown) :- dashed(Flag, Own), ( switch(Type, _) -> Shown = Own ; atomic_list_concat([Own, Meta], ' ', Shown) ).
