% Regular expressions, written as in Perl but matched in linear time.
%
% A regex is Pattern, Pattern/Flags, or what re_compile/3 gives: '$regex'(Pattern, Letters, Type, Groups).
:- module(pcre, [re_match/2, re_match/3, re_matchsub/3, re_matchsub/4, re_foldl/6, re_split/3, re_split/4, re_replace/4,
                 re_replace/5, re_compile/3]).
:- meta_predicate re_foldl(3, +, +, ?, ?, +).

%! re_compile(+Pattern, -Regex, +Options): Checks a pattern. The options are `caseless`, `dotall`, `extended`, `multiline`, `anchored`, `ungreedy`, `dollar_endonly` and `ucp`, each `true` or `false`, and `capture_type(string, atom or range)`.
re_compile(Pattern, Regex, Options) :- compiled(Pattern, [], Options, Regex, _).

% Extras are the flags that a caller knows beside the common ones, and Given those of them that the regex has.
compiled(Regex, Extras, Options, '$regex'(Pattern, Letters, Type, Groups), Given) :-
    (   nonvar(Regex), Regex = Plain/Flags -> atom_chars(Flags, Chars) ; Plain = Regex, Chars = [] ),
    partition([Char]>>memberchk(Char, Extras), Chars, Given, Common),
    maplist(flag_option, Common, Own),
    '$option_list'(Options, Others),
    append(Own, Others, All),
    (   nonvar(Plain), Plain = '$regex'(Pattern, Earlier, Usual, _) -> true ; Pattern = Plain, Earlier = '', Usual = string ),
    '$option'(capture_type(Type), oneof([string, atom, range]), All, Usual),
    convlist(option_letter, All, New),
    atomic_list_concat([Earlier|New], Letters),
    groups(Pattern, Letters, Groups).

groups(Pattern, Letters, Groups) :-
    catch('$regex_groups'(Pattern, Letters, Groups), error(existence_error(procedure, _), _),
          throw(error(existence_error(source_sink, library(pcre)), context(_, 'pegboard was built without its feature `regex`')))).

flag_option(Flag, Option) :-
    (   Flag == a -> Option = capture_type(atom)
    ;   Flag == r -> Option = capture_type(range)
    ;   memberchk(Flag, [i, m, s, x]), letter(Name, true, Flag) -> Option =.. [Name, true]
    ;   existence_error(re_flag, Flag)
    ).

option_letter(Option, Letter) :-
    must_be(nonvar, Option),
    ( ( Option = (Name = Value) ; Option =.. [Name, Value] ) -> true ; Name = Option, Value = true ),
    (   letter(Name, On, Own) -> must_be(boolean, Value), Value == On, Letter = Own
    ;   \+ memberchk(Name, [capture_type, start, optimise, optimize, utf, utf8]), domain_error(re_option, Option)
    ).

letter(caseless, true, i).
letter(case, false, i).
letter(multiline, true, m).
letter(dotall, true, s).
letter(extended, true, x).
letter(anchored, true, 'A').
letter(ungreedy, true, 'U').
letter(greedy, false, 'U').
letter(dollar_endonly, true, 'D').
letter(ucp, true, u).

matches('$regex'(Pattern, Letters, _, _), Text, Options, All, String, Matches) :-
    text_to_string(Text, String),
    '$option'(start(Start), nonneg, Options, 0),
    '$regex_matches'(Pattern, Letters, String, Start, All, Matches).

%! re_match(+Regex, +Text): Regex matches somewhere in Text. `Pattern/Flags` takes the letters `i`, `m`, `s` and `x`.
re_match(Regex, Text) :- re_match(Regex, Text, []).

%! re_match(+Regex, +Text, +Options): The same, with `start(Offset)` and the options of re_compile/3.
re_match(Regex, Text, Options) :- compiled(Regex, [], Options, Compiled, _), matches(Compiled, Text, Options, false, _, [_]).

%! re_matchsub(+Regex, +Text, -Match): Match is a dict of the first match, as 0, and of its groups. A name that ends in `_I`, `_F`, `_N`, `_A`, `_S`, `_R` or `_T` says the type.
re_matchsub(Regex, Text, Match) :- re_matchsub(Regex, Text, Match, []).

%! re_matchsub(+Regex, +Text, -Match, +Options): The same, with the options of re_match/3.
re_matchsub(Regex, Text, Match, Options) :-
    compiled(Regex, [], Options, Compiled, _),
    matches(Compiled, Text, Options, false, String, [Ranges]),
    match_dict(Compiled, String, Ranges, Match).

match_dict('$regex'(_, _, Type, Groups), String, Ranges, Match) :-
    captures(Ranges, Groups, Type, String, Pairs),
    dict_create(Match, re_match, Pairs).

captures([], _, _, _, []).
captures([Range|Ranges], [Group|Groups], Usual, String, [Key-Value|Pairs]) :-
    typed_key(Group, Usual, Key, Type),
    capture(Type, String, Range, Value),
    captures(Ranges, Groups, Usual, String, Pairs).

typed_key(Group, Usual, Key, Type) :-
    (   atom(Group), sub_atom(Group, Before, 1, 1, '_'), sub_atom(Group, _, 1, 0, Suffix), char_type(Suffix, upper)
    ->  sub_atom(Group, 0, Before, _, Key), ( suffix(Suffix, Type) -> true ; existence_error(re_type_flag, Suffix) )
    ;   Key = Group, Type = Usual
    ).

