% JSON. An object is a dict, or in the older form json([Key = Value, ...]).
:- module(json, [json_read_dict/2, json_read_dict/3, json_write_dict/2, json_write_dict/3, atom_json_dict/3,
                 json_read/2, json_read/3, json_write/2, json_write/3, atom_json_term/3, is_json_term/1, is_json_term/2]).

%! json_read_dict(+Stream, -Value): Reads the next value, with dicts, strings, and the atoms `null`, `true` and `false`.
json_read_dict(Stream, Value) :- read_value(dict, Stream, Value, []).

%! json_read_dict(+Stream, -Value, +Options): The same, with `value_string_as(atom)`, `tag(Key)`, `default_tag(Tag)`, `null(Term)`, `true(Term)`, `false(Term)` and `end_of_file(Term)`.
json_read_dict(Stream, Value, Options) :- read_value(dict, Stream, Value, Options).

%! json_read(+Stream, -Value): Reads the next value, with `json(Members)`, atoms, `@(null)`, `@(true)` and `@(false)`.
json_read(Stream, Value) :- read_value(term, Stream, Value, []).

%! json_read(+Stream, -Value, +Options): The same, with the options of json_read_dict/3.
json_read(Stream, Value, Options) :- read_value(term, Stream, Value, Options).

read_value(Form, Stream, Value, Options) :-
    constants(Form, Options, [Null, True, False]),
    usual_strings(Form, Usual),
    option(string(Older), Options, Usual),
    '$option'(value_string_as(Strings), oneof([string, atom, codes]), Options, Older),
    option(tag(TagKey), Options, []),
    option(default_tag(Tag), Options, _),
    option(end_of_file(End), Options, error),
    (   '$json_value'(Stream, json(Form, Strings, Null, True, False, TagKey, Tag), Read) -> Value = Read
    ;   End == error -> fault(Stream, unexpected_end_of_file)
    ;   Value = End
    ).

usual_strings(dict, string).
usual_strings(term, atom).

constants(Form, Options, [Null, True, False]) :-
    usual_constants(Form, UsualNull, UsualTrue, UsualFalse),
    option(null(Null), Options, UsualNull),
    option(true(True), Options, UsualTrue),
    option(false(False), Options, UsualFalse).

usual_constants(dict, null, true, false).
usual_constants(term, @(null), @(true), @(false)).

fault(Stream, Problem) :- '$stream_place'(Stream, Place), throw(error(syntax_error(json(Problem)), Place)).

%! atom_json_dict(?Text, ?Value, +Options): Reads Text as json_read_dict/3 does, or else writes it `as(atom)`, `as(string)` or `as(codes)`.
atom_json_dict(Text, Value, Options) :- convert(dict, Text, Value, Options).

%! atom_json_term(?Text, ?Value, +Options): The same, in the form of json_read/3.
atom_json_term(Text, Value, Options) :- convert(term, Text, Value, Options).

convert(Form, Text, Value, Options) :-
    (   nonvar(Text)
    ->  setup_call_cleanup(open_string(Text, In), read_whole(Form, In, Read, Options), close(In)), Value = Read
    ;   '$option'(as(Type), oneof([atom, string, codes, chars]), Options, atom),
        Sink =.. [Type, Text],
        with_output_to(Sink, ( current_output(Out), write_value(Form, Out, Value, Options) ))
    ).

read_whole(Form, In, Value, Options) :-
    read_value(Form, In, Value, Options),
    skip_blanks(In),
    ( at_end_of_stream(In) -> true ; fault(In, end_of_text_expected) ).

skip_blanks(In) :- ( peek_code(In, Code), memberchk(Code, ` \t\r\n`) -> get_code(In, _), skip_blanks(In) ; true ).

%! json_write_dict(+Stream, +Value): Writes a value of the form that json_read_dict/2 gives. Other atoms are strings.
json_write_dict(Stream, Value) :- write_value(dict, Stream, Value, []).

%! json_write_dict(+Stream, +Value, +Options): The same, with `width(Columns)` or 0 for one line, `step(Spaces)`, `tab(Columns)`, `tag(Key)`, `serialize_unknown(true)` and the terms for the constants.
json_write_dict(Stream, Value, Options) :- write_value(dict, Stream, Value, Options).

%! json_write(+Stream, +Value): Writes a value of the form that json_read/2 gives.
json_write(Stream, Value) :- write_value(term, Stream, Value, []).

%! json_write(+Stream, +Value, +Options): The same, with the options of json_write_dict/3.
json_write(Stream, Value, Options) :- write_value(term, Stream, Value, Options).

%! is_json_term(@Value): json_write/2 can write Value.
is_json_term(Value) :- is_json_term(Value, []).

%! is_json_term(@Value, +Options): json_write/3 can write Value.
is_json_term(Value, Options) :- catch(tree(term, Options, Value, _), error(Error, Context), unfit(Error, Context)).

unfit(Error, Context) :- Error \= type_error(_, _), Error \== instantiation_error, throw(error(Error, Context)).

% A value is checked whole, so that an error leaves nothing half written.
write_value(Form, Out, Value, Options) :-
    '$option'(width(Width), nonneg, Options, 72),
    '$option'(step(Step), nonneg, Options, 2),
    '$option'(tab(Tab), nonneg, Options, 8),
    '$option'(indent(Indent), nonneg, Options, 0),
    \+ \+ (   tree(Form, Options, Value, Tree),
              ( line_position(Out, Indent) -> true ; gap(Tree, Out) ),
              put(Tree, Indent, page(Width, Step, Tab), Out)
          ).

