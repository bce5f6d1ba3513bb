% The entry point of a script.
:- module(main, [main/0]).

%! main: Calls the program's main/1 with the arguments of the command line.
main :-
    current_prolog_flag(argv, Arguments),
    (   current_predicate(user:main/1) -> user:main(Arguments)
    ;   current_predicate(Module:main/1) -> Module:main(Arguments)
    ;   existence_error(procedure, main/0)
    ).
