% What the REPL asks about the text that is typed.
:- module(completion, ['$completions'/3, '$meant_as'/2]).

% Text ends with Typed, which each Shown-Replacement of Choices can replace.
'$completions'(Text, Typed, Choices) :-
    atom_chars(Text, Chars),
    (   open_quote(Chars, Inside)
    ->  atom_chars(Typed, Inside),
        findall(Name-Path, file(Typed, Name, Path), Found)
    ;   reverse(Chars, Backwards),
        (   last_word(Backwards, ['/', '.', '-'], Typed, Before), expects_file(Before)
        ->  findall(Name-Path, unquoted_file(Typed, Name, Path), Found)
        ;   last_word(Backwards, [], Typed, _),
            Typed \== '',
            findall(Name-Name, ( predicate_name(Name), sub_atom(Name, 0, _, _, Typed) ), Found)
        )
    ),
    sort(Found, Choices).

% Inside follows a quote that is not closed.
open_quote(['0', '\'', _|Chars], Inside) :- !, open_quote(Chars, Inside).
open_quote([Char|Chars], Inside) :-
    (   \+ memberchk(Char, ['\'', '"']) -> open_quote(Chars, Inside)
    ;   after_quote(Chars, Char, Rest) -> open_quote(Rest, Inside)
    ;   Inside = Chars
    ).

after_quote([\, _|Chars], Quote, Rest) :- !, after_quote(Chars, Quote, Rest).
after_quote([Char|Chars], Quote, Rest) :- ( Char == Quote -> Rest = Chars ; after_quote(Chars, Quote, Rest) ).

last_word(Backwards, Extra, Word, Before) :-
    word(Backwards, Extra, [], Chars, Before),
    atom_chars(Word, Chars).

word([Char|Rest], Extra, Later, Chars, Before) :-
    ( char_type(Char, csym) ; memberchk(Char, Extra) ),
    !,
    word(Rest, Extra, [Char|Later], Chars, Before).
word(Before, _, Chars, Chars, Before).

% The text so far, which is backwards, ends in a list that is a goal or in the argument of a loading predicate.
expects_file([' '|Before]) :- !, expects_file(Before).
expects_file(['('|Before]) :- !,
    last_word(Before, [], Name, _),
    memberchk(Name, [consult, ensure_loaded, use_module, load_files, include]).
expects_file(['['|Before]) :- !, ( maplist(==(' '), Before) -> true ; expects_file(Before) ).
expects_file([','|Before]) :-
    append(Items, ['['|Outside], Before), !,
    \+ memberchk(']', Items),
    expects_file(['['|Outside]).

predicate_name(Name) :- '$documentation'(_, Name/_, _, _, _).
predicate_name(Name) :- current_predicate(user:Name/_).
predicate_name(Name) :- current_module(Module), module_property(Module, exports(Exports)), member(Name/_, Exports).

% Path starts with Typed, and Name is its last part. That of a folder ends with a slash.
file(Typed, Name, Path) :-
    atomic_list_concat(Parts, /, Typed),
    last(Parts, Start),
    atom_concat(Folder, Start, Typed),
    atom_concat(Folder, '.', Listed),
    catch(directory_files(Listed, Entries), error(_, _), fail),
    member(Entry, Entries),
    sub_atom(Entry, 0, _, _, Start),
    \+ ( Start == '', sub_atom(Entry, 0, _, _, '.') ),
    atom_concat(Folder, Entry, Found),
    ( exists_directory(Found) -> atom_concat(Entry, /, Name) ; Name = Entry ),
    atom_concat(Folder, Name, Path).

% Without quotes, a program goes by its name without `.pl`. One that needs them gets them.
unquoted_file(Typed, Name, Replacement) :-
    file(Typed, Name, Path),
    (   atom_concat(Bare, '.pl', Path)
    ->  ( is_plain(Bare), atom_concat(Typed, _, Bare) -> Replacement = Bare ; format(atom(Replacement), '~q', [Path]) )
    ;   atom_concat(Bare, /, Path)
    ->  ( is_plain(Bare) -> Replacement = Path ; atom_concat('\'', Path, Replacement) )
    ).

is_plain(Path) :-
    atomic_list_concat(Parts, /, Path),
    forall(member(Part, Parts), ( atom_chars(Part, [First|Rest]), char_type(First, lower), word(Rest, [], [], _, []) )).

% The query that Text spells looks like a rule, a directive, or a fact of a new predicate.
'$meant_as'(Text, Kind) :-
    term_to_atom(Term, Text),
    compound(Term),
    functor(Term, Name, Arity),
    (   memberchk(Name/Arity, [(:-)/2, (-->)/2, (=>)/2]) -> Kind = rule
    ;   Name/Arity == (:-)/1 -> Kind = directive
    ;   ground(Term), \+ predicate_name(Name), Kind = fact
    ).
