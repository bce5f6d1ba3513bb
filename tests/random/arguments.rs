//! Every predicate is called with unbound, ill-typed, huge, cyclic and deep arguments. It must succeed, fail or
//! raise a Prolog error, and leave an engine that works.
//!
//! `CALLS=200 cargo test --test random arguments` makes so many calls of each, `SEED=1` makes other ones, and
//! `CASE=text` calls only the predicates with that text in their name.

use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, io, thread};

use crate::common::scratch;
use fastrand::Rng;
use pegboard::{Engine, Error, Limit, Limits};

const DRIVER: &str = include_str!("arguments/driver.pl");
const POOL: &str = include_str!("arguments/pool.txt");

/// A call that runs this long does not answer to its limits.
const PATIENCE: Duration = Duration::from_secs(60);

/// No call may need more of the Rust stack.
const STACK: usize = 256 << 10;

/// How the names of the arguments of a large true size start.
const LARGE: &[&str] = &["Deep", "Long", "Wide", "Huge"];

struct Predicate {
    name: String,
    /// As the help line has them, such as `+Stream`.
    parameters: Vec<String>,
    is_rust: bool,
    needs_grant: bool,
}

impl Predicate {
    fn all(engine: &mut Engine) -> Vec<Predicate> {
        let query = "( '$documentation'(T, N/Arity, Head, _, Notes) ; '$internals'(T, N/Arity, Head, _, Notes) ), \
                     format(string(Name), '~q', [N]), functor(T, Kind, _)";
        let describe = |answer: pegboard::Answer| {
            let (head, notes): (String, Vec<String>) =
                (answer.get("Head").unwrap(), answer.get("Notes").unwrap());
            let written = head.split_once('(').map_or("", |(_, rest)| rest).split(',').chain(["List"; 2]);
            let parameters = written.take(answer.get("Arity").unwrap());
            Predicate {
                name: answer.get("Name").unwrap(),
                parameters: parameters.map(|it| it.trim_matches([' ', ')', '/']).to_owned()).collect(),
                is_rust: answer.get::<String>("Kind").unwrap() == "built_in",
                needs_grant: notes.iter().any(|note| note != "iso")
                    || ["File", "Directory", "Path"].iter().any(|word| head.contains(word)),
            }
        };
        engine.query(query).answers().map(|answer| describe(answer.unwrap())).collect()
    }
}

/// Groups of arguments, each with the parameters that it suits.
struct Pool(Vec<(Vec<&'static str>, Vec<&'static str>)>);

impl Pool {
    fn new(allows: fn(&str) -> bool) -> Pool {
        let group = |text: &'static str| {
            let (heading, rest) = text.split_once('\n').unwrap();
            let arguments = rest.lines().flat_map(|line| line.split("  "));
            (heading.split(' ').collect(), arguments.filter(|it| !it.is_empty() && allows(it)).collect())
        };
        Pool(POOL.split("\n= ").skip(1).map(group).collect())
    }

    /// Most arguments suit their parameter, so that a call gets past its first checks.
    fn argument(&self, rng: &mut Rng, parameter: &str, depth: u8) -> String {
        if depth > 3
            || rng.u8(..10)
                < [("-", 7), ("?", 3)].iter().find(|it| parameter.starts_with(it.0)).map_or(0, |it| it.1)
        {
            return "_".into();
        }
        let name = parameter.trim_start_matches(['+', '-', '?', '@', ':']);
        let mut groups: Vec<_> = self.0.iter().filter(|(names, _)| names.contains(&name)).collect();
        if groups.is_empty() || rng.u8(..4) == 0 {
            groups = self.0.iter().take(if rng.bool() { 12 } else { usize::MAX }).collect();
        }
        let arguments = &rng.choice(groups).unwrap().1;
        let argument = rng.choice(arguments).unwrap();
        // These take the most time.
        if LARGE.iter().any(|kind| argument.starts_with(kind)) && rng.u8(..4) > 0 {
            return self.argument(rng, parameter, depth);
        }
        let mut pieces = argument.split('#');
        let mut text = format!("({}", pieces.next().unwrap());
        for piece in pieces {
            let (hole, rest) =
                piece.split_at(piece.find(|c: char| !c.is_alphabetic()).unwrap_or(piece.len()));
            text += &(self.argument(rng, hole, depth + 1) + rest);
        }
        text + ")"
    }
}

