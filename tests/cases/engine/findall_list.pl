% iso
% The standard wants findall/3 to check its result before it runs its goal.

main :- try(12), try([1|2]), try([_|_]), try([]), try(_).

try(List) :- catch(( findall(x, write('ran '), List) -> write(yes) ; write(no) ), error(Formal, _), write(Formal)), nl.
