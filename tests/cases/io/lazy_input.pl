% A grammar reads a file in blocks, and nothing shows where one ends.
% scale
:- use_module(library(dcg/basics)).

numbers(Sum0, Sum) --> integer(N), !, ( "\n" -> [] ; syntax_error(newline_expected) ), { Sum1 is Sum0 + N }, numbers(Sum1, Sum).
numbers(Sum, Sum) --> [].

% The first choice reads the whole file before it fails.
looked_ahead(Sum) --> string(_), "none", !, { Sum = none }.
looked_ahead(Sum) --> numbers(0, Sum).

late_error --> string(_), "x", remainder_is_there, syntax_error(late).

remainder_is_there(Rest, Rest) :- lazy_list_materialize(Rest).

saved(Last) :-
    open('n.txt', write, S),
    forall(between(1, 100000, N), format(S, '~d~n', [N])), write(S, Last),
    close(S).

place(Grammar) :-
    catch(phrase_from_file(Grammar, 'n.txt'), error(syntax_error(Problem), file(_, Line, Column, Count)), true),
    writeq(Problem-Line-Column-Count), nl.

main :-
    saved(''),
    set_prolog_flag(stack_limit, 6_000_000),
    phrase_from_file(numbers(0, Sum), 'n.txt'), writeln(Sum),
    set_prolog_flag(stack_limit, 1_000_000_000),
    phrase_from_file(looked_ahead(All), 'n.txt'), writeln(All),
    phrase_from_file(( "1\n", remainder(Rest) ), 'n.txt'), atom_codes(Text, Rest), atom_length(Text, Length), writeln(Length),
    saved('12x\n5\n'), place(numbers(0, _)), place(late_error),
    saved('123'), place(numbers(0, _)),
    open('n.txt', read, In, [type(binary)]), stream_to_lazy_list(In, [A, B|_]),
    ( at_end_of_stream(In) -> writeln(all_read) ; writeln(A-B) ), close(In).

% needs files
