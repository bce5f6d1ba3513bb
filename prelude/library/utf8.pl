% UTF-8 as a grammar.
:- module(utf8, [utf8_codes//1]).

%! utf8_codes(?Codes)//: The bytes are those of Codes in UTF-8. It reads as many as it can first.
utf8_codes([Code|Codes]) --> code(Code), utf8_codes(Codes).
utf8_codes([]) --> [].

code(Code, Bytes, Rest) :-
    (   nonvar(Code)
    ->  string_codes(Char, [Code]), string_bytes(Char, Own, utf8), append(Own, Rest, Bytes)
    ;   Bytes = [First|_],
        ( First < 0x80 -> Own = [_] ; First < 0xe0 -> Own = [_, _] ; First < 0xf0 -> Own = [_, _, _] ; Own = [_, _, _, _] ),
        append(Own, Rest, Bytes),
        catch(string_bytes(Char, Own, utf8), error(representation_error(_), _), fail),
        string_codes(Char, [Code])
    ).
