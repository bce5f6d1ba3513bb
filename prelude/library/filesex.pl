% Copying, finding and deleting whole directories.
:- module(filesex, [directory_member/3, copy_directory/2, ensure_directory/1, delete_directory_contents/1,
                    delete_directory_and_contents/1, relative_file_name/3]).

%! directory_member(+Directory, -Path, +Options): Path is each entry. The options are `recursive(true)`, `extensions(List)`, `file_type(Type)`, `access(Mode)`, `hidden(false)`, and the patterns `matches(P)`, `exclude(P)` and `exclude_directory(P)`.
directory_member(Directory, Path, Options) :-
    '$option'(recursive(Recurses), boolean, Options, false),
    (   exists_directory(Directory) -> below([Directory], Recurses, Options, Path)
    ;   option(file_errors(error), Options, warning) -> existence_error(directory, Directory)
    ;   option(file_errors(warning), Options, warning),
        print_message(warning, error(existence_error(directory, Directory), _)), fail
    ).

% A link may lead back to one of the directories on the way.
below(Way, Recurses, Options, Found) :-
    Way = [Directory|_],
    entry(Directory, Name, Path),
    \+ ( option(hidden(false), Options), sub_atom(Name, 0, _, _, '.') ),
    (   is_wanted(Name, Path, Options), Found = Path
    ;   Recurses == true, exists_directory(Path), \+ has_pattern(exclude_directory(_), Options, Name),
        \+ ( option(follow_links(false), Options), '$is_link'(Path) ),
        \+ ( member(Above, Way), same_file(Above, Path) ),
        below([Path|Way], Recurses, Options, Found)
    ).

entry(Directory, Name, Path) :-
    directory_files(Directory, Names),
    member(Name, Names), Name \== '.', Name \== '..',
    directory_file_path(Directory, Name, Path).

is_wanted(Name, Path, Options) :-
    \+ has_pattern(exclude(_), Options, Name),
    forall(option(matches(Pattern), Options), wildcard_match(Pattern, Name)),
    forall(option(access(Mode), Options), access_file(Path, Mode)),
    forall(option(extensions(Extensions), Options), has_extension(Name, Extensions)),
    forall(option(file_type(Type), Options), has_type(Type, Name, Path)).

has_pattern(Option, Options, Name) :- option(Option, Options), arg(1, Option, Pattern), wildcard_match(Pattern, Name).

has_extension(Name, Extensions) :- file_name_extension(_, Extension, Name), memberchk(Extension, Extensions).

has_type(Type, Name, Path) :-
    must_be(oneof([directory, regular, txt, prolog, source]), Type),
    (   Type == directory -> exists_directory(Path)
    ;   exists_file(Path), ( memberchk(Type, [prolog, source]) -> has_extension(Name, [pl, prolog]) ; true )
    ).

%! copy_directory(+From, +To): Copies all that is in From into To, which is made if need be.
copy_directory(From, To) :-
    findall(Path, directory_member(From, Path, [recursive(true), file_errors(error)]), Paths),
    ensure_directory(To),
    forall(( member(Path, Paths), directory_file_path(From, Relative, Path), directory_file_path(To, Relative, Target) ),
           ( exists_directory(Path) -> ensure_directory(Target) ; copy_file(Path, Target) )).

%! ensure_directory(+Directory): The same as make_directory_path/1.
ensure_directory(Directory) :- make_directory_path(Directory).

%! delete_directory_contents(+Directory): Deletes all that is in Directory. A link is deleted, and not what it leads to.
delete_directory_contents(Directory) :- must_exist(Directory), forall(entry(Directory, _, Path), delete_entry(Path)).

%! delete_directory_and_contents(+Directory): The same, and deletes Directory too.
delete_directory_and_contents(Directory) :- must_exist(Directory), delete_entry(Directory).

must_exist(Directory) :- ( exists_directory(Directory) -> true ; existence_error(directory, Directory) ).

delete_entry(Path) :-
    ( exists_directory(Path), \+ '$is_link'(Path) -> delete_directory_contents(Path), delete_directory(Path) ; delete_file(Path) ).

%! relative_file_name(?Path, +Origin, ?Relative): Relative leads to Path from the directory of the file Origin.
relative_file_name(Path, Origin, Relative) :-
    absolute_file_name(Origin, Start),
    ( sub_atom(Start, _, 1, 0, /) -> Directory = Start ; file_directory_name(Start, Directory) ),
    (   nonvar(Path)
    ->  absolute_file_name(Path, Full),
        '$path_parts'(Full, _, Down), '$path_parts'(Directory, _, Up),
        way(Up, Down, Steps), atomic_list_concat(Steps, /, Relative)
    ;   directory_file_path(Directory, Relative, Long), absolute_file_name(Long, Path)
    ).

way([Same|Up], [Same|Down], Steps) :- !, way(Up, Down, Steps).
way(Up, Down, Steps) :- findall('..', member(_, Up), Steps, Down).