/// No name of a file that is made of such arguments leads out of the working folder.
fn stays_in_folder(argument: &str) -> bool {
    !["/", "..", "~", "Slash", "Indicators"].iter().any(|it| argument.contains(it))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}

#[derive(Clone)]
struct Call {
    program: String,
    query: String,
}

impl Call {
    /// The goal goes through `call/N`, or is compiled with its small arguments in place, or with all of them.
    fn new(rng: &mut Rng, name: &str, arguments: &[String]) -> Call {
        let list = arguments.join(", ");
        let goal = if list.is_empty() { format!("({name})") } else { format!("{name}({list})") };
        let mut made: Vec<_> = words(&list)
            .filter(|word| !word.is_empty() && DRIVER.contains(&format!("'{word}', X)")))
            .collect();
        made.sort();
        made.dedup();
        let setup: String = made.iter().map(|name| format!("once(made('{name}', {name})), ")).collect();
        let (head, after) =
            (format!("try([{}])", made.join(", ")), rng.choice(["", ", anything(X)"]).unwrap());
        let (program, run) = match rng.u8(..5) {
            0 | 1 if !list.is_empty() => (String::new(), format!("few(call(({name}), {list}))")),
            2 => (String::new(), format!("assertz((try :- {goal}{after})), few(try)")),
            _ => (format!("{head} :- {goal}{after}."), format!("few({head})")),
        };
        let mut call = Call { program, query: setup + &run };
        if !call.is_large() && call.query.len().is_multiple_of(4) {
            call.query.insert_str(0, "set_prolog_flag(gc, always), ");
        }
        call
    }

    fn mentions(&self, kinds: &[&str]) -> bool {
        words(&self.query).any(|word| kinds.iter().any(|kind| word.starts_with(kind)))
    }

    /// Whether it has a large term, or a number that may ask for one.
    fn is_large(&self) -> bool {
        let is_large_number = |word: &str| word.len() > 3 && word.starts_with(|c: char| c.is_ascii_digit());
        self.mentions(LARGE) || words(&self.program).chain(words(&self.query)).any(is_large_number)
    }

    fn run(&self, engine: &mut Engine) -> Result<bool, Error> {
        if !self.program.is_empty() {
            engine.consult_str("try.pl", &self.program)?;
        }
        engine.query(&self.query).succeeds()
    }
}

/// How a call ended, if that is no fault in itself.
enum Ending {
    Proper,
    RanOut,
    Halted,
}

fn ending(mut engine: Engine, call: &Call) -> Result<Ending, String> {
    let ending = match call.run(&mut engine) {
        Err(Error::Exception { message, .. }) if message.contains("out of memory") => Ending::RanOut,
        Err(Error::Load(faults)) if faults.iter().any(|it| it.to_string().contains("syntax error")) => {
            return Err(format!("{}", faults[0]));
        }
        Ok(_) | Err(Error::Exception { .. } | Error::Load(_)) => Ending::Proper,
        Err(Error::Limit(Limit::Time)) if call.query.contains("sleep") || call.program.contains("sleep") => {
            Ending::Proper
        }
        Err(Error::Limit(_)) => Ending::RanOut,
        Err(Error::Halt(_)) => Ending::Halted,
        Err(error) => return Err(error.to_string()),
    };
    engine.set_limits(Limits::default());
    match engine.query("still_works").succeeds() {
        Ok(true) => Ok(ending),
        other => Err(format!("afterwards the engine gives {other:?}")),
    }
}

fn check(base: &Engine, predicate: &Predicate, call: &Call) -> Result<(), String> {
    let mut engine = base.fork();
    let limits = Limits::default()
        .inferences(if predicate.is_rust && call.is_large() { 150_000 } else { 10_000 })
        .memory(if call.is_large() { 48 << 20 } else { 8 << 20 });
    engine.set_limits(if predicate.name == "sleep" {
        limits.time(Duration::from_millis(20))
    } else {
        limits
    });

    // The report of a stack overflow has the name of the thread.
    let worker = thread::Builder::new().name(format!("{} {}", call.program, call.query)).stack_size(STACK);
    let (own, (sender, receiver)) = (call.clone(), mpsc::channel());
    worker.spawn(move || sender.send(ending(engine, &own))).unwrap();
    match receiver.recv_timeout(PATIENCE) {
        Err(RecvTimeoutError::Timeout) => Err("it does not answer to its limits".into()),
        Err(RecvTimeoutError::Disconnected) => Err("it panicked".into()),
        Ok(Ok(Ending::RanOut)) if predicate.is_rust && !call.is_large() && !may_run_out(predicate, call) => {
            Err("it ran into a limit".into())
        }
        Ok(Ok(Ending::Halted)) if !["halt", "main"].contains(&&*predicate.name) => Err("it halted".into()),
        Ok(ending) => ending.map(drop),
    }
}