% A tree is word(Atomic), text(Text), array(Trees) or object(Members), where a member is Key-Tree.
tree(Form, Options, Value, Tree) :-
    constants(Form, Options, Constants),
    option(tag(TagKey), Options, []),
    '$option'(serialize_unknown(Lenient), boolean, Options, false),
    ( acyclic_term(Value) -> node(style(Constants, TagKey, Lenient), Value, Tree) ; type_error(json_term, Value) ).

node(Style, Value, Tree) :-
    Style = style([Null, True, False], TagKey, Lenient),
    (   var(Value) -> instantiation_error(Value)
    ;   Value == Null -> Tree = word(null)
    ;   Value == True -> Tree = word(true)
    ;   Value == False -> Tree = word(false)
    ;   integer(Value) -> Tree = word(Value)
    ;   number(Value), abs(Value) < inf -> Float is float(Value), Tree = word(Float)
    ;   is_list(Value) -> Tree = array(Trees), maplist(node(Style), Value, Trees)
    ;   ( atom(Value) ; string(Value) ) -> Tree = text(Value)
    ;   members(Value, TagKey, Pairs) -> Tree = object(Members), maplist(member_node(Style), Pairs, Members)
    ;   Lenient == true -> format(string(Text), '~w', [Value]), Tree = text(Text)
    ;   type_error(json_term, Value)
    ).

members(json(Pairs), _, Pairs) :- must_be(list, Pairs).
members(Dict, TagKey, Pairs) :-
    is_dict(Dict),
    dict_pairs(Dict, Tag, Own),
    ( TagKey \== [], atom(Tag) -> Pairs = [TagKey-Tag|Own] ; Pairs = Own ).

member_node(Style, Pair, Key-Tree) :-
    must_be(nonvar, Pair),
    (   ( Pair = Key-Value ; Pair = (Key = Value) ; Pair =.. [Key, Value] )
    ->  ( atomic(Key) -> node(Style, Value, Tree) ; must_be(atomic, Key) )
    ;   type_error(pair, Pair)
    ).

% What fits in the width stands on one line, and else each of its parts has a line.
put(Tree, Indent, Page, Out) :-
    Page = page(Width, Step, _),
    Room is Width - Indent,
    (   Width > 0, parts(Tree, Open, [First|Rest], Close), \+ fits(Tree, Room, _)
    ->  Inner is Indent + Step,
        put_char(Out, Open), put_line(First, Inner, Page, Out),
        forall(member(Part, Rest), ( put_char(Out, ','), put_line(Part, Inner, Page, Out) )),
        new_line(Indent, Page, Out), put_char(Out, Close)
    ;   put_flat(Tree, Out)
    ).

parts(array(Trees), '[', Trees, ']').
parts(object(Members), '{', Members, '}').

put_line(Part, Indent, Page, Out) :-
    new_line(Indent, Page, Out),
    ( Part = Key-Tree -> put_key(Key, Out), gap(Tree, Out) ; Tree = Part ),
    put(Tree, Indent, Page, Out).

new_line(Indent, page(_, _, Tab), Out) :- '$new_line'(Out, Indent, Tab).

put_key(Key, Out) :- '$json_string'(Out, Key), put_char(Out, :).

gap(Tree, Out) :- ( parts(Tree, _, _, _) -> put_char(Out, ' ') ; true ).

put_flat(word(Word), Out) :- write(Out, Word).
put_flat(text(Text), Out) :- '$json_string'(Out, Text).
put_flat(Key-Tree, Out) :- put_key(Key, Out), gap(Tree, Out), put_flat(Tree, Out).
put_flat(object(Members), Out) :- put_char(Out, '{'), put_parts(Members, ',', Out), put_char(Out, '}').
put_flat(array(Trees), Out) :-
    ( Trees == [] -> write(Out, []) ; put_char(Out, '['), put_parts(Trees, ', ', Out), write(Out, ' ]') ).

put_parts([], _, _).
put_parts([Part|Parts], Separator, Out) :-
    gap(Part, Out),
    put_flat(Part, Out),
    ( Parts == [] -> true ; write(Out, Separator), put_parts(Parts, Separator, Out) ).

% It gives up at the margin, so that no level looks at more than a line.
fits(word(Word), Room0, Room) :- takes(Word, 0, Room0, Room).
fits(text(Text), Room0, Room) :- takes(Text, 2, Room0, Room).
fits(Key-Tree, Room0, Room) :- takes(Key, 4, Room0, Room1), fits(Tree, Room1, Room).
fits(array(Trees), Room0, Room) :- all_fit(Trees, Room0, Room).
fits(object(Members), Room0, Room) :- all_fit(Members, Room0, Room).

all_fit(Parts, Room0, Room) :- ( Parts == [] -> takes('', 2, Room0, Room) ; foldl(part_fits, Parts, Room0, Room) ).

part_fits(Part, Room0, Room) :- takes('', 2, Room0, Room1), fits(Part, Room1, Room).

takes(Text, More, Room0, Room) :- atom_length(Text, Length), Room is Room0 - Length - More, Room >= 0.
