% Importing part of a module, the options of loading, and questions about modules and files.
:- module(modules, [use_module/2, autoload/1, autoload/2, reexport/1, reexport/2, import/1, export/1, load_files/1,
                    load_files/2, exists_source/1, current_module/1, module_property/2,
                    prolog_load_context/2, source_location/2, source_file/1, source_file/2, redefine_system_predicate/1,
                    '$load_by_alias'/3]).
:- meta_predicate use_module(:, +), autoload(:), autoload(:, +), reexport(:), reexport(:, +), import(:), export(:),
                  load_files(:), load_files(:, +), source_file(:, ?).

%! use_module(:File, +Imports): Loads a module once, and imports a list of its exports or all `except(List)`; `Name/Arity as New` renames.
use_module(Module:Spec, Imports) :- import_from(Module, Spec, Imports, _).

%! autoload(:File): The same as use_module/1.
autoload(Spec) :- use_module(Spec).

%! autoload(:File, +Imports): The same as use_module/2.
autoload(Spec, Imports) :- use_module(Spec, Imports).

%! reexport(:Files): Imports the exports of modules, and exports them too.
reexport(Module:Specs) :- forall(each(Spec, Specs), reexport(Module:Spec, except([]))).

%! reexport(:File, +Imports): Imports as use_module/2 does, and exports the same.
reexport(Module:Spec, Imports) :- import_from(Module, Spec, Imports, Imported), '$export'(Module, Imported).

each(Item, Items) :- ( is_list(Items) -> member(Item, Items) ; Item = Items ).

import_from(Module, Spec, Imports, Imported) :-
    source(Spec, File),
    '$load_module'(Module:File),
    ( '$module_of'(File, Source) -> import_wanted(Module, Source, Imports, Imported) ; domain_error(module_file, Spec) ).

import_wanted(Module, Source, Imports, Imported) :-
    '$module'(Source, _, Exports), wanted(Imports, Exports, Wanted), maplist(import_one(Module, Source), Wanted, Imported).

wanted(Imports, Exports, Wanted) :-
    (   nonvar(Imports), Imports = except(Listed)
    ->  must_be(list, Listed), maplist(normal_import, Listed, Exceptions), convlist(excepting(Exceptions), Exports, Wanted)
    ;   must_be(list, Imports), foldl(listed(Exports), Imports, Wanted, [])
    ).

excepting(Exceptions, Export, Wanted) :-
    ( memberchk(Export as Name, Exceptions) -> Wanted = (Export as Name) ; \+ memberchk(Export, Exceptions), Wanted = Export ).

listed(Exports, Import, Wanted, Rest) :-
    (   subsumes_term(op(_, _, _), Import), \+ ground(Import) -> findall(Import, member(Import, Exports), Wanted, Rest)
    ;   normal_import(Import, Normal), Wanted = [Normal|Rest]
    ).

normal_import(Import, Normal) :-
    (   var(Import) -> instantiation_error(Import)
    ;   Import = (Indicator as Name) -> Normal = (Plain as Name), normal_import(Indicator, Plain)
    ;   Import = Name//Given, integer(Given) -> Arity is Given + 2, Normal = Name/Arity
    ;   ( Import = _/_ ; Import = op(_, _, _) ) -> Normal = Import
    ;   type_error(predicate_indicator, Import)
    ).

import_one(Module, _, op(Priority, Type, Name), op(Priority, Type, Name)) :- '$define_operator'(Module, op(Priority, Type, Name)).
import_one(Module, Source, Name/Arity, Name/Arity) :- '$import'(Module, Name, Source, Name/Arity).
import_one(Module, Source, Old/Arity as Name, Name/Arity) :-
    (   '$module'(Source, [], Exports), \+ memberchk(Old/Arity, Exports)
    ->  % A library may have it as a built-in, or in another of its files.
        functor(Goal, Old, Arity), Goal =.. [_|Arguments], Head =.. [Name|Arguments],
        retractall(Module:Head), assertz(Module:(Head :- Goal))
    ;   '$import'(Module, Name, Source, Old/Arity)
    ).

%! import(+Module:Indicator): Imports one predicate of a module.
import(Source:Indicator) :-
    ( prolog_load_context(module, Module) -> true ; Module = user ),
    normal_import(Indicator, Normal),
    import_one(Module, Source, Normal, _).

%! export(:Indicator): Adds a predicate to the exports of its module.
export(Module:Indicators) :-
    ( nonvar(Indicators), Indicators = (First, Rest) -> export(Module:First), export(Module:Rest) ; '$export'(Module, [Indicators]) ).

%! load_files(:Files): The same as consult/1.
load_files(Files) :- consult(Files).

