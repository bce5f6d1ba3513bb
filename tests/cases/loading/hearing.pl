% message_hook/3 sees what the loader reports, and the hooks see the start of a file.
:- multifile user:message_hook/3.
:- dynamic term_expansion/2.

user:message_hook(Message, Kind, Lines) :-
    ( Message = error(Formal, _) -> functor(Formal, Name, _) ; functor(Message, Name, _) ),
    is_list(Lines),
    writeln(Kind-Name).

load(Name, Text) :- open_string(Text, In), load_files(Name, [stream(In)]), close(In).

main :-
    load(faulty, "once(_).\n:- fail.\nbad(one two).\n:- throw(ball).\nlone(X).\n:- initialization(nothing)."),
    assertz(term_expansion(begin_of_file, started)),
    load(empty, ""),
    call(started),
    prolog_load_context(module, Module), writeln(Module).
