//! Loading files, and the directives that steer it.

use crate::builtins::args;
use crate::builtins::io::open::encoding_named;
use crate::builtins::io::stream_terms::Port;
use crate::error::{Exception, Result, Source};
use crate::goals::MetaArg;
use crate::machine::Flow;
use crate::stream::{Encoding, tidy_source};
use crate::system::{Builtin, Grant, Manner, Prolog, Purpose, Stage};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Store, View, Visits};
use crate::{load, program, report};

pub const BUILTINS: &[Builtin] = &[
    control!(
        "consult(:Files)",
        |m, [files]: [Cell; 1]| load_files(m, files, "consult"),
        "Loads a file or a list of them, replacing what each gave before. `user` means the text of user_input."
    ),
    control!("ensure_loaded(:Files)", ensure_loaded, "Loads the files that are not loaded yet.").guarded(),
    control!(
        "use_module(:Files)",
        ensure_loaded,
        "Loads a library or a module once, and imports its exports."
    )
    .guarded(),
    control!(
        "include(+File)",
        |m, [file]: [Cell; 1]| load_files(m, file, "include"),
        "Reads a file as if its text stood here."
    ),
    test!(
        "unload_file(+File)",
        unload,
        "Removes the clauses and declarations that a file has given, if it is loaded."
    )
    .guarded(),
    test!(
        "$load_next(+Terms)",
        load_next,
        "Loads Terms after the directive in hand, or fails if there is none."
    ),
    test!("$expect_hooks", expect_hooks, "Shows each later term of a file to the library's expansion."),
    control!(".(:File, :Files)", consult_list, "A list, as a goal, consults its files."),
    control!("initialization(:Goal)", initialization, "Runs Goal once the file is loaded.")
        .taking(MetaArg::Goal(0)),
    test!("encoding(+Name)", encoding, "Reads the rest of the file that is being loaded in this encoding."),
    control!(
        "$load_file(:File, +Encoding, +Imports, +Again)",
        load_with,
        "Loads a file, in an encoding unless that is []."
    ),
    control!("$load_stream(:Name, +Stream, +Imports, -File)", load_stream, "Loads the rest of a stream."),
    control!(
        "$load_module(:File)",
        |m, [file]: [Cell; 1]| load_files(m, file, "$load_module"),
        "Loads a file once, and imports nothing."
    ),
    test!("$module_of(+File, -Module)", module_of, "Module is that of a library or a loaded file."),
    test!("$is_source(+File)", is_source, "File is a library, or a file that may be loaded."),
    test!("$loading(-Source, -File, -Line, -Module)", loading, "Tells where the term in hand stands."),
    test!("$full_name(+File, -Path)", full_name, "Path is absolute, unless the host allows no files."),
    test!("$loaded_files(-Files)", loaded_files, "Files have been loaded."),
    test!(
        "$is_loaded(+File)",
        |m, [file]: [Cell; 1]| Ok(m.program.loaded.files.contains_key(&args::atom(m, file)?)),
        "A file has been loaded under this name."
    ),
    test!("$changed_files(-Files)", changed_files, "Files have changed since they were loaded.")
        .needs(Grant::Files),
    test!("$has_changed(+File)", has_changed, "File has changed since it was loaded.").needs(Grant::Files),
    control!("$load_again(+File)", load_again, "Loads a file as before, or fails if it has not changed.")
        .needs(Grant::Files),
    control!("$load_text(+Module, +Name, +Text)", load_text, "Loads an atom's text as the file user://Name."),
    control!("$load", advance, "Goes on loading the innermost file."),
    test!("$load_raised(+Ball)", raised, "Reports an exception from a directive."),
    test!("$load_failed(+Goal)", failed, "Reports that a directive failed."),
    test!(
        "$load_heard(+IsTaken)",
        heard,
        "Says whether message_hook/3 has taken the report that it was shown."
    ),
    test!("$take_branch(+IsSure)", take_branch, "Loads the branch of an `if` that has just begun."),
    test!(
        "$take_expanded(+Terms, +Term, +Names, +IsChanged)",
        take_expanded,
        "Loads Terms in place of Term, which is in hand."
    ),
];

fn ensure_loaded(m: &mut Prolog, [files]: [Cell; 1]) -> Result<Flow> {
    load_files(m, files, "ensure_loaded")
}

fn consult_list(m: &mut Prolog, [file, rest]: [Cell; 2]) -> Result<Flow> {
    let files = m.store.cons(file, rest);
    load_files(m, files, "consult")
}

