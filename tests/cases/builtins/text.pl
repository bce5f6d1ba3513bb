% Text where SWI-Prolog 9.0 is no guide: it lacks the predicate, or takes fewer kinds of text.
main :-
    forall(member(Start-End, [a-b, a-"b", [a]-[b], `a`-b, 1-2]), ( text_concat(Start, End, Whole), show(Whole) )),
    forall(text_concat(A, B, [x]), show(A+B)),
    text_concat(Rest, b, "ab"), show(Rest),
    \+ text_concat(a, b, "ba"),
    catch(text_concat(_, b, _), error(Error, _), show(Error)),
    text_length(`abc`, Length), show(Length),
    string_concat([a], `b`, Joined), sub_string([a, b], 1, 1, _, Part), string_upper([a], Upper), show([Joined, Part, Upper]),
    number_string(Number, "  12"), show(Number),
    format(atom(Tabbed), "\t~tx~10|", []), show(Tabbed).

show(Term) :- writeq(Term), nl.