%! load_files(:Files, +Options): Loads files, under the options `if(true, changed, not_loaded or exists)`, `imports(List)`, `reexport(true)`, `must_be_module(true)`, `encoding(Name)` and `stream(In)`.
load_files(Module:Specs, Options) :-
    must_be(list, Options),
    forall(( missing_option(Name, Usual), Option =.. [Name, Value], option(Option, Options), Value \== Usual ),
           throw(error(domain_error(load_option, Option), context(load_files/2, 'pegboard does not have this option')))),
    option(if(When), Options, true),
    must_be(oneof([true, changed, not_loaded, exists]), When),
    forall(( each(Spec, Specs), ( When \== exists -> true ; exists_source(Spec) ) ), load_file(Module, Spec, When, Options)).

missing_option(module, []).
missing_option(expand, false).
missing_option(format, source).
missing_option(redefine_module, false).
missing_option(sandboxed, false).
missing_option(scope_settings, true).

load_file(Module, Spec, When, Options) :-
    option(imports(Imports), Options, all),
    option(reexport(Exports), Options, false),
    option(must_be_module(MustBeModule), Options, false),
    ( Imports-Exports-MustBeModule == all-false-false -> IsPlain = true ; IsPlain = false ),
    (   option(stream(In), Options)
    ->  forall(option(encoding(Encoding), Options), set_stream(In, encoding(Encoding))),
        '$load_stream'(Module:Spec, In, IsPlain, Name),
        IsSource = ( current_module(Source), '$module'(Source, Name, _) )
    ;   source(Spec, File),
        option(encoding(Encoding), Options, []),
        ( ( When == not_loaded ; When == changed, \+ has_changed(File) ) -> Again = false ; Again = true ),
        '$load_file'(Module:File, Encoding, IsPlain, Again),
        IsSource = '$module_of'(File, Source)
    ),
    (   IsPlain == true -> true
    ;   IsSource
    ->  ( Imports == all -> Wanted = except([]) ; Wanted = Imports ),
        import_wanted(Module, Source, Wanted, Imported),
        ( Exports == true -> '$export'(Module, Imported) ; true )
    ;   MustBeModule == false, Imports == all -> true
    ;   domain_error(module_file, Spec)
    ).

has_changed(File) :- File \= library(_), '$has_changed'(File).

%! exists_source(+File): File is a library, or a file that can be loaded.
exists_source(Spec) :- once(found_source(Spec, _)).

'$load_by_alias'(Module, How, Spec) :- source(Spec, File), call(Module:How, File).

source(Spec, File) :-
    (   found_source(Spec, Found) -> File = Found
    ;   compound(Spec), functor(Spec, _, 1) -> throw(error(existence_error(source_sink, Spec), _))
    ;   File = Spec
    ).

found_source(Spec, File) :- '$through_aliases'(Spec, File), '$is_source'(File).

%! current_module(?Module): Module is declared, or has predicates.
current_module(Module) :-
    '$modules'(Own), sort([system|Own], All), ( var(Module) -> member(Module, All) ; memberchk(Module, All) ).

%! module_property(?Module, ?Property): Module has `file(File)`, `exports(Indicators)` or `exported_operators(Operators)`.
module_property(Module, Property) :-
    current_module(Module),
    '$module'(Module, File, Exports),
    partition([Export]>>(Export = _/_), Exports, Indicators, Operators),
    (   File == [] -> Properties = [exports(Indicators), exported_operators(Operators)]
    ;   Properties = [file(Path), exports(Indicators), exported_operators(Operators)], '$full_name'(File, Path)
    ),
    ( var(Property) -> member(Property, Properties) ; memberchk(Property, Properties) ).

%! prolog_load_context(?Key, ?Value): The file that is being loaded has this `module`, `source`, `file`, `directory` or `dialect`.
prolog_load_context(Key, Value) :-
    (   '$loading'(Source, File, _, Module) -> load_context(Key, Source, File, Module, Value)
    ;   member(Key-Value, [module-user, dialect-swi])
    ).

load_context(module, _, _, Module, Module).
load_context(source, Source, _, _, Path) :- '$full_name'(Source, Path).
load_context(file, _, File, _, Path) :- '$full_name'(File, Path).
load_context(directory, _, File, _, Folder) :- '$full_name'(File, Path), file_directory_name(Path, Folder).
load_context(dialect, _, _, _, swi).

%! source_location(-File, -Line): The term that is being loaded starts at this line of this file.
source_location(Path, Line) :- '$loading'(_, File, Line, _), '$full_name'(File, Path).

%! source_file(?File): File has been loaded.
source_file(Path) :-
    (   atom(Path), '$is_loaded'(Path), '$full_name'(Path, Path) -> true
    ;   '$loaded_files'(Files), maplist('$full_name', Files, Paths),
        ( atom(Path) -> memberchk(Path, Paths) ; msort(Paths, Sorted), member(Path, Sorted) )
    ).

%! source_file(:Head, ?File): File has the first clause of the predicate.
source_file(Qualified, File) :-
    strip_module(Qualified, _, Head),
    ( callable(Head), Head \= _:_ -> true ; current_predicate(_, Qualified) ),
    predicate_property(Qualified, file(Own)),
    File = Own.

%! redefine_system_predicate(+Head): Has no effect: a program may define anything but an ISO built-in.
redefine_system_predicate(_).
