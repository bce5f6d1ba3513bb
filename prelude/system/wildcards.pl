% Patterns for the names of files.
:- module(wildcards, [expand_file_name/2, wildcard_match/2, wildcard_match/3]).

%! expand_file_name(+Pattern, -Paths): Paths are the files that match a pattern with wildcards, sorted. `~` is the home directory, and `$NAME` a variable of the environment.
expand_file_name(Written, Paths) :-
    string_chars(Written, Chars),
    phrase(( home(Chars, Rest), variables(Rest) ), Expanded),
    string_chars(Pattern, Expanded),
    (   has_wildcard(Expanded)
    ->  '$path_parts'(Pattern, Root, Names),
        findall(Path, ( foldl(matching_entry, Names, Root, Path), access_file(Path, exist) ), Found),
        sort(Found, Paths)
    ;   unescaped(Expanded, Path), Paths = [Path]
    ).

home([~|Chars], Chars) --> { Chars = [] ; Chars = [/|_] }, !,
    { ( getenv('HOME', Home) -> true ; getenv('USERPROFILE', Home) -> true ; existence_error(variable, 'HOME') ) },
    literally(Home).
home([~|Chars], _) --> { name_in(Chars, User, Rest), ( Rest = [] ; Rest = [/|_] ) }, !,
    { throw(error(existence_error(user, User), context(expand_file_name/2, 'only your own home is known, as ~'))) }.
home(Chars, Chars) --> [].

variables([]) --> [].
variables([Char|Chars]) -->
    (   { Char == (\), Chars = [Escaped|Rest] }
    ->  [Char, Escaped]
    ;   { Char == ($), ( Chars = ['{'|Braced] -> name_in(Braced, Name, ['}'|Rest]) ; name_in(Chars, Name, Rest) ) }
    ->  { getenv(Name, Value) -> true ; existence_error(variable, Name) }, literally(Value)
    ;   [Char], { Rest = Chars }
    ),
    variables(Rest).

name_in(Chars, Name, Rest) :-
    append(Letters, Rest, Chars), \+ ( Rest = [Next|_], char_type(Next, csym) ),
    !,
    Letters = [First|_], char_type(First, csymf), atom_chars(Name, Letters).

literally(Text) --> { '$join_paths'('', Text, Path), atom_chars(Path, Chars) }, foldl(literal, Chars).

literal(Char) --> ( { is_special(Char) } -> [\, Char] ; [Char] ).

is_special(Char) :- memberchk(Char, [*, ?, '[', ']', '{', '}', \, $, ~]).

has_wildcard([\, _|Chars]) :- !, has_wildcard(Chars).
has_wildcard([Char|Chars]) :- ( memberchk(Char, [*, ?, '[', '{']) -> true ; has_wildcard(Chars) ).

unescaped(Chars, Name) :- phrase(plain(Plain), Chars), !, atom_chars(Name, Plain).

plain([Char|Chars]) --> ( [\, Char], { is_special(Char) } -> [] ; [Char] ), plain(Chars).
plain([]) --> [].

matching_entry(Pattern, Directory, Path) :-
    atom_chars(Pattern, Chars),
    (   has_wildcard(Chars)
    ->  '$join_paths'(Directory, '.', Here), exists_directory(Here),
        directory_files(Here, Names),
        member(Name, Names),
        ( sub_atom(Name, 0, _, _, '.') -> Chars = ['.'|_] ; true ),
        wildcard_match(Pattern, Name)
    ;   unescaped(Chars, Name)
    ),
    '$join_paths'(Directory, Name, Path).

%! wildcard_match(+Pattern, +Text): Text matches a pattern with *, ?, [a-z] and {one,other}. A backslash makes the next character plain.
wildcard_match(Pattern, Text) :-
    string_chars(Pattern, Chars),
    phrase(items(outside, Items), Chars),
    atom_string(Text, String),
    string_length(String, Length),
    ends(String, Items, [0], Ends),
    memberchk(Length, Ends).

%! wildcard_match(+Pattern, +Text, +Options): As wildcard_match/2, with the option case_sensitive(false).
wildcard_match(Pattern, Text, Options) :-
    (   '$option'(case_sensitive(false), boolean, Options, true)
    ->  string_lower(Pattern, LowerPattern), string_lower(Text, Lower), wildcard_match(LowerPattern, Lower)
    ;   wildcard_match(Pattern, Text)
    ).

items(Place, [Item|Items]) --> item(Place, Item), !, items(Place, Items).
items(_, []) --> [].

item(_, star) --> [*].
item(_, any) --> [?].
item(_, set(Ranges)) --> ['['], ( ranges(Ranges) -> [] ; { syntax_error('Unmatched \'[\'') } ).
item(_, either(Choices)) --> ['{'], ( choices(Choices) -> [] ; { syntax_error('Unmatched \'{\'') } ).
item(Place, set([Char-Char])) --> ( { Place == outside } -> [] ; \+ [','], \+ ['}'] ), character(Char).

character(Char) --> ( [\, Char] -> [] ; [Char] ).

ranges([]) --> [']'], !.
ranges([Low-High|Ranges]) --> character(Low), ( [-], \+ [']'] -> character(High) ; { High = Low } ), ranges(Ranges).

choices([Items|Choices]) --> items(in_braces, Items), ( [','] -> choices(Choices) ; ['}'], { Choices = [] } ).

% The places in Text at which Items can end, if they start at one of Starts. Taking all at once saves backtracking.
ends(Text, Items, Starts, Ends) :- foldl(item_ends(Text), Items, Starts, Ends).

item_ends(Text, Item, Starts, Ends) :- findall(End, end(Item, Text, Starts, End), Found), sort(Found, Ends).

end(star, Text, [First|_], End) :- string_length(Text, Length), between(First, Length, End).
end(any, Text, Starts, End) :- next_char(Text, Starts, _, End).
end(set(Ranges), Text, Starts, End) :-
    next_char(Text, Starts, Char, End), once(( member(Low-High, Ranges), Low @=< Char, Char @=< High )).
end(either(Choices), Text, Starts, End) :- member(Items, Choices), ends(Text, Items, Starts, Ends), member(End, Ends).

next_char(Text, Starts, Char, End) :- member(Start, Starts), sub_atom(Text, Start, 1, _, Char), End is Start + 1.
