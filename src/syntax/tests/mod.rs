mod properties;
mod reading;
mod writing;

use super::*;
use crate::term::{Cell, Dialect};

/// A store and a syntax, to try texts on.
struct Bench {
    store: Store,
    syntax: Syntax,
}

impl Bench {
    fn new(iso: bool) -> Bench {
        let mut store = Store::new(if iso { Dialect::Iso } else { Dialect::Everyday });
        Bench { syntax: Syntax::new(&mut store, iso), store }
    }

    fn with(mut self, ops: &[(u16, Specifier, &str)]) -> Bench {
        for &(priority, specifier, name) in ops {
            self.syntax.ops.set(self.store.intern(name), Operator { priority, specifier });
        }
        self
    }

    fn parse(&mut self, text: &str) -> Result<ReadTerm, SyntaxError> {
        parse_term(&mut self.store, &self.syntax, text)
    }

    fn write(&self, term: Cell, options: &WriteOptions) -> String {
        let mut out = String::new();
        write_term(&mut out, &self.store, &self.syntax, term, options).unwrap();
        out
    }

    /// The text read and written again with its own variable names, or the code of its error.
    fn rewrite(&mut self, text: &str, options: &WriteOptions) -> String {
        match self.parse(text) {
            Ok(ReadTerm { term, variables, .. }) => {
                let variable_names = variables.into_iter().map(|var| (var.name, var.cell)).collect();
                self.write(term, &WriteOptions { variable_names, ..options.clone() })
            }
            Err(error) => error.code.into(),
        }
    }

    /// Checks a table with a line `text ⇒ expected` for each case, in which `⏎` is a line end.
    fn check(&mut self, options: &WriteOptions, table: &str) {
        let mut wrong = Vec::new();
        for line in table.trim().lines().map(str::trim) {
            let (text, expected) = line.split_once(" ⇒ ").unwrap();
            let found = self.rewrite(&text.replace('⏎', "\n"), options);
            if found != expected {
                wrong.push(format!("{line}, but found {found}"));
            }
        }
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }
}
