//! Reading a format, and what each of its directives does.

use std::str::Chars;

use super::columns::Columns;
use super::numbers::{self, Groups};
use crate::arith::Number;
use crate::builtins::args;
use crate::builtins::io::write::{append, append_plain, append_with, can_portray};
use crate::builtins::text::unit::Unit;
use crate::error::{Exception, Formal, Result};
use crate::stream::Encoding;
use crate::syntax::WriteOptions;
use crate::system::Prolog;
use crate::term::names::functor;
use crate::term::{Cell, ListEnd, Store};

/// How many bytes of output go by without a look at the budget.
const UNCHECKED: usize = 1 << 14;

/// The items of a list that are still to be used.
pub struct Items(Cell);

impl Items {
    /// Anything but a proper list is one item.
    pub fn of(store: &mut Store, term: Cell) -> Items {
        Items(if store.list_shape(term).1 == ListEnd::Nil { term } else { store.list(&[term]) })
    }

    fn next(&mut self, store: &Store) -> Option<Cell> {
        let [item, rest] = store.args_of(self.0, functor::DOT)?;
        self.0 = rest;
        Some(item)
    }
}

pub struct Formatter<'m> {
    pub m: &'m mut Prolog,
    pub out: String,
    pub columns: Columns,
    pub encoding: Encoding,
    pub arguments: Items,
    /// What the goals of the first `~@` directives wrote.
    pub written: Items,
}

