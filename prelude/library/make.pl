% Loading what has been edited, and what is typed.
:- module(make, [make/0, '$consult_user'/1]).

%! make: Loads again each file that has changed since it was loaded.
make :-
    '$changed_files'(Files),
    forall(( member(File, Files), '$load_again'(File) ), tell_reloaded(File)).

tell_reloaded(File) :-
    (   '$is_quiet' -> true
    ;   format(user_error, '% Reloaded ~w~n', [File])
    ).

% Each text has a name of its own, so that it does not replace the one before.
'$consult_user'(Module) :-
    (   at_terminal
    ->  format(user_error, '% Type clauses, then Ctrl-D or `end_of_file.` to load them.~n', [])
    ;   true
    ),
    lines(Lines),
    atomic_list_concat(Lines, '\n', Text),
    '$loaded_files'(Files),
    once(( between(1, inf, Number), atom_concat('user://', Number, File), \+ memberchk(File, Files) )),
    atom_concat('user://', Name, File),
    '$load_text'(Module, Name, Text).

lines(Lines) :-
    (   line(Line)
    ->  Lines = [Line|Rest],
        ( is_last(Line) -> Rest = [] ; lines(Rest) )
    ;   Lines = []
    ).

% The REPL lends its line editor.
at_terminal :- stream_property(user_input, tty(true)), predicate_property(user:'$terminal_line'(_), defined).

line(Line) :- at_terminal, !, call(user:'$terminal_line', Line).
line(Line) :- prompt1('|: '), read_line_to_string(user_input, Line), Line \== end_of_file.

is_last(Line) :-
    sub_atom(Line, Start, _, _, end_of_file),
    sub_string(Line, 0, Start, _, Before),
    split_string(Before, "", " \t", [Earlier]),
    ( Earlier == "" -> true ; string_concat(_, ".", Earlier), \+ sub_atom(Earlier, _, _, _, '%') ),
    sub_string(Line, Start, _, 0, Last),
    split_string(Last, "%", " \t\r", ["end_of_file."|_]).
