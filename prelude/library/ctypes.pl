% The classes of characters, by the names that Quintus Prolog gave them.
:- module(ctypes, [is_alnum/1, is_alpha/1, is_ascii/1, is_cntrl/1, is_csym/1, is_csymf/1, is_digit/1,
                   is_endline/1, is_graph/1, is_lower/1, is_newline/1, is_period/1, is_print/1, is_punct/1,
                   is_quote/1, is_space/1, is_upper/1, is_white/1, is_digit/3, is_paren/2, to_lower/2,
                   to_upper/2, upper_lower/2]).

%! is_alnum(?Code): The character is a letter or a digit.
is_alnum(Code) :- code_type(Code, alnum).

%! is_alpha(?Code): The character is a letter.
is_alpha(Code) :- code_type(Code, alpha).

%! is_ascii(?Code): The character is in ASCII.
is_ascii(Code) :- code_type(Code, ascii).

%! is_cntrl(?Code): The character is a control character.
is_cntrl(Code) :- code_type(Code, cntrl).

%! is_csym(?Code): The character is a letter, a digit or an underscore.
is_csym(Code) :- code_type(Code, csym).

%! is_csymf(?Code): The character is a letter or an underscore.
is_csymf(Code) :- code_type(Code, csymf).

%! is_digit(?Code): The character is a decimal digit.
is_digit(Code) :- code_type(Code, digit).

%! is_endline(?Code): The character is one that ends a line.
is_endline(Code) :- code_type(Code, end_of_line).

%! is_graph(?Code): The character is visible.
is_graph(Code) :- code_type(Code, graph).

%! is_lower(?Code): The character is a small letter.
is_lower(Code) :- code_type(Code, lower).

%! is_newline(?Code): The character is a line feed.
is_newline(Code) :- code_type(Code, newline).

%! is_period(?Code): The character is one that ends a sentence.
is_period(Code) :- code_type(Code, period).

%! is_print(?Code): The character is visible or a space.
is_print(Code) :- code_type(Code, print).

%! is_punct(?Code): The character is visible, and no letter or digit.
is_punct(Code) :- code_type(Code, punct).

%! is_quote(?Code): The character is a quote.
is_quote(Code) :- code_type(Code, quote).

%! is_space(?Code): The character is white space.
is_space(Code) :- code_type(Code, space).

%! is_upper(?Code): The character is a capital letter.
is_upper(Code) :- code_type(Code, upper).

%! is_white(?Code): The character is a space or a tab.
is_white(Code) :- code_type(Code, white).

%! is_digit(?Code, +Base, ?Weight): The character is the digit for Weight in a base up to 36.
is_digit(Code, Base, Weight) :-
    Digits = "0123456789abcdefghijklmnopqrstuvwxyz",
    (   nonvar(Code)
    ->  to_lower(Code, Lower), once(string_code(Index, Digits, Lower)), Weight is Index - 1
    ;   Top is Base - 1, between(0, Top, Weight), Index is Weight + 1, string_code(Index, Digits, Code)
    ),
    Weight < Base.

%! is_paren(?Open, ?Close): The characters are a pair of brackets.
is_paren(Open, Close) :- code_type(Open, paren(Close)).

%! to_lower(+Code, -Lower): Lower is the character in lower case.
to_lower(Code, Lower) :- code_type(Lower, to_lower(Code)).

%! to_upper(+Code, -Upper): Upper is the character in upper case.
to_upper(Code, Upper) :- code_type(Upper, to_upper(Code)).

%! upper_lower(?Upper, ?Lower): The characters are the two cases of a letter.
upper_lower(Upper, Lower) :- code_type(Upper, upper(Lower)).
