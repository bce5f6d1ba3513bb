% Whole directories are listed, copied and deleted, and a file is taken back.

saved(File, Text) :- open(File, write, S), write(S, Text), close(S).

listed(Directory, Options) :- findall(Path, directory_member(Directory, Path, Options), Paths), writeq(Paths), nl.

main :-
    ensure_directory('a/b/c'),
    saved('a/one.pl', 'one(1).\n:- dynamic kept/1.\n'), saved('a/b/two.txt', two), saved('a/.hidden', ''),
    listed(a, []),
    listed(a, [recursive(true), hidden(false), file_type(regular)]),
    listed(a, [recursive(true), extensions([txt])]),
    listed(a, [recursive(true), exclude_directory(b), matches('[bo]*')]),
    copy_directory(a, 'a/b/copy'), listed('a/b/copy', [recursive(true)]),
    read_file_to_string('a/b/copy/b/two.txt', Text, []), writeln(Text),
    consult('a/one.pl'), source_file(one(_), File), file_base_name(File, Name), writeln(Name),
    unload_file('a/one.pl'), ( catch(call(one, _), error(existence_error(_, _), _), fail) -> writeln(kept) ; writeln(gone) ),
    ensure_loaded('a/one.pl'), call(one, N), writeln(N),
    delete_directory_contents('a/b'), listed(a, [recursive(true)]),
    delete_directory_and_contents(a), listed('.', []),
    catch(delete_directory_and_contents(a), error(Error, _), writeq(Error)), nl.

% needs files
