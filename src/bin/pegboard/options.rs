//! The command line.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, Command, value_parser};
use pegboard::Native;

pub struct Options {
    pub iso: bool,
    pub native: Native,
    pub quiet: bool,
    pub profile: bool,
    pub stack_limit: Option<usize>,
    pub expand: Option<String>,
    pub check: bool,
    pub goals: Vec<String>,
    pub toplevel: Option<String>,
    pub query: Option<Query>,
    pub files: Vec<PathBuf>,
    pub argv: Vec<String>,
    pub on_error: Reaction,
    pub on_warning: Reaction,
}

/// A goal whose answers are printed.
pub struct Query {
    pub goal: String,
    pub limit: u64,
    pub as_json: bool,
}

/// What an error or a warning in a file does, once it has been shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reaction {
    Print,
    /// The exit status will not be 0.
    Status,
    /// No goal runs after the file.
    Halt,
}

impl Options {
    /// Reads the arguments. After `--help`, `--version` or a mistake, this ends the process.
    pub fn parse() -> Options {
        let mut matches = command().try_get_matches().unwrap_or_else(|answer| {
            let printed = answer.print().inspect_err(|error| crate::report::message(error));
            std::process::exit(if printed.is_ok() { answer.exit_code() } else { crate::ERROR })
        });
        let check = matches.get_flag("check");
        let mut paths = |name| matches.remove_many(name).into_iter().flatten().collect::<Vec<PathBuf>>();
        let (first, scripts, mut words) = (paths("first"), paths("script"), paths("file"));
        let programs = words.iter().skip(1).take_while(|word| check || is_program(word)).count() + 1;
        let arguments = words.split_off(programs.min(words.len())).into_iter().chain(paths("argument"));
        Options {
            files: first
                .into_iter()
                .filter(|file| file != Path::new("none"))
                .chain(scripts)
                .chain(words)
                .collect(),
            argv: arguments.map(text_of).collect(),
            toplevel: matches.remove_one("toplevel"),
            query: matches.remove_one("query").map(|goal| Query {
                goal,
                limit: matches.remove_one("limit").unwrap_or(u64::MAX),
                as_json: matches.get_flag("json"),
            }),
            on_error: matches.remove_one("on-error").unwrap_or(Reaction::Status),
            on_warning: matches.remove_one("on-warning").unwrap_or(Reaction::Print),
            iso: matches.get_flag("iso"),
            native: matches.remove_one("native").unwrap_or_default(),
            quiet: matches.get_flag("quiet"),
            profile: matches.get_flag("profile"),
            stack_limit: matches.remove_one("stack-limit"),
            expand: matches.remove_one("expand"),
            check,
            goals: matches.remove_many("goal").into_iter().flatten().collect(),
        }
    }
}

fn text_of(argument: PathBuf) -> String {
    argument.into_os_string().into_string().unwrap_or_else(|bytes| {
        crate::report::message(&format_args!("the argument {bytes:?} is not UTF-8"));
        std::process::exit(crate::ERROR)
    })
}

fn is_program(word: &Path) -> bool {
    word.extension().is_some_and(|extension| ["pl", "plt", "prolog"].iter().any(|own| extension == *own))
}

fn command() -> Command {
    let flag = |name| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let many = |name, value| Arg::new(name).value_name(value).action(ArgAction::Append);
    let paths = |name, value| many(name, value).value_parser(value_parser!(PathBuf));
    let on = |name| Arg::new(name).long(name).value_name("HOW").value_parser(reaction);
    Command::new("pegboard")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Loads Prolog files, runs goals, and then opens a REPL")
        .args_override_self(true)
        .args([
            paths("file", "FILE").help("A program to load, more .pl files, and then its arguments"),
            paths("argument", "ARGUMENT").last(true).help("More arguments, for the flag argv"),
            paths("first", "FILE").short('f').help("Load a file before all others"),
            paths("script", "FILE").short('s').short_alias('l').help("Load a file; -l is the same"),
            many("goal", "GOAL")
                .short('g')
                .allow_hyphen_values(true)
                .help("Run a goal; end with -g halt to skip the REPL"),
            Arg::new("toplevel").short('t').value_name("GOAL").help("Run a goal in place of the REPL"),
            Arg::new("query")
                .long("query")
                .value_name("GOAL")
                .allow_hyphen_values(true)
                .conflicts_with("toplevel")
                .help("Print every answer, and exit with 1 if there is none"),
            Arg::new("limit")
                .long("limit")
                .value_name("N")
                .value_parser(value_parser!(u64).range(1..))
                .requires("query")
                .help("Print at most N answers"),
            flag("json").requires("query").help("Print each answer as a JSON object"),
            Arg::new("expand")
                .long("expand")
                .value_name("FILE")
                .conflicts_with_all(["file", "first", "script", "goal", "toplevel", "query", "on-error"])
                .help("Print a program as plain Prolog, without running it"),
            flag("check")
                .requires("file")
                .conflicts_with_all(["expand", "goal", "toplevel", "query", "on-error"])
                .help("Report errors and undefined predicates; run nothing"),
            flag("profile")
                .conflicts_with_all(["expand", "check"])
                .help("At the end, show where the time went"),
            flag("iso").help("Follow the ISO standard, not SWI-Prolog"),
            flag("quiet").short('q').help("Print no greeting or informational message"),
            Arg::new("optimise").short('O').action(ArgAction::SetTrue).hide(true),
            Arg::new("native")
                .long("native")
                .value_name("WHEN")
                .value_parser(native)
                .help("Compile to machine code: off, hot or always [default: hot]"),
            on("on-error").hide(true),
            on("on-warning").hide(true),
            Arg::new("stack-limit")
                .long("stack-limit")
                .value_name("SIZE")
                .value_parser(size)
                .help("Limit memory, as in 64m or 2g [default: 1g]"),
        ])
}

fn reaction(text: &str) -> Result<Reaction, &'static str> {
    match text {
        "print" => Ok(Reaction::Print),
        "status" => Ok(Reaction::Status),
        "halt" => Ok(Reaction::Halt),
        _ => Err("expected print, status or halt"),
    }
}

fn native(text: &str) -> Result<Native, &'static str> {
    match text {
        "off" => Ok(Native::Off),
        "hot" => Ok(Native::Hot),
        "always" => Ok(Native::Always),
        "erratic" => Ok(Native::Erratic),
        _ => Err("expected off, hot or always"),
    }
}

/// A number of bytes, with `b`, `k`, `m` or `g` after it if wanted.
fn size(text: &str) -> Result<usize, &'static str> {
    let text = text.to_ascii_lowercase();
    let units = [("b", 1), ("k", 1 << 10), ("m", 1 << 20), ("g", 1 << 30)];
    let split = units.into_iter().find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)));
    let (digits, unit) = split.unwrap_or((&text, 1));
    let bytes = digits.parse::<usize>().ok().and_then(|count| count.checked_mul(unit));
    bytes.filter(|&bytes| bytes > 0).ok_or("expected a size such as 64m or 2g")
}