suffix('S', string).
suffix('A', atom).
suffix('R', range).
suffix('I', number).
suffix('F', number).
suffix('N', number).
suffix('T', term).

capture(range, _, Range, Range).
capture(string, String, Before-Length, Value) :- sub_string(String, Before, Length, _, Value).
capture(atom, String, Before-Length, Value) :- sub_atom(String, Before, Length, _, Value).
capture(number, String, Range, Value) :- capture(string, String, Range, Text), string_codes(Text, Codes), number_codes(Value, Codes).
capture(term, String, Range, Value) :- capture(string, String, Range, Text), term_string(Value, Text).
capture(name, String, Range, Value) :- capture(atom, String, Range, Atom), ( atom_number(Atom, Number) -> Value = Number ; Value = Atom ).

%! re_foldl(:Goal, +Regex, +Text, ?Start, ?End, +Options): Folds `call(Goal, Match, V0, V)` over the dicts of all matches.
re_foldl(Goal, Regex, Text, Start, End, Options) :-
    compiled(Regex, [], Options, Compiled, _),
    matches(Compiled, Text, Options, true, String, Matches),
    foldl(fold_match(Goal, Compiled, String), Matches, Start, End).

fold_match(Goal, Compiled, String, Ranges, V0, V) :- match_dict(Compiled, String, Ranges, Match), call(Goal, Match, V0, V).

%! re_split(+Regex, +Text, -Parts): Parts has the text between the matches and the matches, by turns. The flag `a` gives atoms, and `n` numbers or atoms.
re_split(Regex, Text, Parts) :- re_split(Regex, Text, Parts, []).

%! re_split(+Regex, +Text, -Parts, +Options): The same, with the options of re_match/3.
re_split(Regex, Text, Parts, Options) :-
    compiled(Regex, [n], Options, Compiled, Given),
    ( Given == [] -> arg(3, Compiled, Type) ; Type = name ),
    matches(Compiled, Text, Options, true, String, Matches),
    phrase(pieces(Matches, 0, Type, String, whole(Type, String)), Pieces),
    Parts = Pieces.

whole(Type, String, [Range|_]) --> { capture(Type, String, Range, Piece) }, [Piece].

pieces([], At, Type, String, _) --> { string_length(String, End) }, between(At, End, Type, String).
pieces([Ranges|Matches], At, Type, String, OnMatch) -->
    { Ranges = [Before-Length|_], Next is Before + Length },
    between(At, Before, Type, String),
    call(OnMatch, Ranges),
    pieces(Matches, Next, Type, String, OnMatch).

between(From, To, Type, String) --> { Length is To - From }, whole(Type, String, [From-Length]).

%! re_replace(+Regex, +With, +Text, -New): Replaces the first match, or all with the flag `g`. In With, `$1`, `$name` and `${name}` are groups, and `$$` is a dollar. The flag `a` gives an atom.
re_replace(Regex, With, Text, New) :- re_replace(Regex, With, Text, New, []).

%! re_replace(+Regex, +With, +Text, -New, +Options): The same, with the options of re_match/3.
re_replace(Regex, With, Text, New, Options) :-
    compiled(Regex, [g], Options, Compiled, Given),
    Compiled = '$regex'(_, _, Type, Groups),
    ( Given == [] -> All = false ; All = true ),
    atom_codes(With, Codes),
    phrase(template(Template), Codes),
    matches(Compiled, Text, Options, All, String, Matches),
    phrase(pieces(Matches, 0, string, String, filled(Template, Groups, String)), Pieces),
    atomics_to_string(Pieces, Result),
    ( Type == atom -> atom_string(New, Result) ; New = Result ).

template([Part|Parts]) --> template_part(Part), !, template(Parts).
template([]) --> [].

template_part(Char) --> [Mark], { memberchk(Mark, `$\\`) }, ( [Mark] -> { char_code(Char, Mark) } ; group(Key), { Char = group(Key) } ).
template_part(Char) --> [Code], { char_code(Char, Code) }.

group(Key) --> ( "{" -> key(Key), "}" ; key(Key) ).

key(Key) --> ( run(digit, [Code|Codes]) -> [] ; run(csym, [Code|Codes]) ), { name(Key, [Code|Codes]) }.

run(Type, Codes) --> ( [Code], { code_type(Code, Type) } -> { Codes = [Code|Rest] }, run(Type, Rest) ; { Codes = [] } ).

filled(Template, Groups, String, Ranges) --> foldl(filled_part(Groups, String, Ranges), Template).

filled_part(Groups, String, Ranges, Part) -->
    (   { Part = group(Key) }
    ->  { group_range(Key, Groups, Ranges, Range) }, whole(string, String, [Range])
    ;   [Part]
    ).

% A group that has taken no part is empty.
group_range(Key, Groups, Ranges, Range) :-
    (   nth0(Number, Groups, Group), ( Key == Number ; typed_key(Group, string, Key, _) )
    ->  ( nth0(Number, Ranges, Own) -> Range = Own ; Range = 0-0 )
    ;   match_dict('$regex'(_, _, range, Groups), "", Ranges, Match), existence_error(key, Key, Match)
    ).