/// Whether the job itself is endless, or as large as a shared term is when written out.
fn may_run_out(predicate: &Predicate, call: &Call) -> bool {
    const WRITERS: [&str; 6] = ["write", "print", "format", "term_to_atom", "term_string", "variant_sha1"];
    let takes_goal = predicate.parameters.iter().any(|it| it.starts_with(':') || it == "+Goals")
        || predicate.name == "dcg_translate_rule";
    let writes = WRITERS.iter().any(|name| predicate.name.trim_start_matches("'$").starts_with(name));
    predicate.name == "while"
        || takes_goal && call.mentions(&["CyclicNot", "CyclicCaret", "SharedAnd"])
        || writes && call.mentions(&["Shared"])
}

fn base(iso: bool, is_granted: bool) -> Engine {
    let builder = crate::common::builder().iso(iso).allow_files(is_granted).allow_environment(is_granted);
    let mut engine = builder.output(io::sink()).error_output(io::sink()).build();
    engine.consult_str("driver.pl", DRIVER).unwrap();
    let load = "setof(L, I^H^T^N^'$documentation'(library(L), I, H, T, N), All), \
                forall(member(L, All), '$load_module'(library(L)))";
    assert!(engine.query(load).succeeds().unwrap());
    assert!(engine.query("forall(made(_, _), true), \\+ few(true)").succeeds().unwrap());
    engine
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Calls every predicate in a sandbox, or else those that have a use for the grants.
fn walk(iso: bool, is_granted: bool) {
    let mut base = base(iso, is_granted);
    // Each sweep of the atoms goes through the large terms, so only the calls that use one have them.
    let mut with_large = base.fork();
    assert!(with_large.query("make_large").succeeds().unwrap());
    let pool = Pool::new(if is_granted { stays_in_folder } else { |_| true });
    let (mut predicates, filter) = (Predicate::all(&mut base), env::var("CASE").unwrap_or_default());
    assert!(predicates.len() > 700 && predicates.iter().any(|it| it.name == "'$load'"));
    predicates.retain(|it| it.name.contains(&filter) && (it.needs_grant || !is_granted));

    let mut faults = 0;
    for predicate in &predicates {
        let seed = predicate
            .name
            .bytes()
            .fold(setting("SEED", 0), |seed, byte| seed.wrapping_mul(257) ^ u64::from(byte));
        let mut rng = Rng::with_seed(seed ^ u64::from(iso) << 63);
        let calls = setting("CALLS", 12) / if predicate.is_rust { 1 } else { 4 };
        for _ in 0..if predicate.parameters.is_empty() { 2 } else { calls } {
            if is_granted {
                _ = fs::write("file.pl", "loaded(1).\n");
                _ = fs::create_dir("folder");
            }
            let arguments: Vec<_> =
                predicate.parameters.iter().map(|it| pool.argument(&mut rng, it, 0)).collect();
            let call = Call::new(&mut rng, &predicate.name, &arguments);
            let base = if call.mentions(LARGE) { &with_large } else { &base };
            if let Err(fault) = check(base, predicate, &call) {
                eprintln!("{fault}: {} ?- {}.", call.program, call.query);
                faults += 1;
            }
        }
    }
    assert_eq!(faults, 0, "so many calls went wrong");
}

#[test]
fn no_arguments_harm_the_engine() {
    walk(false, false);
}

#[test]
fn no_arguments_harm_the_engine_in_the_iso_dialect() {
    walk(true, false);
}

/// This runs again in a process of its own, whose working, temporary and home folder is a scratch folder.
#[test]
fn no_arguments_harm_an_engine_that_has_the_grants() {
    if env::var_os("IS_CONFINED").is_some() {
        return [false, true].into_iter().for_each(|iso| walk(iso, true));
    }
    let folder = scratch("arguments");
    let mut child = Command::new(env::current_exe().unwrap());
    child.args([thread::current().name().unwrap(), "--exact", "--nocapture"]).current_dir(&folder);
    let output = child.envs(["IS_CONFINED", "TMPDIR", "HOME"].map(|name| (name, &folder))).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"));
}
