//! The engine of the playground. Each function gives JSON, whose types are in `page/messages.ts`.

#![cfg(target_family = "wasm")]

mod pictures;
mod problems;

use std::io::{self, Write};
use std::time::Duration;

use pegboard::{Answers, Engine, Error, Limits, Step, Term};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

/// The name of the visitor's text in messages.
const FILE: &str = "program.pl";

const MEMORY: usize = 256 << 20;
const LONGEST_CHECK: Duration = Duration::from_secs(5);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = onOutput)]
    fn on_output(bytes: &[u8]);
}

struct Printer;

impl Write for Printer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        on_output(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn engine() -> Engine {
    Engine::builder().stack_limit(MEMORY).output(Printer).error_output(Printer).build()
}

/// The errors and warnings of a program, none of which is run.
#[wasm_bindgen]
pub fn check(program: &str) -> String {
    let mut engine = engine();
    engine.set_limits(Limits::default().time(LONGEST_CHECK));
    Value::from_iter(engine.check(FILE, program).iter().take(problems::MOST).map(problems::of_diagnostic))
        .to_string()
}

/// One query on one program.
#[wasm_bindgen]
pub struct Search(Result<Answers<'static>, Value>);

#[wasm_bindgen]
impl Search {
    /// Loads the program. With `explain`, or for a query `why(Goal)`, the only result is a proof.
    #[wasm_bindgen(constructor)]
    pub fn new(program: &str, query: &str, explain: bool) -> Search {
        let mut engine = engine();
        if let Err(error) = engine.consult_str(FILE, program) {
            return Search(Err(ending(&error)));
        }
        let Some(goal) = goal_of_why(query).or(explain.then(|| query.into())) else {
            return Search(Ok(engine.into_query(query).answers()));
        };
        let proof = engine.query(&goal).explain();
        Search(Err(
            proof.map_or_else(|error| ending(&error), |proof| json!({ "kind": "proof", "nodes": proof }))
        ))
    }

    /// Searches for about so many milliseconds, and tells what has come of it.
    pub fn step(&mut self, milliseconds: u32) -> String {
        match &mut self.0 {
            Ok(answers) => step(answers, milliseconds).unwrap_or_else(|error| ending(&error)).to_string(),
            Err(only_result) => only_result.to_string(),
        }
    }

    pub fn inferences(&self) -> f64 {
        self.0.as_ref().map_or(0, Answers::inferences) as f64
    }
}

fn goal_of_why(query: &str) -> Option<String> {
    let term = query
        .trim_start()
        .trim_start_matches("?-")
        .parse::<Term>()
        .ok()
        .filter(|term| term.name() == Some("why") && term.args().len() == 1)?;
    term.arg(0).map(|goal| goal.to_string())
}

fn step(answers: &mut Answers, milliseconds: u32) -> Result<Value, Error> {
    Ok(match answers.step_for(Duration::from_millis(milliseconds.into()))? {
        Step::Done => json!({ "kind": "done" }),
        Step::Answer(answer) => {
            let pictures =
                Vec::from_iter(answer.bindings().filter_map(|(name, value)| pictures::of(name, &value)));
            let is_all_drawn = !pictures.is_empty() && pictures.len() == answer.bindings().len();
            json!({
                "kind": "answer",
                "text": answers.answer_text()?,
                "pictures": pictures,
                "isAllDrawn": is_all_drawn && answer.goals().is_empty(),
                "isLast": !answers.may_have_more(),
            })
        }
        _ => json!({ "kind": "paused" }),
    })
}

fn ending(error: &Error) -> Value {
    match error {
        Error::Halt(0) => json!({ "kind": "halted" }),
        _ => json!({ "kind": "failed", "problems": problems::of_error(error) }),
    }
}
