% Messages for people, on user_error.
:- module(messages, [print_message/2, print_message_lines/3, message_to_string/2, ansi_format/3, ansi_format/4,
                     style_check/1, '$tell_hook'/3]).

%! print_message(+Kind, +Message): Shows an exception, `format(Format, Arguments)` or a term of `prolog:message//1` on user_error, unless message_hook/3 takes it.
print_message(Kind, Message) :-
    must_be(nonvar, Kind),
    lines(Message, Lines),
    (   current_predicate(user:message_hook/3), \+ \+ user:message_hook(Message, Kind, Lines) -> true
    ;   is_hidden(Kind) -> true
    ;   flush_output(user_output), print_message_lines(user_error, kind(Kind), Lines)
    ).

% The loader asks here before it reports. A hook that raises an error has not taken the report.
'$tell_hook'(Message, Kind, Text) :-
    ( \+ \+ catch(user:message_hook(Message, Kind, ['~w'-[Text]]), error(_, _), fail) -> IsTaken = true ; IsTaken = false ),
    '$load_heard'(IsTaken).

is_hidden(silent).
is_hidden(informational) :- '$is_quiet'.

lines(Message, Lines) :-
    (   var(Message) -> Lines = ['unknown message: ~p'-[Message]]
    ;   current_predicate(prolog:message/3), prolog:message(Message, Own, []) -> Lines = Own
    ;   Message = format(Format, Arguments) -> Lines = [Format-Arguments]
    ;   Message = error(Formal, _), nonvar(Formal), current_predicate(prolog:error_message/3),
        prolog:error_message(Formal, Own, [])
    ->  Lines = Own
    ;   Message = error(_, _) -> '$describe'(Message, Text), Lines = ['~w'-[Text]|Hints], hints(Message, Hints)
    ;   Lines = ['unknown message: ~p'-[Message]]
    ).

hints(Ball, Lines) :-
    findall(Part, ( '$advice'(Ball, Text), split_string(Text, "\n", "", Hints), member(Hint, Hints), member(Part, [nl, 'help: ~w'-[Hint]]) ),
            Lines).

%! message_to_string(+Message, -String): String is what print_message/2 shows, without a prefix.
message_to_string(Message, String) :- lines(Message, Lines), with_output_to(string(String), parts(Lines, '')).

%! print_message_lines(+Stream, +Prefix, +Lines): Writes a list of `Format-Arguments` and `nl`, each line after Prefix, which is a format or `kind(Kind)`.
print_message_lines(Stream, Prefix, Lines) :-
    must_be(list, Lines),
    ( nonvar(Prefix), Prefix = kind(Kind) -> prefix(Kind, Format) ; Format = Prefix ),
    with_output_to(string(Text),
                   (   ( Lines = [First|_], First == at_same_line -> true ; part(Format, '') ),
                       ( append(Own, [End], Lines), End == nl -> true ; Own = Lines ),
                       parts(Own, Format),
                       ( last(Lines, Last), Last == flush -> true ; nl )
                   )),
    format(Stream, '~N~w', [Text]),
    flush_output(Stream).

prefix(error, 'error: ') :- !.
prefix(warning, 'warning: ') :- !.
prefix(help, '') :- !.
prefix(_, '% ').

parts(Parts, Prefix) :- forall(member(Part, Parts), part(Part, Prefix)).

part(Part, _) :- var(Part), !, instantiation_error(Part).
part(nl, Prefix) :- !, nl, part(Prefix, '').
part(flush, _) :- !.
part(at_same_line, _) :- !.
part(full_stop, _) :- !, write('.').
part(url(Place), _) :- !, write(Place).
part(ansi(_, Format, Arguments), _) :- !, format(Format, Arguments).
part(Format-Arguments, _) :- !, format(Format, Arguments).
part(Format, _) :- format(Format, []).

%! ansi_format(+Attributes, +Format, :Arguments): The same as format/2: the text stays plain.
:- meta_predicate ansi_format(+, +, :), ansi_format(+, +, +, :).
ansi_format(_, Format, Module:Arguments) :- Module:format(Format, Arguments).

%! ansi_format(+Stream, +Attributes, +Format, :Arguments): The same as format/3: the text stays plain.
ansi_format(Stream, _, Format, Module:Arguments) :- Module:format(Stream, Format, Arguments).

:- dynamic style/2.

%! style_check(+Change): Turns a style such as `singleton` or `discontiguous` on with `+Style` or off with `-Style`; `?(Style)` asks.
style_check(Change) :- var(Change), !, instantiation_error(Change).
style_check([]) :- !.
style_check([Change|Changes]) :- !, style_check(Change), style_check(Changes).
style_check(+Style) :- !, set_style(Style, on).
style_check(-Style) :- !, set_style(Style, off).
style_check(?(Style)) :- !,
    default_style(Style, Default),
    ( '$allowed'(Style, IsAllowed, _) -> IsAllowed == false ; style(Style, State) -> State == on ; Default == on ).
style_check(Change) :- type_error(style_check, Change).

set_style(Style, State) :-
    must_be(atom, Style),
    ( default_style(Style, _) -> true ; domain_error(style_name, Style) ),
    ( State == on -> IsAllowed = false ; IsAllowed = true ),
    ( '$allowed'(Style, _, IsAllowed) -> true ; retractall(style(Style, _)), assertz(style(Style, State)) ).

default_style(singleton, on).
default_style(discontiguous, on).
default_style(no_effect, on).
default_style(var_branches, off).
default_style(charset, off).
default_style(atom, off).
