//! Writing terms. What remains to be written is a stack of tasks.

mod operations;
mod options;
mod tokens;
mod variables;

pub use options::WriteOptions;

use self::operations::Place;
use self::tokens::{After, Tokens};
use self::variables::{canonical_names, letter_name};
use super::chars::{is_variable_name, is_word};
use super::quoted::Escapes;
use super::{ARGUMENT_PRIORITY, MAX_PRIORITY, Syntax};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Big, Cell, Exhausted, Functor, Store, View};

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
    Infix(Atom),
    Postfix(Atom),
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
                Some(Task::Infix(name)) => self.infix(name),
                Some(Task::Postfix(name)) => _ = self.name(name),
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
            View::Float(value) => self.tokens.float(value),
            View::String(text) => _ = self.tokens.string(text),
            View::Atom(name) => {
                if place.is_operand && self.syntax.ops.is_operator(name) {
                    self.enclose("(", ")");
                }
                self.name(name);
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

    /// Writes a whole chain of subscripts, since what it starts with decides the form of them all.
    fn subscripts(&mut self, mut array: Cell, index: Cell, depth: usize) {
        let mut indices = vec![index];
        while depth + indices.len() <= self.max_depth
            && !self.names.contains_key(&self.store.deref(array))
            && let Some([inner, index]) = self.store.args_of(array, functor::SUBSCRIPT)
            && indices.len() < self.store.heap_top()
        {
            indices.push(index);
            array = inner;
        }
        let readable = match self.store.view(array) {
            _ if self.names.contains_key(&self.store.deref(array)) => true,
            View::Var(_) => true,
            View::Atom(name) => is_word(self.store.text(name)) && !self.syntax.ops.is_operator(name),
            View::Compound(functor, args) => self.numbered_variable(functor, args).is_some(),
            _ => false,
        };
        let (open, close) = if readable { ("[", "]") } else { (self.comma, ")") };
        for (level, &index) in indices.iter().enumerate() {
            if !readable {
                self.name(atom::SUBSCRIPT);
                self.tokens.punctuation("(");
            }
            let index = Task::Term(index, Place::ARGUMENT, depth + level);
            self.tasks.extend([Task::Punctuation(close), index, Task::Punctuation(open)]);
        }
        self.tasks.push(Task::Term(array, Place::ARGUMENT, depth + indices.len() - 1));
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