/// `how` is the name of the built-in that was called.
fn load_files(m: &mut Prolog, files: Cell, how: &str) -> Result<Flow> {
    let (module, files) = m.store.strip_module(m.module(), files);
    let manner = match how {
        "include" => Manner::Included,
        "$load_module" => Manner::WithoutImports,
        _ => Manner::Consulted,
    };
    if files == Cell::NIL {
        Ok(Flow::Proceed)
    } else if m.store.args_of::<2>(files, functor::DOT).is_some() {
        if !m.store.cycles(files).is_empty() {
            return Err(Exception::type_error("list", files));
        }
        Ok(Flow::Call(load_each(&mut m.store, module, files, how)))
    } else if files == atom::USER.cell() && how == "consult" {
        let is_due = m.program.loaded.purpose == Purpose::Run;
        Ok(if is_due { Flow::Call(m.store.named("$consult_user", &[module.cell()])) } else { Flow::Proceed })
    } else if matches!(m.store.view(files), View::Compound(functor, _) if functor.arity() == 1)
        && program::library_name(m, files).is_none()
    {
        let parts = [module.cell(), m.store.atom(how), files];
        Ok(Flow::Call(m.store.named("$load_by_alias", &parts)))
    } else {
        let encoding = load::named_encoding(m).filter(|_| manner == Manner::Included);
        load_file(m, module, files, manner, matches!(how, "consult" | "include"), encoding)
    }
}

fn encoding(m: &mut Prolog, [name]: [Cell; 1]) -> Result<bool> {
    load::set_encoding(m, encoding_named(m, name)?, name).map(|()| true)
}

fn manner_of(imports: Cell) -> Manner {
    if imports == atom::TRUE.cell() { Manner::Consulted } else { Manner::WithoutImports }
}

fn load_with(m: &mut Prolog, [file, encoding, imports, again]: [Cell; 4]) -> Result<Flow> {
    let (module, file) = m.store.strip_module(m.module(), file);
    let encoding = (encoding != Cell::NIL).then(|| encoding_named(m, encoding)).transpose()?;
    load_file(m, module, file, manner_of(imports), again == atom::TRUE.cell(), encoding)
}

fn load_stream(m: &mut Prolog, [name, stream, imports, file]: [Cell; 4]) -> Result<Flow> {
    let (module, name) = m.store.strip_module(m.module(), name);
    let path = program::path_of(m, name)?;
    let name = if m.program.grants.allow(Grant::Files) {
        load::loaded_file(m, &path).unwrap_or_else(|| m.store.intern(&path.to_string_lossy()))
    } else {
        // A program that cannot load a file cannot replace one either.
        m.store.intern(&format!("user://{}", path.display()))
    };
    let rest = Port::named(m, stream)?.with(m, |stream, store| stream.read_rest(store))?;
    if !m.store.unify(file, name.cell()) {
        return Ok(Flow::Call(atom::FAIL.cell()));
    }
    load::begin_stream(m, module, name, rest, manner_of(imports)).map(Flow::Call)
}

/// The goal that loads each file of a list, which may be nested.
fn load_each(store: &mut Store, module: Atom, files: Cell, how: &str) -> Cell {
    let (mut work, mut visits, mut goal) = (vec![(module, files)], Visits::default(), atom::TRUE.cell());
    while let Some((module, files)) = work.pop() {
        let (module, files) = store.strip_module(module, files);
        match store.args_of::<2>(files, functor::DOT) {
            Some(parts) if !visits.seen(files) => work.extend(parts.map(|part| (module, part))),
            None if files != Cell::NIL => {
                let one = store.named(how, &[files]);
                let one = store.qualified(module, one);
                goal = store.compound(functor::COMMA, &[one, goal]);
            }
            _ => {}
        }
    }
    goal
}

fn load_file(
    m: &mut Prolog,
    module: Atom,
    spec: Cell,
    manner: Manner,
    again: bool,
    encoding: Option<Encoding>,
) -> Result<Flow> {
    program::check_not_library(m, module)?;
    let module = program::module_to_change(m, module)?;
    if let Some(name) = program::library_name(m, spec) {
        if manner != Manner::WithoutImports {
            program::use_library(m, module, name)?;
        }
        return Ok(Flow::Proceed);
    }
    let Some(file) = (!again).then(|| loaded_as(m, spec)).flatten() else {
        if !m.program.grants.allow(Grant::Files) {
            return Err(
                Exception::permission("open", "source_sink", spec).because("the host has not allowed it")
            );
        }
        return load::begin_file_in(m, module, &program::path_of(m, spec)?, manner, encoding).map(Flow::Call);
    };
    if let Some(source) = program::module_of_file(m, file).filter(|_| manner == Manner::Consulted) {
        program::import_all(m, module, source)?;
    }
    Ok(Flow::Proceed)
}

/// The text that a name means, if that need not be loaded. One that the host has loaded need not be a file.
fn loaded_as(m: &mut Prolog, spec: Cell) -> Option<Atom> {
    let path = program::path_of(m, spec).ok()?;
    if m.program.grants.allow(Grant::Files) && load::find_file(m, &path).is_some() {
        load::loaded_file(m, &path).filter(|&file| load::is_loaded(m, file))
    } else {
        load::loaded_text(m, &path)
    }
}

fn module_of(m: &mut Prolog, [spec, module]: [Cell; 2]) -> Result<bool> {
    let found = match program::library_name(m, spec) {
        Some(name) => Some(program::load_library(m, name)?),
        None => loaded_as(m, spec).and_then(|file| program::module_of_file(m, file)),
    };
    Ok(found.is_some_and(|found| m.store.unify(module, found.cell())))
}

