% What help/1 teaches about state. The indented part of a lesson is a program, a query and its answer.
:- module(lessons, ['$lesson'/2]).

% '$lesson'(+Word, -Text): Text is the lesson that explains Word.
'$lesson'(Word, Text) :- lesson(Words, Lines), memberchk(Word, Words), !, atomic_list_concat(Lines, '\n', Text).

lesson([mode, inout, out, symbolic, :=], [
    'A mode declaration says how a predicate uses each argument. One that is `inout` can be assigned with `:=`.',
    '',
    '    :- mode deposit(in(integer), inout(integer)).',
    '    deposit(Amount, Balance) :- Balance := Balance + Amount.',
    '',
    '    ?- Balance := 10, deposit(5, Balance), deposit(2 * 3, Balance).',
    '    Balance = 21',
    '',
    'An `in` argument is read, an `out` argument is a result, and a `symbolic` one is as in plain Prolog. The type',
    'in brackets may be left out. Backtracking undoes an assignment. See also `help(type).` and `help(array).`'
]).
lesson([type, const], [
    'A type declaration names a type for use in modes, and a constant names a value.',
    '',
    '    :- const side = 3.',
    '    :- type digit = 0..9.',
    '    :- mode area(in(digit), out(integer)).',
    '    area(Width, Area) :- Area is Width * side.',
    '',
    '    ?- area(4, Area).',
    '    Area = 12',
    '',
    'The types are integer, float, number, atom, string, term, Low..High, list(Type), array(Type) and',
    'array(0..Last, Type), and terms of those such as `atom-integer`.'
]).
lesson([array], [
    'An array is a term array(E0, E1, ...). `A[I]` reads an element, counted from 0, and `A[I] := E` assigns one.',
    '',
    '    ?- new_array(3, 0, Old), New := Old, New[1] := New[0] + 7.',
    '    Old = array(0, 0, 0), New = array(0, 7, 0)',
    '',
    'An array is updated in place, and is copied only when an older version can still be read, as Old can here.',
    'In plain Prolog, array_get/3 and array_set/4 do the same. `apropos(array).` lists the others.'
]).
lesson([for, while, break], [
    'A loop runs its goal once for each value, and carries assignments from one pass to the next.',
    '',
    '    ?- Sum := 0, for(X, [3, 4, 50, 6], ( X > 10 -> break ; Sum := Sum + X )).',
    '    Sum = 7',
    '',
    'Put brackets around a body of several goals. A loop fails if a pass fails, and `break` ends it early.'
]).
