//! Writing terms. What remains to be written is a stack of tasks.

mod operations;
mod options;
mod subscripts;
mod tokens;
mod variables;

pub use options::WriteOptions;

use self::operations::Place;
use self::tokens::{After, Tokens};
use self::variables::{canonical_names, letter_name};
use super::chars::is_variable_name;
use super::quoted::Escapes;
use super::{ARGUMENT_PRIORITY, Fixity, MAX_PRIORITY, Syntax};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Big, Cell, Exhausted, Functor, Ratio, Store, View};

/// How many tasks, or bytes of output, go by between looks at the budget.
const POLL_INTERVAL: usize = 1 << 14;

/// Each `usize` is the depth of the first term that the task writes.
enum Task<'a> {
    Term(Cell, Place, usize),
    /// Arguments that each follow a comma, and then the closing parenthesis.
    Arguments(&'a [Cell], usize),
    /// The rest of a list, and then the closing bracket.
    Tail(Cell, usize),
    Big(Big<'a>),
    Rational(Ratio<'a>),
    /// Keys and values, where each pair follows a comma.
    Entries(&'a [Cell], usize),
    Colon,
    /// That of a postfix operator, a field or a function.
    Name(Atom),
    Infix(Atom),
    Punctuation(&'static str),
    /// The equation that gives a cycle's name its meaning.
    Cycle(Cell),
}

struct Writer<'a> {
    tokens: Tokens<'a>,
    store: &'a Store,
    syntax: &'a Syntax,
    options: &'a WriteOptions,
    /// Variables, and the compound terms at which cycles are cut.
    names: foldhash::HashMap<Cell, String>,
    tasks: Vec<Task<'a>>,
    comma: &'static str,
    max_depth: usize,
}

/// Appends a term to `out`. A cyclic term is written as `@(Template, Substitutions)`.
pub fn write_term(
    out: &mut String,
    store: &Store,
    syntax: &Syntax,
    term: Cell,
    options: &WriteOptions,
) -> Result<(), Exhausted> {
    let everyday = if options.unicode_escapes { Escapes::Unicode } else { Escapes::Hexadecimal };
    let escapes = if syntax.iso { Escapes::Octal } else { everyday };
    let WriteOptions { quoted, encoding, .. } = *options;
    let tokens = Tokens { out, after: After::Gap, quoted, escapes, encoding, iso: syntax.iso };
    let comma = if options.spacing { ", " } else { "," };
    let max_depth = if options.max_depth == 0 { usize::MAX } else { options.max_depth };
    let (names, tasks) = Default::default();
    let mut writer = Writer { tokens, store, syntax, options, names, tasks, comma, max_depth };
    writer.name_variables(term);
    writer.start(term);
    writer.run()
}

impl<'a> Writer<'a> {
    fn name_variables(&mut self, term: Cell) {
        if self.options.canonical && !self.syntax.iso {
            self.names.extend(canonical_names(self.store, term));
        }
        let given = self.options.variable_names.iter().rev();
        let given = given.map(|(name, var)| (self.store.deref(*var), name.clone()));
        self.names.extend(given.filter(|(var, _)| var.is_var()));
    }

    fn start(&mut self, term: Cell) {
        let is_bounded = self.options.max_depth > 0 || !self.store.deref(term).is_compound();
        let cycles = if is_bounded { Vec::new() } else { self.store.cycles(term) };
        if cycles.is_empty() {
            return self.term(term, Place::alone(self.options.priority), 1);
        }
        self.tokens.punctuation("@(");
        self.tasks.push(Task::Punctuation("])"));
        for (number, &cycle) in cycles.iter().enumerate().rev() {
            self.names.insert(cycle, format!("S_{}", number + 1));
            self.tasks.push(Task::Cycle(cycle));
            self.tasks.extend((number == 0).then_some(Task::Punctuation("[")));
            self.tasks.push(Task::Punctuation(self.comma));
        }
        self.term(term, Place::ARGUMENT, 1);
    }

    fn run(&mut self) -> Result<(), Exhausted> {
        let (mut done, mut next_poll) = (0, POLL_INTERVAL);
        loop {
            done += 1;
            if done + self.tokens.out.len() >= next_poll {
                if self.tokens.out.len() > self.options.enough {
                    return Ok(());
                }
                next_poll = done + self.tokens.out.len() + POLL_INTERVAL;
                self.store.afford(self.tokens.out.len() + size_of_val(&*self.tasks))?;
                self.store.budget.spend(POLL_INTERVAL)?;
            }
            match self.tasks.pop() {
                None => return Ok(()),
                Some(Task::Term(term, place, depth)) => self.term(term, place, depth),
                Some(Task::Arguments(args, depth)) => self.next_argument(args, depth),
                Some(Task::Tail(tail, depth)) => self.tail(tail, depth),
                Some(Task::Big(big)) => {
                    self.store.admit_conversion(big.bits())?;
                    self.tokens.integer(big.is_negative(), big.value());
                }
                Some(Task::Rational(ratio)) => {
                    self.store.admit_conversion(ratio.bits())?;
                    let [above, below] = ratio.parts().map(Big::value);
                    self.tokens.integer(ratio.is_negative(), format_args!("{above}r{below}"));
                }
                Some(Task::Entries(entries, depth)) => self.next_entry(entries, depth),
                Some(Task::Colon) => {
                    self.tokens.token(":");
                    self.tokens.after = After::Colon;
                }
                Some(Task::Infix(name)) => self.infix(name),
                Some(Task::Name(name)) => _ = self.name(name),
                Some(Task::Punctuation(text)) => self.tokens.punctuation(text),
                Some(Task::Cycle(cycle)) => self.cycle(cycle),
            }
        }
    }

    /// Writes the first tokens of a term, and leaves tasks for the rest.
    fn term(&mut self, term: Cell, place: Place, depth: usize) {
        let term = self.store.deref(term);
        if depth > self.max_depth {
            self.tokens.token("...");
        } else if let Some(name) = self.names.get(&term) {
            self.tokens.token(name);
        } else {
            self.unnamed(term, place, depth);
        }
    }

    fn unnamed(&mut self, term: Cell, place: Place, depth: usize) {
        match self.store.view(term) {
            View::Var(var) => self.tokens.unnamed_variable(var.index()),
            View::Int(value) => self.tokens.integer(value < 0, value),
            View::Big(big) => self.tasks.push(Task::Big(big)),
            View::Rational(ratio) => self.tasks.push(Task::Rational(ratio)),
            View::Float(value) => self.tokens.float(value),
            View::String(text) => _ = self.tokens.string(text),
            View::Atom(name) => {
                if place.is_operand && self.syntax.ops.is_operator(name) {
                    self.enclose("(", ")");
                }
                self.name(name);
            }
            View::Compound(_, [tag, entries @ ..]) if self.is_written_as_dict(term) => {
                // After a prefix operator, an operator that is a tag would take that as its operand.
                if matches!(self.tokens.after, After::PrefixOperator | After::PrefixMinus)
                    && self.store.deref(*tag).as_atom().is_some_and(|it| self.syntax.ops.is_operator(it))
                {
                    self.enclose("(", ")");
                }
                self.tasks.push(Task::Punctuation("}"));
                self.push_entry(entries, depth + 1);
                self.tasks.extend([Task::Punctuation("{"), Task::Term(*tag, Place::ARGUMENT, depth)]);
            }
            View::Compound(functor, args) => self.compound(functor, args, place, depth + 1),
        }
    }

    /// Writes an atom or the empty list, and says whether that took a space.
    fn name(&mut self, name: Atom) -> bool {
        let text = self.store.text(name);
        if name == atom::NIL { self.tokens.token(text) } else { self.tokens.atom(text) }
    }

    fn enclose(&mut self, open: &str, close: &'static str) {
        self.tokens.token(open);
        self.tasks.push(Task::Punctuation(close));
    }

    /// Here and below, `depth` is that of the arguments.
    fn compound(&mut self, functor: Functor, args: &'a [Cell], place: Place, depth: usize) {
        let WriteOptions { ignore_ops, no_braces, no_lists, portrayed, .. } = *self.options;
        let plain = ignore_ops && self.syntax.iso;
        match (functor, args) {
            (functor::DOT, &[head, tail]) if !plain && !no_lists => {
                self.tokens.token("[");
                self.tasks.extend([Task::Tail(tail, depth + 1), Task::Term(head, Place::ARGUMENT, depth)]);
            }
            (functor::PORTRAYED, &[text]) if portrayed && let View::String(text) = self.store.view(text) => {
                self.tokens.token(text);
            }
            (functor::CURLY, &[inside]) if !plain && !no_braces => {
                self.enclose("{", "}");
                self.tasks.push(Task::Term(inside, Place::alone(MAX_PRIORITY), depth));
            }
            (functor::SUBSCRIPT, &[array, index]) if !ignore_ops && !self.syntax.iso => {
                self.subscripts(array, index, depth);
            }
            _ if let Some(name) = self.numbered_variable(functor, args) => _ = self.tokens.token(&name),
            _ if let Some(op) = self.operator(functor) => {
                self.operation(functor.name(), op, args, place, depth)
            }
            _ => {
                self.name(functor.name());
                self.tokens.punctuation("(");
                self.push_arguments(args, depth);
            }
        }
    }

    fn push_arguments(&mut self, args: &'a [Cell], depth: usize) {
        if let [first, rest @ ..] = args {
            self.tasks.extend([Task::Arguments(rest, depth), Task::Term(*first, Place::ARGUMENT, depth)]);
        }
    }

    fn next_argument(&mut self, args: &'a [Cell], depth: usize) {
        self.tokens.punctuation(if args.is_empty() { ")" } else { self.comma });
        self.push_arguments(args, depth);
    }

    fn tail(&mut self, tail: Cell, depth: usize) {
        let tail = self.store.deref(tail);
        match self.store.view(tail) {
            View::Atom(atom::NIL) => self.tokens.punctuation("]"),
            View::Compound(functor::DOT, _) if depth > self.max_depth => self.tokens.punctuation("|...]"),
            View::Compound(functor::DOT, &[head, rest]) if !self.names.contains_key(&tail) => {
                self.tokens.punctuation(self.comma);
                self.tasks.push(Task::Tail(rest, depth + 1));
                self.term(head, Place::ARGUMENT, depth);
            }
            _ => {
                self.tokens.punctuation("|");
                self.tasks.extend([Task::Punctuation("]"), Task::Term(tail, Place::ARGUMENT, depth - 1)]);
            }
        }
    }

    fn numbered_variable(&self, functor: Functor, args: &[Cell]) -> Option<String> {
        if functor != functor::NUMBERED_VAR || !self.options.numbervars {
            return None;
        }
        match self.store.view(*args.first()?) {
            View::Int(number @ 0..) => Some(letter_name(number.unsigned_abs())),
            _ if self.syntax.iso => None,
            View::Int(number) => Some(format!("S_{}", -number)),
            View::Atom(name) => {
                Some(self.store.text(name)).filter(|name| is_variable_name(name)).map(String::from)
            }
            _ => None,
        }
    }

    /// Whether a term is written as a variable is.
    fn is_variable(&self, term: Cell) -> bool {
        let term = self.store.deref(term);
        let is_numbered = |(functor, args)| self.numbered_variable(functor, args).is_some();
        term.is_var() || self.names.contains_key(&term) || self.store.callable(term).is_some_and(is_numbered)
    }

    /// Whether a term is a dict that would read back as one.
    fn is_written_as_dict(&self, term: Cell) -> bool {
        self.store.as_dict(term).is_some_and(|dict| {
            let tag = self.store.deref(self.store.get(dict.tag()));
            let is_plain = |name| !matches!(name, atom::NIL | atom::CURLY);
            let is_tag = |name| is_plain(name) && self.syntax.ops.get(name, Fixity::Prefix).is_none();
            !self.syntax.iso
                && (self.is_variable(tag) || tag.as_atom().is_some_and(is_tag))
                && self.store.is_well_formed(dict)
                && self.store.entries(dict).all(|[key, _]| key.as_atom().is_none_or(is_plain))
        })
    }

    fn push_entry(&mut self, entries: &'a [Cell], depth: usize) {
        if let [key, value, rest @ ..] = entries {
            let [key, value] = [*key, *value].map(|part| Task::Term(part, Place::ARGUMENT, depth));
            self.tasks.extend([Task::Entries(rest, depth), value, Task::Colon, key]);
        }
    }

    fn next_entry(&mut self, entries: &'a [Cell], depth: usize) {
        if !entries.is_empty() {
            self.tokens.punctuation(self.comma);
            self.push_entry(entries, depth);
        }
    }

    fn cycle(&mut self, cycle: Cell) {
        let op = self.operator(functor::UNIFY).filter(|op| op.priority <= ARGUMENT_PRIORITY);
        if op.is_none() {
            self.enclose("=(", ")");
        }
        self.term(cycle, Place::ARGUMENT, 1);
        self.infix(if op.is_some() { atom::UNIFY } else { atom::COMMA });
        self.unnamed(cycle, op.map_or(Place::ARGUMENT, Place::right_of), 1);
    }
}
