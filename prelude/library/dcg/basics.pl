% Grammar rules for the common tokens of text.
:- module(dcg_basics, [
    eos//0, remainder//1, string//1, string_without//2,
    blank//0, blanks//0, blanks_to_nl//0, nonblank//1, nonblanks//1, white//0, whites//0, eol//0,
    alpha_to_lower//1, prolog_var_name//1, atom//1,
    digit//1, digits//1, integer//1, float//1, number//1, xdigit//1, xdigits//1, xinteger//1
]).

%! eos//: The input has ended.
eos([], []).

%! remainder(-Rest)//: Rest is all of the input that is left.
remainder(Rest, Rest, []).

%! string(-Codes)//: Any Codes, the fewest first.
string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%! string_without(+Ends, -Codes)//: All the Codes before the first that is in Ends, a list or a string.
string_without(Ends, Codes) -->
    { string(Ends) -> string_codes(Ends, List) ; List = Ends },
    up_to(List, Codes).

up_to(Ends, [Code|Codes]) --> [Code], { \+ memberchk(Code, Ends) }, !, up_to(Ends, Codes).
up_to(_, []) --> [].

one(Type, Code) --> [Code], { code_type(Code, Type) }.

many(Type, [Code|Codes]) --> one(Type, Code), !, many(Type, Codes).
many(_, []) --> [].

%! blank//: One character of white space, which may end a line. It generates nothing.
blank --> [Code], { nonvar(Code), code_type(Code, space) }.

%! blanks//: All the white space that follows, if any.
blanks --> ( blank -> blanks ; [] ).

%! blanks_to_nl//: White space up to and with the end of the line, or up to the end of the input.
blanks_to_nl --> ( "\n" -> [] ; blank -> blanks_to_nl ; eos ).

%! nonblank(-Code)//: One visible character.
nonblank(Code) --> one(graph, Code).

%! nonblanks(-Codes)//: All the visible characters that follow, if any.
nonblanks(Codes) --> many(graph, Codes).

%! white//: One space or tab. It generates nothing.
white --> [Code], { nonvar(Code), code_type(Code, white) }.

%! whites//: All the spaces and tabs that follow, if any.
whites --> ( white -> whites ; [] ).

%! eol//: The end of a line, or of the input.
eol --> ( "\n" -> [] ; "\r\n" -> [] ; eos ).

%! alpha_to_lower(?Lower)//: A letter, whose code in lower case is Lower.
alpha_to_lower(Lower) -->
    [Code],
    {   var(Code) -> Lower = Code
    ;   code_type(Code, upper(Small)) -> Lower = Small
    ;   code_type(Code, csymf), \+ code_type(Code, punct), Lower = Code
    }.

%! prolog_var_name(-Name)//: The name of a Prolog variable, as an atom.
prolog_var_name(Name) -->
    one(prolog_var_start, First), !,
    many(prolog_identifier_continue, Rest),
    { atom_codes(Name, [First|Rest]) }.

%! atom(+Term)//: Term, as write/1 writes it.
atom(Term) --> { must_be(nonvar, Term) }, written("~w", Term).

written(Format, Term, Codes, Rest) :- format(codes(Text), Format, [Term]), append(Text, Rest, Codes).

%! digit(?Code)//: One decimal digit.
digit(Code) --> one(digit, Code).

%! digits(?Codes)//: All the decimal digits that follow, if any.
digits(Codes) --> many(digit, Codes).

%! integer(?Integer)//: Decimal digits, with or without a sign. It generates a given Integer.
integer(Integer) -->
    (   { var(Integer) }
    ->  signed(Whole), { number_from(Whole, [], [], Integer) }
    ;   written("~d", Integer)
    ).

signed(Codes) --> sign(Codes, [First|Rest]), digit(First), !, digits(Rest).

sign(Codes, Tail) --> ( "-" -> { Codes = [0'-|Tail] } ; "+" -> { Codes = Tail } ; { Codes = Tail } ).

%! float(?Float)//: As number//1, for one with a fraction or an exponent.
float(Float) --> number(Float), { float(Float) }.

%! number(?Number)//: A decimal integer, or a float with a fraction, an exponent or both. It generates a given Number.
number(Number) -->
    (   { var(Number) }
    ->  signed(Whole), fraction(Fraction), exponent(Exponent),
        { number_from(Whole, Fraction, Exponent, Number) }
    ;   { must_be(number, Number) }, written("~w", Number)
    ).

fraction(Codes) --> ( ".", digit(First) -> digits(Rest), { Codes = [0'., First|Rest] } ; { Codes = [] } ).

exponent(Codes) --> ( ( "e" ; "E" ) -> signed(Power), { Codes = [0'e|Power] } ; { Codes = [] } ).

number_from(Whole, Fraction, Exponent, Number) :-
    ( Fraction == [], Exponent \== [] -> Middle = `.0` ; Middle = Fraction ),
    append([Whole, Middle, Exponent], Text),
    maplist(as_code, Text, Codes),
    number_codes(Number, Codes).

% The input may be a list of characters.
as_code(Character, Code) :- ( integer(Character) -> Code = Character ; char_code(Character, Code) ).

%! xdigit(?Weight)//: One hexadecimal digit, worth Weight.
xdigit(Weight) --> one(xdigit(Weight), _).

%! xdigits(?Weights)//: All the hexadecimal digits that follow, if any.
xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].

%! xinteger(?Integer)//: Hexadecimal digits, with or without a sign. It generates a given Integer.
xinteger(Integer) -->
    (   { var(Integer) }
    ->  sign(Sign, []), xdigit(First), xdigits(Rest),
        { foldl(shift_in, Rest, First, Size), ( Sign == [] -> Integer = Size ; Integer is -Size ) }
    ;   written("~16r", Integer)
    ).

shift_in(Weight, Before, After) :- After is Before * 16 + Weight.
