//! Prolog for Rust programs.

mod arith;
mod builtins;
mod code;
mod compile;
mod db;
mod error;
mod load;
mod machine;
mod state;
mod stream;
mod syntax;
mod system;
mod term;

/// Loads the files on the command line and runs its `-g` goals, until there is a public interface.
pub fn bootstrap() -> i32 {
    use machine::Outcome;
    use term::names::atom;
    let mut m = builtins::boot(std::env::args().any(|arg| arg == "--iso"));
    m.host.grants = system::Grants { files: true, environment: true };
    let (mut args, mut files, mut goals) = (std::env::args().skip(1), Vec::new(), Vec::new());
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "-g" => goals.extend(args.next()),
            "--iso" => {}
            _ => files.push(format!("consult('{arg}')")),
        }
    }
    for text in files.into_iter().chain(goals) {
        m.reset();
        let Ok(read) = syntax::parse_term(&mut m.store, &m.host.syntax, &text) else { return 2 };
        let Ok(goal) = load::query_goal(&mut m, atom::USER, read.term, &mut [], &[]) else { return 2 };
        m.start(atom::USER, goal, term::Cell::NIL);
        let outcome = m.run(u64::MAX);
        _ = m.host.streams.flush_all();
        for d in m.host.diagnostics.drain(..) {
            eprintln!("{}:{}: {}", d.source.name, d.source.position(d.span.start).0, d.message);
        }
        match outcome {
            Outcome::Answer => {}
            Outcome::Halt(status) => return status,
            Outcome::Exception(ball) => {
                let ball = m.store.load_regardless(&ball);
                eprintln!("{}", system::describe(&m, ball));
                return 2;
            }
            _ => return 1,
        }
    }
    0
}
