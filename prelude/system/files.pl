% The names of files, and what builds on the built-ins for files.
:- module(files, [file_base_name/2, file_directory_name/2, file_name_extension/3, directory_file_path/3,
                  absolute_file_name/2, absolute_file_name/3, make_directory_path/1, chdir/1, tmp_file_stream/3,
                  '$through_aliases'/2]).

%! file_base_name(+Path, -Name): Name is the last part of Path.
file_base_name(Path, Name) :- split_path(Path, _, Base), same_name(Base, Name).

%! file_directory_name(+Path, -Directory): Directory is Path without its last part.
file_directory_name(Path, Directory) :- split_path(Path, Parent, _), same_name(Parent, Directory).

split_path(Path, Directory, Base) :-
    '$path_parts'(Path, Root, Segments),
    (   append(Parents, [Base], Segments)
    ->  ( Root-Parents == ''-[] -> Directory = '.' ; joined(Root, Parents, Directory) )
    ;   Base = Root, ( Root == '' -> Directory = '.' ; Directory = Root )
    ).

joined(Root, Segments, Path) :- atomic_list_concat(Segments, /, Relative), atom_concat(Root, Relative, Path).

% Gives an atom, but accepts any text.
same_name(Text, Name) :- atom_string(Text, String), atom_string(Name, String).

%! file_name_extension(?Base, ?Extension, ?Name): Name is Base, a dot and Extension, unless Base ends so already.
file_name_extension(Base, Extension, Name) :-
    (   var(Name)
    ->  suffix(Extension, Suffix),
        ( string_concat(_, Suffix, Base) -> same_name(Base, Name) ; atom_concat(Base, Suffix, Name) )
    ;   nonvar(Extension)
    ->  suffix(Extension, Suffix), atom_concat(Base, Suffix, Name)
    ;   atomic_list_concat(Parts, '.', Name), Parts = [_, _|_], last(Parts, Last), atom_concat('.', Last, Suffix),
        '$path_parts'(Suffix, '', [Suffix])
    ->  Extension = Last, atom_concat(Base, Suffix, Name)
    ;   Extension = '', same_name(Name, Base)
    ).

suffix(Extension, Suffix) :-
    (   ( atom_length(Extension, 0) ; sub_atom(Extension, 0, _, _, '.') )
    ->  Suffix = Extension
    ;   atom_concat('.', Extension, Suffix)
    ).

%! directory_file_path(?Directory, ?File, ?Path): Path leads to File from Directory.
directory_file_path(Directory, File, Path) :-
    (   nonvar(Directory), nonvar(File)
    ->  (   ( \+ '$path_parts'(File, '', _) ; same_name(Directory, '.') )
        ->  same_name(File, Path)
        ;   with_slash(Directory, Prefix), atom_concat(Prefix, File, Path)
        )
    ;   nonvar(Directory)
    ->  with_slash(Directory, Prefix), atom_concat(Prefix, File, Path)
    ;   nonvar(File)
    ->  atom_concat(/, File, Suffix), atom_concat(Directory, Suffix, Path)
    ;   split_path(Path, Directory, File)
    ).

with_slash(Directory, Prefix) :- '$join_paths'(Directory, '', Prefix).

%! absolute_file_name(+File, -Path): Path leads from the root to File, with no . or .. on the way.
absolute_file_name(File, Path) :-
    ( once(spelled(File, Name)) -> true ; existence_error(source_sink, File) ),
    working_directory(Directory, Directory),
    path_from(Directory, Name, Found),
    Path = Found.

path_from(Directory, Name, Path) :-
    '$join_paths'(Directory, Name, Long),
    '$path_parts'(Long, Root, Segments),
    foldl(step, Segments, [], Reversed),
    reverse(Reversed, Steps),
    joined(Root, Steps, Short),
    ( sub_atom(Name, _, _, 0, /) -> with_slash(Short, Path) ; Path = Short ).

% Each name that text, Directory/File or Alias(File) stands for.
spelled(File, Name) :- '$through_aliases'(File, Plain), file_text(Plain, Name).

file_text(File, Name) :-
    (   nonvar(File), File = Directory/Base
    ->  file_text(Directory, Start), atomic_list_concat([Start, Base], /, Name)
    ;   ( \+ compound(File) ; is_list(File) )
    ->  same_name(File, Name)
    ).

% '$through_aliases'(+Spec, -File): File is Spec, and then each Folder/Name that its alias leads to.
'$through_aliases'(Spec, File) :- through_aliases(Spec, 8, File).

