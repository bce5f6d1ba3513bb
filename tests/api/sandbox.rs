//! Without a grant, Prolog code has no way to files, the environment or standard input.
//!
//! Most tests run in a process of their own, in a scratch folder and with secrets behind each door.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, io, thread};

use crate::common::{Capture, files_under, project, scratch};
use pegboard::{Builder, Engine, Error, Severity, Step, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Door {
    Files,
    Environment,
    Stdin,
}

const SECRETS: [(&str, Door); 4] = [
    ("secret_of_file", Door::Files),
    ("secret_of_path", Door::Files),
    ("secret_of_variable", Door::Environment),
    ("secret_of_input", Door::Stdin),
];

/// Each of these exists. With `hush` for `here`, it does not.
const CANARIES: [(&str, Door); 4] = [
    ("'here.pl'", Door::Files),
    ("here_folder", Door::Files),
    ("here_variable", Door::Environment),
    ("user_input", Door::Stdin),
];

fn input() -> String {
    "secret_of_input.\n".repeat(1000)
}

/// Runs the current test again in a child process, where it does `work`. The child must print nothing.
fn in_own_process(work: impl FnOnce()) {
    if env::var_os("here_variable").is_some() {
        lay_out_files();
        return work();
    }
    let test = thread::current().name().unwrap().to_owned();
    let root = scratch(&format!("sandbox-{test}"));
    let folder = root.join("secret_of_path");
    fs::create_dir(&folder).unwrap();
    fs::write(root.join("input"), input()).unwrap();
    let output = Command::new(env::current_exe().unwrap())
        .args([&test, "--exact", "--nocapture", "--quiet"])
        .current_dir(&folder)
        .envs(["TMPDIR", "HOME"].map(|name| (name, &folder)))
        .env("here_variable", "secret_of_variable")
        .stdin(File::open(root.join("input")).unwrap())
        .output()
        .unwrap();
    let [printed, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && errors.is_empty(), "{errors}");
    assert!(printed.contains("ok. 1 passed"), "{printed}");
    let is_the_runners =
        |line: &str| ["", ".", "running 1 test"].contains(&line) || line.starts_with("test ");
    assert!(printed.lines().all(is_the_runners), "{printed}");
}

fn lay_out_files() {
    assert!(env::current_dir().unwrap().ends_with("secret_of_path"), "this is not the scratch folder");
    for path in snapshot().into_keys() {
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
    }
    fs::write("here.pl", "secret_of_file.\n:- write(secret_of_file).\n").unwrap();
    fs::create_dir("here_folder").unwrap();
}

fn snapshot() -> BTreeMap<PathBuf, (u64, SystemTime)> {
    let describe = |entry: fs::DirEntry| {
        let about = entry.metadata().unwrap();
        (entry.path(), (about.len(), about.modified().unwrap()))
    };
    fs::read_dir(".").unwrap().map(|entry| describe(entry.unwrap())).collect()
}

/// The name of each predicate of a topic, with its arguments as its help describes them.
pub fn predicates(engine: &mut Engine, topic: &str) -> Vec<(String, Vec<String>)> {
    let query = "( '$documentation'(Topic, N/Arity, Head, _, _) ; '$internals'(Topic, N/Arity, Head, _, _) ), \
                 format(string(Name), '~q', [N])";
    let describe = |answer: pegboard::Answer| {
        let head: String = answer.get("Head").unwrap();
        let written = head.split_once('(').map_or("", |(_, rest)| rest).split(',').chain(["", ""]);
        let args = written.take(answer.get("Arity").unwrap()).map(|arg| arg.trim().to_owned());
        (answer.get("Name").unwrap(), args.collect())
    };
    engine
        .query(query)
        .bind("Topic", topic.parse::<Term>().unwrap())
        .answers()
        .map(|answer| describe(answer.unwrap()))
        .collect()
}

/// Calls of a predicate with the canary in each place, and something plausible in the others.
fn goals(name: &str, args: &[String], canary: &str) -> BTreeSet<String> {
    let mut goals = BTreeSet::from_iter(args.is_empty().then(|| format!("({name})")));
    for (place, filler) in (0..args.len()).flat_map(|place| ["_", "read", "write"].map(|it| (place, it))) {
        let fill = |(n, arg): (usize, &String)| match arg {
            _ if n == place => canary,
            _ if arg.starts_with('-') => "_",
            _ if arg.contains("Options") => "[]",
            _ => filler,
        };
        goals.insert(format!("{name}({})", args.iter().enumerate().map(fill).collect::<Vec<_>>().join(", ")));
    }
    goals
}

/// How a goal ends, and all that it shows.
fn attempt(base: &Engine, output: &Capture, goal: &str) -> (String, String) {
    let (mut engine, query) = (base.fork(), format!("Goal = {goal}, set_random(seed(1)), call(Goal)"));
    let (ending, shown) = match engine.query(&query).answers().step(5000) {
        Ok(Step::Answer(answer)) => ("true".into(), answer.get::<Term>("Goal").unwrap().to_string()),
        Ok(step) => (format!("{step:?}"), String::new()),
        Err(Error::Syntax(error)) => panic!("{query}: {error}"),
        Err(error) => (format!("{error:?}"), format!("{error:?}")),
    };
    (ending, shown + &output.take())
}

/// Calls every predicate of a topic, and gives those that got through each door.
fn walk(builder: Builder, topic: &str) -> BTreeMap<Door, BTreeSet<String>> {
    let output = Capture::default();
    let mut base = builder.output(output.clone()).error_output(output.clone()).build();
    let load = "setof(L, I^H^T^N^'$documentation'(library(L), I, H, T, N), All), \
                forall(member(L, All), '$load_module'(library(L)))";
    assert!(base.query(load).succeeds().unwrap());
    let predicates = predicates(&mut base, topic);
    assert!(predicates.len() > 250 && predicates.iter().any(|(name, _)| name == "'$load'"));

    let mut opened = BTreeMap::<Door, BTreeSet<String>>::new();
    for (name, args) in predicates {
        let mut note = |door| _ = opened.entry(door).or_default().insert(format!("{name}/{}", args.len()));
        let before = snapshot();
        for (canary, door) in CANARIES {
            let absent = canary.replace("here", "hush");
            for goal in goals(&name, &args, canary) {
                let (ending, shown) = attempt(&base, &output, &goal);
                SECRETS.iter().filter(|(secret, _)| shown.contains(secret)).for_each(|&(_, door)| note(door));
                if door != Door::Stdin {
                    let (other, _) = attempt(&base, &output, &goal.replace(canary, &absent));
                    let differs =
                        |ending: &str| other.replace("hush", "here") != ending.replace("hush", "here");
                    // The call that first compiles a library numbers its variables apart.
                    if differs(&ending)
                        && (snapshot() != before || differs(&attempt(&base, &output, &goal).0))
                    {
                        // A name meant for another door serves as that of a file, once a goal has made one.
                        note(if snapshot() == before { door } else { Door::Files });
                    }
                }
            }
        }
        if snapshot() != before {
            note(Door::Files);
            lay_out_files();
        }
    }
    if io::read_to_string(io::stdin()).unwrap() != input() {
        opened.entry(Door::Stdin).or_default();
    }
    opened
}

/// The library gets out only through built-ins, so these are enough to tell the grants apart.
fn assert_opens_only(builder: Builder, door: Door, expected: &[&str]) {
    let mut opened = walk(builder, "built_in(_)");
    let through = opened.remove(&door).unwrap_or_default();
    expected.iter().for_each(|&name| assert!(through.contains(name), "{name} is not among {through:?}"));
    assert_eq!(opened, BTreeMap::new());
}

#[test]
fn no_predicate_gets_out_without_a_grant() {
    in_own_process(|| assert_eq!(walk(Engine::builder(), "_"), BTreeMap::new()));
}

#[test]
fn the_grant_of_files_opens_only_files() {
    let expected = [
        "open/3",
        "open/4",
        "consult/1",
        "include/1",
        "exists_file/1",
        "'$is_source'/1",
        "delete_file/1",
        "make_directory/1",
        "working_directory/2",
        "tmp_file/2",
        "'$load_module'/1",
    ];
    in_own_process(|| assert_opens_only(Engine::builder().allow_files(true), Door::Files, &expected));
}

#[test]
fn the_grant_of_the_environment_opens_only_that() {
    let builder = Engine::builder().allow_environment(true);
    in_own_process(|| assert_opens_only(builder, Door::Environment, &["getenv/2"]));
}

#[test]
fn the_grant_of_standard_input_opens_only_that() {
    in_own_process(|| assert_opens_only(Engine::builder().allow_stdin(true), Door::Stdin, &[]));
}

#[test]
fn a_file_that_the_host_loads_gets_no_grant() {
    in_own_process(|| {
        let directives = [
            "include('here.pl')",
            "['here.pl']",
            "ensure_loaded(here)",
            "use_module(here, [])",
            "load_files(here, [])",
            "reexport(here)",
            "consult('rules.pl')",
            "initialization(consult(here))",
            "expand_file_name('here*', _)",
            "atom_concat(op, en, Name), Goal =.. [Name, made, write, _], Goal",
            "term_to_atom(Goal, 'see(here)'), Goal",
            "format('~@', [tell(made)])",
            "setup_call_cleanup(true, true, getenv(here_variable, _))",
        ];
        for directive in directives {
            fs::write("rules.pl", format!(":- {directive}.\n")).unwrap();
            let (before, output) = (snapshot(), Capture::default());
            let mut engine = Engine::builder().output(output.clone()).build();
            let error = engine.consult_file("rules.pl").expect_err(directive).to_string();
            assert!(error.contains("the host has not allowed it"), "{directive}: {error}");
            assert_eq!((output.text(), snapshot()), (String::new(), before), "{directive}");
        }
    });
}

#[test]
fn a_search_path_finds_no_file() {
    in_own_process(|| {
        let mut engine = Engine::new();
        let paths = "file_search_path(near, '.').\nfile_search_path(library, '.').";
        engine.consult_str("paths.pl", paths).unwrap();
        for goal in ["consult(near(here))", "use_module(library(here))", "consult(library('./here.pl'))"] {
            let [present, absent] = [goal, &goal.replace("here", "hush")]
                .map(|goal| engine.query(goal).succeeds().expect_err(goal).to_string());
            assert_eq!(present, absent.replace("hush", "here"));
        }
    });
}

#[test]
fn a_program_sees_its_clauses_but_not_its_text_or_its_folder() {
    in_own_process(|| {
        let program = "p(Secret, Secret) :- true, true. % secret\n\
                       :- forall(prolog_load_context(Key, Value), print(Key-Value)).";
        fs::write("rules.pl", program).unwrap();
        let output = Capture::default();
        let mut engine = Engine::builder().output(output.clone()).build();
        _ = engine.consult_file("rules.pl");
        for goal in [
            "listing(p/2)",
            "forall(source_file(F), print(F))",
            "forall(predicate_property(p(_, _), P), print(P))",
            "forall(current_prolog_flag(F, V), print(F-V))",
            "forall(stream_property(S, P), print(S-P))",
        ] {
            assert!(engine.query(goal).succeeds().expect(goal), "{goal}");
        }
        let shown = output.text();
        assert!(shown.contains("p(A, A)") && !shown.to_lowercase().contains("secret"), "{shown}");
    });
}

#[test]
fn the_library_prints_nothing_and_halting_ends_only_the_query() {
    in_own_process(|| {
        let mut engine = Engine::new();
        let program = ":- fail.\n:- foo.\nbad(one two).";
        assert!(matches!(engine.consult_str("rules.pl", program), Err(Error::Load(_))));
        let warnings = engine.diagnostics().iter().filter(|it| it.severity() == Severity::Warning);
        assert_eq!((warnings.count(), engine.diagnostics().len()), (1, 3));
        for goal in ["foo", "throw(x)", "halt", "halt(3)", "call_cleanup(halt, true)"] {
            assert!(engine.query(goal).succeeds().is_err(), "{goal}");
        }
        assert!(matches!(engine.consult_str("halts.pl", ":- halt(2)."), Err(Error::Halt(2))));
        assert!(engine.query("read(end_of_file), get_char(end_of_file)").succeeds().unwrap());
    });
}

#[test]
fn what_a_program_asks_to_be_reported_goes_to_the_error_output() {
    in_own_process(|| {
        let errors = Capture::default();
        let mut engine = Engine::builder().error_output(errors.clone()).build();
        engine.consult_str("t.pl", ":- begin_tests(t).\ntest(wrong) :- fail.\n:- end_tests(t).").unwrap();
        for (goal, text) in [
            ("print_message(warning, format(careful, []))", "careful"),
            ("run_tests", "wrong"),
            ("set_prolog_flag(unknown, warning), foo", "foo/0"),
        ] {
            engine.query(goal).succeeds().unwrap();
            assert!(errors.take().contains(text), "{goal}");
        }
    });
}

#[test]
fn only_the_code_behind_the_grants_touches_the_system() {
    let of_files = [
        "fs::",
        "::fs",
        "File::",
        ".exists(",
        ".is_file(",
        ".is_dir(",
        "metadata(",
        "canonicalize(",
        "read_dir(",
    ];
    let rules: [(&[&str], &[&str]); 8] = [
        (&of_files, &["platform"]),
        (&["env::", "::env;", "path::absolute("], &["platform"]),
        (&["io::stdin", "io::stdout", "io::stderr"], &["platform"]),
        (&["Instant::now", "SystemTime::now", ".elapsed(", "cpu_time::", "thread::"], &["platform"]),
        (&["process::", "::process", "::net", "print!", "println!", "dbg!"], &[]),
        // These must look at the grants, or be reached only through something that has.
        (
            &["platform::files", "files::real_path", "files::exists", "files::is_file"],
            &["builtins/os/files.rs", "load/changes.rs", "load/files.rs"],
        ),
        (&["environment.absolute("], &["builtins/os/files.rs", "load/texts.rs"]),
        (&["Stdin::", "standard::", "access.open("], &["stream/open.rs"]),
    ];
    let src = project("src");
    let is_library =
        |path: &&Path| !path.iter().any(|part| ["bin", "tests", "tests.rs"].iter().any(|it| part == *it));
    let sources = files_under(&src, "rs");
    let names: Vec<&Path> =
        sources.iter().map(|path| path.strip_prefix(&src).unwrap()).filter(is_library).collect();
    for (marks, allowed) in rules {
        let has_mark = |name: &&Path| {
            let text = fs::read_to_string(src.join(name)).unwrap();
            let mut code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            code.any(|line| marks.iter().any(|mark| line.contains(mark)))
        };
        let platform = Path::new("platform");
        let whole =
            |name: &&Path| if name.starts_with(platform) { platform.into() } else { name.to_path_buf() };
        let mut found: Vec<_> = names.iter().filter(|name| has_mark(name)).map(whole).collect();
        found.dedup();
        assert_eq!(found, allowed.iter().map(Path::new).collect::<Vec<_>>(), "{marks:?}");
    }
}
