% Reading from and writing to lists of codes, which older programs call chars.
:- module(charsio, [format_to_chars/3, write_to_chars/2, atom_to_chars/2, number_to_chars/2, read_from_chars/2,
                    read_term_from_chars/3, open_chars_stream/2, with_output_to_chars/2]).
:- meta_predicate with_output_to_chars(0, ?).

%! format_to_chars(+Format, +Arguments, -Codes): Codes is what format/2 would write.
format_to_chars(Format, Arguments, Codes) :- format(codes(Codes), Format, Arguments).

%! write_to_chars(@Term, -Codes): Codes is what write/1 would write.
write_to_chars(Term, Codes) :- format(codes(Codes), "~w", [Term]).

%! atom_to_chars(+Atom, -Codes): Codes spells Atom.
atom_to_chars(Atom, Codes) :- atom_codes(Atom, Codes).

%! number_to_chars(+Number, -Codes): Codes spells Number.
number_to_chars(Number, Codes) :- number_codes(Number, Codes).

%! read_from_chars(+Codes, -Term): Codes reads as Term.
read_from_chars(Codes, Term) :- read_term_from_atom(Codes, Term, []).

%! read_term_from_chars(+Codes, -Term, +Options): Codes reads as Term, with the options of read_term/2.
read_term_from_chars(Codes, Term, Options) :- read_term_from_atom(Codes, Term, Options).

%! open_chars_stream(+Codes, -Stream): Opens a stream that reads Codes.
open_chars_stream(Codes, Stream) :- open_string(Codes, Stream).

%! with_output_to_chars(:Goal, -Codes): Runs Goal once, and Codes is what it writes.
with_output_to_chars(Goal, Codes) :- with_output_to(codes(Codes), Goal).
