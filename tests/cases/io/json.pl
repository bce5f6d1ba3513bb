% The layout of JSON, the ways in which it is saved, and what is said of a mistake.
:- use_module(library(json)).

read_as(Encoding, Text) :-
    open('v.json', write, Out, [encoding(Encoding)]), write(Out, Text), close(Out),
    setup_call_cleanup(open('v.json', read, In), catch(json_read_dict(In, Value, [default_tag(t)]), error(Formal, context(_, Why)), true), close(In)),
    ( var(Formal) -> writeq(Value) ; sub_atom(Why, Start, _, _, 'v.json:'), sub_atom(Why, Start, _, 0, Short), writeq(Formal-Short) ),
    nl.

try(Goal) :- catch(Goal, error(Formal, _), writeq(Formal)), nl.

main :-
    read_as(utf8, '{"né": [1, "a"]}'),
    read_as(utf8, '\xFEFF\{\r\n\t"né": [1, "a"]\r\n}\r\n'),
    read_as(utf16le, '\xFEFF\{"né": [1, "a"]}'),
    read_as(utf8, '{"n\\u00e9": [1, "a",],\n}'),
    read_as(utf8, '"\\ud83d\\ude00"'),
    forall(member(Text, ['{"a": 1\n "b": 2}', '{"a":\n  [1, 2}', '[1,\n\'a\']', '["a\nb"]', '[,]', '[1e999]', '{"a": [']), read_as(utf8, Text)),
    try(atom_json_dict('[1] [2]', _, [])),
    try(json_write(current_output, json([a = 1, b-2, c(3), d = @(true), e = true, f = [], g = json([])]))),
    try(json_write_dict(current_output, t{a: 1r4, 7: "</script>"}, [tag(type)])),
    try(json_write_dict(current_output, _{a: [1, 2, 3], bb: _{c: [_{d: xyz, e: null}, []]}}, [width(26)])),
    Infinite is inf,
    try(json_write_dict(current_output, [1, Infinite])),
    Cycle = [Cycle],
    catch(json_write_dict(current_output, Cycle), error(type_error(Type, _), _), writeln(Type)).

% needs files
