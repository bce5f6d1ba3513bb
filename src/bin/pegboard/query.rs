//! `--query`: every answer on a line of its own, for scripts.

use std::io::{self, BufWriter, Write};

use pegboard::{Answer, Engine, Error, Term};

use crate::json;
use crate::options::Query;

/// Prints the answers. Returns whether one was true.
pub fn print_answers(engine: &mut Engine, query: &Query) -> Result<bool, Error> {
    let mut checker = Engine::builder().stack_limit(usize::MAX).build();
    let (mut answers, mut count, mut is_true) = (engine.query(&query.goal).answers(), 0, false);
    while count < query.limit
        && let Some(answer) = answers.next().transpose()?
    {
        count += 1;
        is_true |= answer.goals().last() != Some(&Term::atom("undefined"));
        answers.finish_line()?;
        if query.as_json {
            print_json(&answer, &mut checker)?;
        } else {
            // Quoted text has no line breaks, so these are only layout.
            let text = answers.answer_text()?.unwrap_or_default();
            print_line(&text.lines().map(str::trim_start).collect::<Vec<_>>().join(" "))?;
        }
    }
    answers.finish_line()?;
    if count == 0 && !query.as_json {
        print_line("false")?;
    }
    answers.close().map(|()| is_true)
}

fn print_line(text: &str) -> Result<(), Error> {
    writeln!(io::stdout(), "{text}").map_err(Error::Output)
}

fn print_json(answer: &Answer, checker: &mut Engine) -> Result<(), Error> {
    let bindings: Vec<(&str, Term)> = answer.bindings().filter(|(name, _)| !name.starts_with('_')).collect();
    let values = bindings.iter().map(|(_, value)| value).chain(answer.goals());
    for value in values.filter(|value| value.args().len() > 0) {
        if !checker.query("acyclic_term(Value)").bind("Value", value).succeeds()? {
            return Err(Error::conversion("a term without cycles, for JSON", value));
        }
    }
    let mut out = BufWriter::new(io::stdout().lock());
    json::write_object(&mut out, &bindings, answer.goals()).and_then(|()| out.flush()).map_err(Error::Output)
}
