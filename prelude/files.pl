% The names of files, and what builds on the built-ins for files.
:- module(files, [file_base_name/2, file_directory_name/2, file_name_extension/3, directory_file_path/3,
                  is_absolute_file_name/1, absolute_file_name/2, absolute_file_name/3, expand_file_name/2,
                  wildcard_match/2, make_directory_path/1, chdir/1, tmp_file_stream/3]).

%! file_base_name(+Path, -Name): Name is the last part of Path.
file_base_name(Path, Name) :- split_path(Path, _, Base), same_name(Base, Name).

%! file_directory_name(+Path, -Directory): Directory is Path without its last part.
file_directory_name(Path, Directory) :- split_path(Path, Parent, _), same_name(Parent, Directory).

split_path(Path, Directory, Base) :-
    segments(Path, Root, Segments),
    (   append(Parents, [Base], Segments)
    ->  ( Root-Parents == ''-[] -> Directory = '.' ; joined(Root, Parents, Directory) )
    ;   Base = Root, ( Root == '' -> Directory = '.' ; Directory = Root )
    ).

% Root is / or empty.
segments(Path, Root, Segments) :-
    atom_string(Path, String),
    atomic_list_concat(Parts, /, String),
    ( Parts = ['', _|_] -> Root = (/) ; Root = '' ),
    exclude(==(''), Parts, Segments).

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
    ;   atomic_list_concat(Parts, '.', Name), Parts = [_, _|_], last(Parts, Last), \+ sub_atom(Last, _, _, _, /)
    ->  Extension = Last, atom_concat('.', Last, Suffix), atom_concat(Base, Suffix, Name)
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
    ->  (   ( is_absolute_file_name(File) ; same_name(Directory, '.') )
        ->  same_name(File, Path)
        ;   with_slash(Directory, Prefix), atom_concat(Prefix, File, Path)
        )
    ;   nonvar(Directory)
    ->  with_slash(Directory, Prefix), atom_concat(Prefix, File, Path)
    ;   nonvar(File)
    ->  atom_concat(/, File, Suffix), atom_concat(Directory, Suffix, Path)
    ;   split_path(Path, Directory, File)
    ).

with_slash(Directory, Prefix) :-
    ( sub_atom(Directory, _, _, 0, /) -> Prefix = Directory ; atom_concat(Directory, /, Prefix) ).

%! is_absolute_file_name(@Path): Path starts at the root.
is_absolute_file_name(Path) :- atomic(Path), sub_atom(Path, 0, _, _, /).

%! absolute_file_name(+File, -Path): Path leads from the root to File, with no . or .. on the way.
absolute_file_name(File, Path) :-
    working_directory(Directory, Directory),
    path_from(Directory, File, Found),
    Path = Found.

path_from(Directory, File, Path) :-
    file_text(File, Name),
    directory_file_path(Directory, Name, Long),
    segments(Long, Root, Segments),
    foldl(step, Segments, [], Reversed),
    reverse(Reversed, Steps),
    joined(Root, Steps, Short),
    ( sub_atom(Name, _, _, 0, /) -> with_slash(Short, Path) ; Path = Short ).

file_text(File, Name) :-
    (   nonvar(File), File = Directory/Base
    ->  file_text(Directory, Start), atomic_list_concat([Start, Base], /, Name)
    ;   compound(File), \+ is_list(File)
    ->  existence_error(source_sink, File)
    ;   same_name(File, Name)
    ).

step('.', Steps, Steps) :- !.
step('..', Steps, Rest) :- !, ( Steps = [_|Rest] -> true ; Rest = [] ).
step(Segment, Steps, [Segment|Steps]).

%! absolute_file_name(+File, -Path, +Options): Finds a file by extensions/1, file_type/1, access/1, relative_to/1, solutions/1 and file_errors/1.
absolute_file_name(File, Options, Path) :-
    is_list(Options), \+ is_list(Path),
    !,
    absolute_file_name(File, Path, Options).
