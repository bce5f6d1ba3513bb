% Input and output in the style of DEC-10 Prolog: by file name and character code.
:- module(edinburgh, [see/1, seeing/1, seen/0, tell/1, append/1, telling/1, told/0, get0/1, get0/2, get/1, get/2,
                      skip/1, skip/2, put/1, put/2, display/1, display/2, flush/0, ttyflush/0]).
:- dynamic opened/3, interrupted/2.

%! see(+Source): Reads from a file, a stream or `user` from now on. A file that is being seen goes on where it was.
see(Source) :- switch(input, read, Source).

%! seeing(?Source): Source is the current input, or `user`.
seeing(Source) :- current_name(input, Source).

%! seen: Closes the current input, and goes back to the one before it.
seen :- finish(input).

%! tell(+Sink): Writes to a file, a stream or `user` from now on. A file that is being told goes on where it was.
tell(Sink) :- switch(output, write, Sink).

%! append(+File): As tell/1, but keeps what the file holds.
append(File) :- switch(output, append, File).

%! telling(?Sink): Sink is the current output, or `user`.
telling(Sink) :- current_name(output, Sink).

%! told: Closes the current output, and goes back to the one before it.
told :- finish(output).

current(input, Stream) :- current_input(Stream).
current(output, Stream) :- current_output(Stream).

make_current(input, Stream) :- set_input(Stream).
make_current(output, Stream) :- set_output(Stream).

user(input, user_input).
user(output, user_output).

current_name(Direction, Name) :-
    current(Direction, Stream),
    user(Direction, Alias),
    ( stream_property(Stream, alias(Alias)) -> Name = user ; Name = Stream ).

switch(Direction, Mode, Name) :-
    current(Direction, Old),
    stream_for(Direction, Mode, Name, Stream),
    make_current(Direction, Stream),
    current(Direction, New),
    ( New == Old -> true ; retractall(interrupted(New, _)), assertz(interrupted(New, Old)) ).

stream_for(Direction, Mode, Name, Stream) :-
    (   Name == user
    ->  user(Direction, Stream)
    ;   is_stream(Name)
    ->  Stream = Name
    ;   nonvar(Name), opened(Name, Direction, Stream), is_stream(Stream)
    ->  true
    ;   open(Name, Mode, Stream),
        retractall(opened(Name, Direction, _)),
        assertz(opened(Name, Direction, Stream))
    ).

finish(Direction) :-
    current(Direction, Stream),
    retractall(opened(_, _, Stream)),
    close(Stream),
    ( retract(interrupted(Stream, Old)), is_stream(Old) -> make_current(Direction, Old) ; true ).

%! get0(-Code): Reads a character code, or -1 at the end.
get0(Code) :- get_code(Code).

%! get0(+Stream, -Code): Reads a character code, or -1 at the end.
get0(Stream, Code) :- get_code(Stream, Code).

%! get(-Code): Reads the next character code that is not blank, or -1 at the end.
get(Code) :- current_input(Stream), get(Stream, Code).

%! get(+Stream, -Code): Reads the next character code that is not blank, or -1 at the end.
get(Stream, Code) :- get_code(Stream, Next), ( between(0, 32, Next) -> get(Stream, Code) ; Code = Next ).

%! skip(+Char): Reads up to and including a character, which may be given as a code.
skip(Char) :- current_input(Stream), skip(Stream, Char).

%! skip(+Stream, +Char): Reads up to and including a character, which may be given as a code.
skip(Stream, Char) :-
    code(Char, Code),
    repeat,
    get_code(Stream, Next),
    ( Next == Code ; Next == -1 ),
    !.

%! put(+Char): Writes a character, which may be given as a code.
put(Char) :- code(Char, Code), put_code(Code).

%! put(+Stream, +Char): Writes a character, which may be given as a code.
put(Stream, Char) :- code(Char, Code), put_code(Stream, Code).

code(Char, Code) :- ( atom(Char) -> char_code(Char, Code) ; Code is Char ).

%! display(@Term): Writes a term with no operators.
display(Term) :- current_output(Stream), display(Stream, Term).

%! display(+Stream, @Term): Writes a term with no operators.
display(Stream, Term) :- write_term(Stream, Term, [quoted(true), ignore_ops(true)]).

%! flush: Passes on what has been written to the current output.
flush :- flush_output.

%! ttyflush: Passes on what has been written to user_output.
ttyflush :- flush_output(user_output).
