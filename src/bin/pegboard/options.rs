//! The command line.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, value_parser};

pub struct Options {
    pub iso: bool,
    pub quiet: bool,
    pub stack_limit: Option<usize>,
    pub expand: Option<String>,
    pub goals: Vec<String>,
    pub files: Vec<PathBuf>,
}

impl Options {
    /// Reads the arguments. After `--help`, `--version` or a mistake, this ends the process.
    pub fn parse() -> Options {
        let mut matches = command().get_matches();
        Options {
            iso: matches.get_flag("iso"),
            quiet: matches.get_flag("quiet"),
            stack_limit: matches.remove_one("stack-limit"),
            expand: matches.remove_one("expand"),
            goals: matches.remove_many("goal").into_iter().flatten().collect(),
            files: matches.remove_many("file").into_iter().flatten().collect(),
        }
    }
}

fn command() -> Command {
    let flag = |name| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let many = |name, value| Arg::new(name).value_name(value).action(ArgAction::Append);
    Command::new("pegboard")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Loads Prolog files, runs goals, and then opens a REPL")
        .args_override_self(true)
        .args([
            many("file", "FILE").value_parser(value_parser!(PathBuf)).help("A program to load"),
            many("goal", "GOAL")
                .short('g')
                .allow_hyphen_values(true)
                .help("Run a goal; end with -g halt to skip the REPL"),
            Arg::new("expand")
                .long("expand")
                .value_name("FILE")
                .conflicts_with_all(["file", "goal"])
                .help("Print a program as plain Prolog, without running it"),
            flag("iso").help("Follow the ISO standard, not SWI-Prolog"),
            flag("quiet").short('q').help("Print no greeting"),
            Arg::new("stack-limit")
                .long("stack-limit")
                .value_name("SIZE")
                .value_parser(size)
                .help("Limit memory, as in 64m or 2g [default: 1g]"),
        ])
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