impl Formatter<'_> {
    /// Appends the whole text, or stops at a `~@` whose goal has yet to run and gives that goal.
    pub fn run(&mut self, mut format: &str) -> Result<Option<Cell>> {
        while let Some(tilde) = format.bytes().position(|byte| byte == b'~') {
            self.out.push_str(&format[..tilde]);
            let mut rest = format[tilde + 1..].chars();
            let (count, letter) = self.parse(&mut rest)?;
            format = rest.as_str();
            if let Some(&(module, called)) = self.m.program.flags.format_predicates.get(&letter) {
                let number = count
                    .map(|it| self.m.store.big(&it.into()))
                    .unwrap_or_else(|| self.m.store.atom("default"));
                let args = std::iter::once(Ok(number)).chain((1..called.arity()).map(|_| self.argument()));
                let args = args.collect::<Result<Vec<Cell>>>()?;
                let goal = self.m.store.compound(called, &args);
                let Some(text) = self.written.next(&self.m.store) else {
                    return Ok(Some(self.m.store.qualified(module, goal)));
                };
                append_plain(&mut self.out, self.m, text)?;
            } else if letter == '@' || letter == 'W' || letter == 'p' && can_portray(self.m) {
                let argument = self.argument()?;
                let goal = match letter {
                    'p' => self.m.store.named("print", &[argument]),
                    'W' => {
                        let options = self.argument()?;
                        if append_with(&mut self.out, self.m, argument, options, self.encoding)? {
                            self.afford(0)?;
                            continue;
                        }
                        self.m.store.named("write_term", &[argument, options])
                    }
                    _ => argument,
                };
                let Some(text) = self.written.next(&self.m.store) else { return Ok(Some(goal)) };
                append_plain(&mut self.out, self.m, text)?;
            } else {
                self.directive(letter, count)?;
            }
            self.afford(0)?;
        }
        self.out.push_str(format);
        match self.arguments.next(&self.m.store) {
            Some(_) => Err(self.error("too many arguments")),
            None => Ok(None),
        }
    }

    /// The number and the letter that follow a tilde. A colon asks for the locale's digit groups, and
    /// there are none.
    fn parse(&mut self, rest: &mut Chars) -> Result<(Option<usize>, char)> {
        let (mut count, mut next) = (None, rest.next());
        if next == Some('*') {
            let argument = self.argument()?;
            let given = args::count(self.m, argument);
            count = Some(given.map_err(|_| self.error("no or negative integer for `*' argument"))?);
            next = rest.next();
        } else if next == Some('`') {
            (count, next) = (rest.next().map(|fill| fill as usize), rest.next());
        } else {
            while let Some(digit) = next.and_then(|c| c.to_digit(10)) {
                count = Some(count.unwrap_or(0_usize).saturating_mul(10).saturating_add(digit as usize));
                next = rest.next();
            }
        }
        let letter = if next == Some(':') { rest.next() } else { next };
        Ok((count, letter.ok_or_else(|| self.error("the format ends within a directive"))?))
    }

    fn directive(&mut self, letter: char, count: Option<usize>) -> Result<()> {
        match letter {
            '~' => self.out.push('~'),
            'n' => self.repeat('\n', count)?,
            'N' => self.out.extend((self.columns.column(&self.out) > 0).then_some('\n')),
            't' => {
                let fill = u32::try_from(count.unwrap_or(' ' as usize)).ok().and_then(char::from_u32);
                let fill = fill.ok_or_else(|| self.error("~t needs a character to fill with"))?;
                self.columns.fill_here(&self.out, fill);
            }
            '|' => self.column_stop(count.map(|column| column as u64))?,
            '+' => {
                self.column_stop(Some(self.columns.last_stop().saturating_add(count.unwrap_or(8) as u64)))?
            }
            'w' | 'p' | 'q' | 'k' | 'a' | 's' | 'c' | 'i' => self.term(letter, count)?,
            'd' | 'D' | 'I' | 'r' | 'R' => self.integer(letter, count)?,
            'e' | 'f' | 'g' => self.float(letter, count.unwrap_or(6))?,
            _ => {
                let unknown =
                    Exception::existence("format_character", Unit::Char.cell(&mut self.m.store, letter));
                return Err(unknown.because(format!("unknown directive ~{letter}")));
            }
        }
        Ok(())
    }

    /// Pads the text up to a column, or else ends a column where the text does.
    fn column_stop(&mut self, stop: Option<u64>) -> Result<()> {
        let column = self.columns.column(&self.out);
        let stop = stop.unwrap_or(column);
        let padding = usize::try_from(stop.saturating_sub(column)).unwrap_or(usize::MAX);
        self.afford(padding.saturating_mul(size_of::<char>()))?;
        self.columns.stop(&mut self.out, stop, padding);
        Ok(())
    }

    fn term(&mut self, letter: char, count: Option<usize>) -> Result<()> {
        let term = self.argument()?;
        match letter {
            'w' => append_plain(&mut self.out, self.m, term),
            'p' => append(&mut self.out, self.m, term, &WriteOptions::print().within(self.encoding)),
            'q' => append(&mut self.out, self.m, term, &WriteOptions::writeq().within(self.encoding)),
            'k' => append(&mut self.out, self.m, term, &WriteOptions::canonical().within(self.encoding)),
            'a' if term.is_var() || term.is_compound() || self.m.store.is_only_a_list(term) => {
                Err(self.mismatch(letter, "atomic text", term))
            }
            'a' => append_plain(&mut self.out, self.m, term),
            's' => {
                let is_number = Number::of(&self.m.store, term).is_some();
                let text = args::text(self.m, term).ok().filter(|_| !is_number);
                text.map(|text| self.out.push_str(&text)).ok_or_else(|| self.mismatch(letter, "text", term))
            }
            'c' => {
                let character =
                    args::code(self.m, term).map_err(|_| self.mismatch(letter, "a character code", term))?;
                self.repeat(character, count)
            }
            _ => Ok(()),
        }
    }

    fn integer(&mut self, letter: char, count: Option<usize>) -> Result<()> {
        let term = self.argument()?;
        if let ('d', None, Some(value)) = (letter, count, term.as_int()) {
            numbers::small_integer(&mut self.out, value);
            return Ok(());
        }
        let value = match self.number(term)? {
            Number::Float(_) | Number::Rational(_) => return Err(self.mismatch(letter, "an integer", term)),
            number => number.into_integer(&mut self.m.store)?,
        };
        let decimals = if matches!(letter, 'd' | 'D') { count.unwrap_or(0) } else { 0 };
        self.afford(numbers::most_bytes(&value).saturating_add(decimals))?;
        self.m.store.admit_conversion(numbers::most_bytes(&value))?;
        match letter {
            'd' => numbers::scaled(&mut self.out, &value, decimals, None),
            'D' => numbers::scaled(&mut self.out, &value, decimals, Some(Groups { size: 3, separator: ',' })),
            'I' => {
                let groups = Groups { size: count.unwrap_or(3), separator: '_' };
                numbers::scaled(&mut self.out, &value, 0, Some(groups).filter(|groups| groups.size > 0));
            }
            _ => match count.unwrap_or(8) {
                radix @ 2..=36 => numbers::in_radix(&mut self.out, &value, radix as u8, letter == 'R'),
                radix => return Err(Exception::domain("radix", self.m.store.big(&radix.into()))),
            },
        }
        Ok(())
    }

    fn float(&mut self, letter: char, digits: usize) -> Result<()> {
        let term = self.argument()?;
        let number = self.number(term)?;
        self.afford(digits)?;
        if number.is_fraction() && letter == 'f' {
            let digit_count = Cell::count(digits);
            let (store, ten) = (&mut self.m.store, Cell::int(10));
            let (scale, exact) = (store.compound(functor::CARET, &[ten, digit_count]), number.to_cell(store));
            let product = store.named("*", &[exact, scale]);
            let rounded = store.named("integer", &[product]);
            let value = self.number(rounded)?.into_integer(&mut self.m.store)?;
            self.m.store.admit_conversion(numbers::most_bytes(&value))?;
            self.out.extend((value.is_zero() && number.is_sign_negative()).then_some('-'));
            numbers::scaled(&mut self.out, &value, digits, None);
        } else if number.is_float() || number.is_fraction() || letter == 'g' {
            numbers::float(&mut self.out, number.to_float()?, letter, digits);
        } else {
            let value = number.into_integer(&mut self.m.store)?;
            self.afford(numbers::most_bytes(&value).saturating_add(digits))?;
            self.m.store.admit_conversion(numbers::most_bytes(&value))?;
            numbers::integer_as_float(&mut self.out, &value, letter, digits);
        }
        Ok(())
    }

    fn number(&mut self, expression: Cell) -> Result<Number> {
        self.m.arith.number(&mut self.m.store, expression)
    }

    fn repeat(&mut self, character: char, count: Option<usize>) -> Result<()> {
        let count = count.unwrap_or(1);
        self.afford(count.saturating_mul(character.len_utf8()))?;
        self.out.extend(std::iter::repeat_n(character, count));
        Ok(())
    }

    fn argument(&mut self) -> Result<Cell> {
        self.arguments.next(&self.m.store).ok_or_else(|| self.error("not enough arguments"))
    }

    /// Asks whether the text may grow by so many bytes.
    #[inline]
    fn afford(&self, bytes: usize) -> Result<()> {
        if self.out.len().saturating_add(bytes) > UNCHECKED {
            self.m.store.admit_text(self.out.len(), bytes)?;
        }
        Ok(())
    }

    #[cold]
    fn mismatch(&mut self, letter: char, expected: &str, found: Cell) -> Exception {
        let parts = [Unit::Char.cell(&mut self.m.store, letter), found];
        let formal = Formal::Term(self.m.store.named("format_argument_type", &parts));
        Exception::from(formal).because(format!("~{letter} expects {expected}"))
    }

    #[cold]
    fn error(&mut self, message: &str) -> Exception {
        let message = self.m.store.atom(message);
        Formal::Term(self.m.store.named("format", &[message])).into()
    }
}
