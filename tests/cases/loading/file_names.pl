% Every question about a loaded file gives the same absolute name, wherever the program has gone since.
main :-
    make_directory(sub), open('part.pl', write, Out), write(Out, ':- module(part, [p/1]). p(1).'), close(Out),
    use_module('sub/../part'), absolute_file_name('part.pl', Path),
    working_directory(_, sub),
    predicate_property(part:p(_), file(A)), module_property(part, file(B)),
    clause(part:p(_), true, Reference), clause_property(Reference, file(C)),
    ( source_file(Path), [A, B, C] == [Path, Path, Path] -> writeln(same) ; print([Path, A, B, C]), nl ).

% needs files
