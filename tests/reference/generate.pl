% Prints docs/predicates.md, and finds the exports of the library that it would lack.

% section(Heading, BuiltIns, Libraries): The files whose predicates stand under a heading. Any other file gets
% a heading of its own.
section('Control', [control, calls, continuations, determinism], [control, depth, alarms, prolog_wrap]).
section('All solutions', [bags], [bags, batches]).
section('Terms', [terms, structure, variables, digest], [variables]).
section('Dicts', [dicts], [dict_access, dicts]).
section('Length and sorting', [lists, sorting], [membership, sort]).
section('Arithmetic', [numbers], []).
section('Atoms, strings and characters', [atoms, spelling, strings, char_types], [any_text]).
section('The database', [database, references, predicates, properties], [database]).
section('Assignment and global variables', [assignment], []).
section('In-place state', [state], [arrays]).
section('Containers', [], [containers]).
section('Tabling', [tables], [tabling]).
section('Plans', [], [plans]).
section('Coroutines', [], [coroutines, when, dif]).
section('Attributed variables', [attributes], [attributes]).
section('Streams', [open, streams, positions], [streams]).
section('Input', [get, read, read_text], []).
section('Output', [put, write, format, sinks], [output, portray, listing]).
section('Loading programs', [consult, expansion], [expand]).
section('Modules', [modules, wrappers], [modules, contexts]).
section('Grammar rules', [grammar], []).
section('Flags and operators', [flags, own_flags, operators], []).
section('Files and the environment', [files, paths, environment], [files]).
section('Seeing why', [], [why, tracer]).
section('Time and memory', [statistics], [statistics]).

print_reference :-
    findall(Heading-Row, row(Heading, Row), Rows),
    findall(Heading, section(Heading, _, _), Listed),
    pairs_keys(Rows, Used),
    sort(Used, Sorted),
    intersection(Listed, Sorted, First),
    subtract(Sorted, Listed, Others),
    append(First, Others, Headings),
    forall(introduction(Line), writeln(Line)),
    forall(member(Heading, Headings), print_section(Heading, Rows)).

introduction('# Predicates').
introduction('').
introduction('To find out what a predicate does, look for it on this page, or ask `help/1`:').
introduction('').
introduction('```console').
introduction('$ pegboard -g \'help(succ/2)\' -g halt').
introduction('succ(?X, ?Next)  % built in').
introduction('    Next is X + 1, and X is not negative.').
introduction('```').
introduction('').
introduction('The page lists every built-in and library predicate. An argument that is marked `+` must be bound, and one marked `-` is a result.').
introduction('One marked `?` may be either, one marked `@` is left as it is, and one marked `:` is a goal or a name in the module of the caller.').
introduction('A head that ends in `//` is a non-terminal. *ISO* marks the built-ins of the standard, which no program may redefine.').
introduction('').
introduction('This page is generated from the declarations in `src/builtins` and the `%!` comments in `prelude`, by').
introduction('`UPDATE=1 cargo test --test reference`.').

row(Heading, row(Head, Help, Notes)) :- '$documentation'(Topic, _, Head, Help, Notes), heading(Topic, Heading).

heading(built_in(File), Heading) :- section(Heading, Files, _), memberchk(File, Files), !.
heading(library(File), Heading) :- section(Heading, _, Files), memberchk(File, Files), !.
heading(library(File), Heading) :- format(atom(Heading), 'library(~w)', [File]).
heading(built_in(File), Heading) :- format(atom(Heading), 'Built-ins: ~w', [File]).

print_section(Heading, Rows) :-
    format('~n## ~w~n~n| Predicate | Meaning |~n|---|---|~n', [Heading]),
    forall(member(Heading-row(Head, Help, Notes), Rows),
           (   escaped(Head, [('|')], Code),
               escaped(Help, ['\\', ('|'), *, <, '$'], Text),
               format('| `~w` | ~w', [Code, Text]),
               forall(( member(Note, Notes), note(Note, Words) ), format(' *~w*', [Words])),
               writeln(' |')
           )).

note(iso, 'ISO').
note(files, 'Needs access to files.').
note(environment, 'Needs access to the environment.').

% Puts a backslash before each of the special characters, except in spans of code.
escaped(Text, Specials, Escaped) :-
    atomic_list_concat(Spans, '`', Text),
    foldl(escape_span, Spans, Parts, Specials-[('|')], _),
    atomic_list_concat(Parts, '`', Escaped).

escape_span(Span, Escaped, Specials-Next, Next-Specials) :- foldl(escape, Specials, Span, Escaped).

escape(Special, Text, Escaped) :-
    atomic_list_concat(Parts, Special, Text),
    atom_concat('\\', Special, Replacement),
    atomic_list_concat(Parts, Replacement, Escaped).

print_undocumented(Files) :-
    findall(Indicator, '$documentation'(_, Indicator, _, _, _), Documented),
    forall(( member(File, Files), export(File, Name, Arity), \+ sub_atom(Name, 0, 1, _, '$'),
             \+ memberchk(Name/Arity, Documented) ),
           format('~w: ~q~n', [File, Name/Arity])).

export(File, Name, Arity) :-
    setup_call_cleanup(open(File, read, In), read(In, (:- module(_, Exports))), close(In)),
    member(Export, Exports),
    ( Export = Name//Written -> Arity is Written + 2 ; Export = Name/Arity ).