fn is_source(m: &mut Prolog, [spec]: [Cell; 1]) -> Result<bool> {
    let is_file = || program::path_of(m, spec).is_ok_and(|path| load::find_file(m, &path).is_some());
    let is_there =
        program::library_name(m, spec).is_some() || m.program.grants.allow(Grant::Files) && is_file();
    Ok(is_there || loaded_as(m, spec).is_some())
}

fn loading(m: &mut Prolog, wanted: [Cell; 4]) -> Result<bool> {
    let stack = &m.system.loading.stack;
    let source = stack.iter().rev().find(|load| load.manner != Manner::Included);
    let Some((source, load)) = source.zip(stack.last()) else { return Ok(false) };
    let found = [source.file.cell(), load.file.cell(), Cell::int(load.line.into()), load.module.cell()];
    Ok(wanted.into_iter().zip(found).all(|(wanted, found)| m.store.unify(wanted, found)))
}

fn full_name(m: &mut Prolog, [file, path]: [Cell; 2]) -> Result<bool> {
    let found = load::full_name(m, args::atom(m, file)?);
    Ok(m.store.unify(path, found))
}

fn loaded_files(m: &mut Prolog, [list]: [Cell; 1]) -> Result<bool> {
    let files: Vec<Cell> = m.program.loaded.files.keys().map(|file| file.cell()).collect();
    let files = m.store.list(&files);
    Ok(m.store.unify(list, files))
}

fn changed_files(m: &mut Prolog, [list]: [Cell; 1]) -> Result<bool> {
    let files: Vec<Cell> =
        load::changed_files(m).iter().map(|path| m.store.atom(&path.to_string_lossy())).collect();
    let files = m.store.list(&files);
    Ok(m.store.unify(list, files))
}

fn has_changed(m: &mut Prolog, [file]: [Cell; 1]) -> Result<bool> {
    Ok(load::is_changed(m, &program::path_of(m, file)?))
}

fn load_again(m: &mut Prolog, [file]: [Cell; 1]) -> Result<Flow> {
    let path = program::path_of(m, file)?;
    Ok(Flow::Call(load::begin_again(m, &path)?.unwrap_or(atom::FAIL.cell())))
}

/// The name is only ever that of a typed text, so that this cannot erase the clauses of a file.
fn load_text(m: &mut Prolog, [module, number, text]: [Cell; 3]) -> Result<Flow> {
    let (module, number, text) = (args::atom(m, module)?, args::atom(m, number)?, args::atom(m, text)?);
    let source =
        Source::new(format!("user://{}", m.store.text(number)), tidy_source(m.store.text(text).into()));
    load::begin_text(m, module, source, Manner::Consulted).map(Flow::Call)
}

fn initialization(m: &mut Prolog, [goal]: [Cell; 1]) -> Result<Flow> {
    let goal = m.store.qualified(m.module(), goal);
    let Some(load) = m.system.loading.stack.last_mut().filter(|load| load.stage != Stage::Checked) else {
        return Ok(Flow::Call(m.store.compound(functor::ONCE, &[goal])));
    };
    load.initializations.push((m.store.save(goal)?, load.span.clone()));
    Ok(Flow::Proceed)
}

fn advance(m: &mut Prolog, []: [Cell; 0]) -> Result<Flow> {
    Ok(Flow::Call(load::advance(m)?.unwrap_or(atom::TRUE.cell())))
}

fn raised(m: &mut Prolog, [ball]: [Cell; 1]) -> Result<bool> {
    report::report_raised(m, ball);
    Ok(true)
}

fn failed(m: &mut Prolog, [goal]: [Cell; 1]) -> Result<bool> {
    report::report_failed(m, m.store.strip_module(atom::USER, goal).1);
    Ok(true)
}

fn heard(m: &mut Prolog, [is_taken]: [Cell; 1]) -> Result<bool> {
    report::heard(m, is_taken == atom::TRUE.cell());
    Ok(true)
}

fn take_branch(m: &mut Prolog, [is_sure]: [Cell; 1]) -> Result<bool> {
    load::take_branch(m, is_sure == atom::TRUE.cell());
    Ok(true)
}

fn take_expanded(m: &mut Prolog, [terms, term, names, is_changed]: [Cell; 4]) -> Result<bool> {
    load::take_expanded(m, &args::list(m, terms)?, term, names, is_changed == atom::TRUE.cell())
        .map(|()| true)
}

fn load_next(m: &mut Prolog, [terms]: [Cell; 1]) -> Result<bool> {
    load::take_next(m, &args::list(m, terms)?)
}

fn expect_hooks(m: &mut Prolog, []: [Cell; 0]) -> Result<bool> {
    m.program.loaded.has_hooks = true;
    Ok(true)
}

fn unload(m: &mut Prolog, [spec]: [Cell; 1]) -> Result<bool> {
    if program::library_name(m, spec).is_some() {
        return Err(Exception::permission("unload", "source_sink", spec).because("it is built in"));
    }
    program::path_of(m, spec)?;
    loaded_as(m, spec).map_or(Ok(()), |file| load::unload(m, file)).map(|()| true)
}