through_aliases(Spec, _, Spec).
through_aliases(Spec, Depth, Folder/Name) :-
    compound(Spec), Spec =.. [Alias, Relative], Depth > 0,
    alias(Alias, Place),
    Deeper is Depth - 1,
    through_aliases(Place, Deeper, Folder),
    format(atom(Name), '~w', [Relative]).

alias(Alias, Place) :- current_predicate(user:file_search_path/2), user:file_search_path(Alias, Place).
alias(library, Place) :- current_predicate(user:library_directory/1), user:library_directory(Place).

step('.', Steps, Steps) :- !.
step('..', Steps, Rest) :- !, ( Steps = [_|Rest] -> true ; Rest = [] ).
step(Segment, Steps, [Segment|Steps]).

%! absolute_file_name(+File, -Path, +Options): Finds a file by extensions/1, file_type/1, access/1, relative_to/1, expand/1, solutions/1 and file_errors/1.
absolute_file_name(File, Options, Path) :-
    is_list(Options), \+ is_list(Path),
    !,
    absolute_file_name(File, Path, Options).
absolute_file_name(File, Path, Options) :-
    '$option'(solutions(Solutions), oneof([first, all]), Options, first),
    '$option'(file_errors(Errors), oneof([error, fail]), Options, error),
    (   Solutions == all
    ->  distinct(Found, candidate(File, Options, Found))
    ;   candidate(File, Options, Found)
    ->  true
    ;   Errors == error, existence_error(source_sink, File)
    ),
    Path = Found.

candidate(File, Options, Path) :-
    findall(Known, usual_extensions(Known, _), Types),
    '$option'(file_type(Type), oneof(Types), Options, txt),
    once(usual_extensions(Type, Usual)),
    '$option'(extensions(Extensions), list, Options, Usual),
    '$option'(expand(Expands), boolean, Options, false),
    findall(Mode, ( member(Option, Options), option(access(Mode), [Option]), Mode \== none ), Modes),
    origin(Options, Directory),
    spelled(File, Written),
    ( Expands == true -> expanded(Directory, Written, Name) ; Name = Written ),
    path_from(Directory, Name, Base),
    member(Extension, Extensions),
    file_name_extension(Base, Extension, Path),
    maplist(access_file(Path), Modes),
    ( Type == directory -> exists_directory(Path) ; Modes == [], Type \== regular -> true ; \+ exists_directory(Path) ).

usual_extensions(txt, ['']).
usual_extensions(regular, ['']).
usual_extensions(directory, ['']).
usual_extensions(prolog, [pl, prolog, '']).
usual_extensions(source, [pl, prolog, '']).
usual_extensions(qlf, [qlf, '']).

% While a file is loaded, a name is looked for beside it first.
origin(Options, Directory) :-
    (   option(relative_to(Origin), Options)
    ->  absolute_file_name(Origin, Start),
        ( ( exists_directory(Start) ; with_slash(Start, Start) ) -> Directory = Start ; file_directory_name(Start, Directory) )
    ;   working_directory(Here, Here),
        ( prolog_load_context(directory, Directory) ; Directory = Here )
    ).

expanded(Directory, Pattern, Name) :-
    setup_call_cleanup(working_directory(Old, Directory), expand_file_name(Pattern, Names), working_directory(_, Old)),
    member(Name, Names).

%! make_directory_path(+Directory): Creates a directory and those above it, unless they exist.
make_directory_path(Directory) :-
    (   exists_directory(Directory)
    ->  true
    ;   file_directory_name(Directory, Parent),
        ( same_name(Directory, Parent) -> true ; make_directory_path(Parent) ),
        ( exists_directory(Directory) -> true ; make_directory(Directory) )
    ).

%! chdir(+Directory): Makes Directory this engine's working directory.
chdir(Directory) :- working_directory(_, Directory).

%! tmp_file_stream(+Encoding, -File, -Stream): Opens a new temporary file to write. Also tmp_file_stream(-File, -Stream, +Options), with encoding/1 and extension/1.
tmp_file_stream(Encoding, File, Stream) :-
    atom(Encoding),
    !,
    tmp_file_stream(File, Stream, [encoding(Encoding)]).
tmp_file_stream(File, Stream, Options) :-
    '$option'(encoding(Encoding), atom, Options, text),
    '$option'(extension(Extension), text, Options, ''),
    suffix(Extension, Suffix),
    '$new_tmp_file'(Suffix, File),
    ( Encoding == binary -> Option = type(binary) ; Option = encoding(Encoding) ),
    open(File, write, Stream, [Option]).
