% Splitting prose into words. The name is that of SWI-Prolog's library, whose stemmer is not here.
:- module(porter_stem, [tokenize_atom/2]).

%! tokenize_atom(+Text, -Tokens): Tokens are the words, numbers and punctuation marks of Text.
tokenize_atom(Text, Tokens) :- string_chars(Text, Chars), tokens(Chars, Found), Tokens = Found.

tokens([], []).
tokens([Char|Chars], Tokens) :-
    (   char_type(Char, space)
    ->  Tokens = More, Rest = Chars
    ;   numeral([Char|Chars], Rest, Numeral), string_chars(String, Numeral), number_string(Number, String)
    ->  Tokens = [Number|More]
    ;   some(alnum, [Char|Chars], Rest, Letters, [])
    ->  atom_chars(Word, Letters), Tokens = [Word|More]
    ;   Tokens = [Char|More], Rest = Chars
    ),
    tokens(Rest, More).

numeral(Chars, Rest, Numeral) :-
    signed([-], Chars, AfterWhole, Numeral, Fraction),
    (   AfterWhole = ['.'|Digits], some(digit, Digits, AfterFraction, Decimals, Exponent)
    ->  Fraction = ['.'|Decimals]
    ;   AfterFraction = AfterWhole, Fraction = Exponent
    ),
    (   AfterFraction = [E|Power], memberchk(E, [e, 'E']), signed([-, +], Power, Rest, Taken, [])
    ->  Exponent = [e|Taken]
    ;   Rest = AfterFraction, Exponent = []
    ).

signed(Signs, Chars, Rest, Taken, Tail) :-
    ( Chars = [Sign|Unsigned], memberchk(Sign, Signs) -> Taken = [Sign|Digits] ; Unsigned = Chars, Taken = Digits ),
    some(digit, Unsigned, Rest, Digits, Tail).

% Takes as many characters of a type as there are, and at least one.
some(Type, [Char|Chars], Rest, [Char|Taken], Tail) :-
    char_type(Char, Type),
    ( some(Type, Chars, Rest, Taken, Tail) -> true ; Rest = Chars, Taken = Tail ).