absolute_file_name(File, Path, Options) :-
    must_be(list, Options),
    findall(Found, candidate(File, Options, Found), Paths),
    (   Paths == []
    ->  \+ option(file_errors(fail), Options), existence_error(source_sink, File)
    ;   option(solutions(all), Options)
    ->  member(Path, Paths)
    ;   Paths = [Path|_]
    ).

candidate(File, Options, Path) :-
    \+ ( compound(File), File \= _/_, File \= [_|_] ),
    option(relative_to(Origin), Options, '.'),
    absolute_file_name(Origin, Start),
    ( exists_directory(Start) -> Directory = Start ; file_directory_name(Start, Directory) ),
    path_from(Directory, File, Base),
    option(file_type(Type), Options, txt),
    ( memberchk(Type, [prolog, source]) -> Usual = [pl, prolog, ''] ; Usual = [''] ),
    option(extensions(Extensions), Options, Usual),
    member(Extension, Extensions),
    file_name_extension(Base, Extension, Path),
    option(access(Access), Options, none),
    access_file(Path, Access),
    ( Type == directory -> exists_directory(Path) ; Access == none -> true ; \+ exists_directory(Path) ).

%! expand_file_name(+Pattern, -Paths): Paths are the files that match a pattern with wildcards, sorted.
expand_file_name(Pattern, Paths) :-
    (   has_wildcard(Pattern)
    ->  segments(Pattern, Root, Segments),
        ( Root == '' -> Start = '.' ; Start = Root ),
        findall(Path, ( foldl(matching_entry, Segments, Start, Path), access_file(Path, exist) ), Found),
        sort(Found, Paths)
    ;   same_name(Pattern, Path), Paths = [Path]
    ).

has_wildcard(Pattern) :- \+ split_string(Pattern, "*?[{", "", [_]).

matching_entry(Segment, Directory, Path) :-
    (   has_wildcard(Segment)
    ->  exists_directory(Directory),
        directory_files(Directory, Names),
        member(Name, Names),
        ( sub_atom(Name, 0, _, _, '.') -> sub_atom(Segment, 0, _, _, '.') ; true ),
        wildcard_match(Segment, Name)
    ;   Name = Segment
    ),
    directory_file_path(Directory, Name, Path).

%! wildcard_match(+Pattern, +Text): Text matches a pattern with *, ?, [a-z] and {one,other}.
wildcard_match(Pattern, Text) :- string_chars(Pattern, Wanted), string_chars(Text, Chars), once(matches(Wanted, Chars)).

matches([], []).
matches([First|Pattern], Chars) :- matches(First, Pattern, Chars).

matches(*, Pattern, Chars) :- !, append(_, Rest, Chars), matches(Pattern, Rest).
matches(?, Pattern, Chars) :- !, Chars = [_|Rest], matches(Pattern, Rest).
matches('[', Pattern, Chars) :-
    append(Set, [']'|After], Pattern),
    !,
    Chars = [Char|Rest], once(in_set(Set, Char)), matches(After, Rest).
matches('{', Pattern, Chars) :-
    append(Inside, ['}'|After], Pattern),
    !,
    split_string(Inside, ",", "", Choices),
    member(Choice, Choices), string_chars(Choice, Start), append(Start, After, Chosen), matches(Chosen, Chars).
matches(\, [Char|Pattern], Chars) :- !, Chars = [Char|Rest], matches(Pattern, Rest).
matches(Char, Pattern, [Char|Rest]) :- matches(Pattern, Rest).

in_set([Low, -, High|Set], Char) :- !, ( Low @=< Char, Char @=< High ; in_set(Set, Char) ).
in_set([Member|Set], Char) :- ( Member == Char ; in_set(Set, Char) ).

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
    option(encoding(Encoding), Options, text),
    option(extension(Extension), Options, ''),
    suffix(Extension, Suffix),
    '$new_tmp_file'(Suffix, File),
    ( Encoding == binary -> Option = type(binary) ; Option = encoding(Encoding) ),
    open(File, write, Stream, [Option]).
