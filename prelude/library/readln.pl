% Reading a line as words, numbers and signs.
:- module(readln, [readln/1, readln/2, readln/5]).

%! readln(-Tokens): Tokens are those of the next line. At the end of the input, the last is `end_of_file`.
readln(Tokens) :- readln(Own, Last), ( Last == end_of_file -> append(Own, [Last], Tokens) ; Tokens = Own ).

%! readln(-Tokens, -Last): Last is the code that has ended the line, or `end_of_file`.
readln(Tokens, Last) :- readln(Tokens, Last, _, _, _).

%! readln(-Tokens, -Last, ?Stops, ?WordCodes, ?Case): Reads up to one of the codes Stops. WordCodes count as letters, and Case may be `lowercase`.
readln(Tokens, Last, Stops, WordCodes, Case) :-
    ( var(Stops) -> Stops = `\n` ; must_be(codes, Stops) ),
    ( var(WordCodes) -> WordCodes = `_0123456789` ; must_be(codes, WordCodes) ),
    read_up_to(Stops, Read, End),
    ( Case == lowercase -> string_lower(Read, Lower), string_codes(Lower, Codes) ; Codes = Read ),
    phrase(tokens(WordCodes, Found), Codes),
    Tokens-Last = Found-End.

read_up_to(Stops, Codes, Last) :-
    get_code(Code),
    (   Code =:= -1 -> Codes = [], Last = end_of_file
    ;   Codes = [Code|Rest], ( memberchk(Code, Stops) -> Rest = [], Last = Code ; read_up_to(Stops, Rest, Last) )
    ).

tokens(WordCodes, Tokens) -->
    (   [Code] -> ( { Code =< 0'\s } -> { Tokens = Rest } ; token(Code, WordCodes, Token), { Tokens = [Token|Rest] } ), tokens(WordCodes, Rest)
    ;   { Tokens = [] }
    ).

token(First, _, Number) --> { is_decimal(First) }, !, run(is_decimal, Digits, Fraction), fraction(Fraction), { number_codes(Number, [First|Digits]) }.
token(First, WordCodes, Word) -->
    ( { is_letter(WordCodes, First) } -> run(is_letter(WordCodes), Rest, []) ; { Rest = [] } ),
    { atom_codes(Word, [First|Rest]) }.

fraction(Codes) --> ( ".", [Digit], { is_decimal(Digit) } -> { Codes = [0'., Digit|Rest] }, run(is_decimal, Rest, []) ; { Codes = [] } ).

run(Test, Codes, Tail) --> ( [Code], { call(Test, Code) } -> { Codes = [Code|Rest] }, run(Test, Rest, Tail) ; { Codes = Tail } ).

is_decimal(Code) :- between(0'0, 0'9, Code).

is_letter(WordCodes, Code) :- ( memberchk(Code, WordCodes) -> true ; code_type(Code, alnum), \+ is_decimal(Code) ).
