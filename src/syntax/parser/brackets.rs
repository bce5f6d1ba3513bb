//! Brackets of every kind, and the commas and bars inside them.

use super::{Operand, Parser};
use crate::syntax::chars::is_word;
use crate::syntax::error::{Fault, Problem};
use crate::syntax::lexer::TokenKind;
use crate::syntax::{Fixity, MAX_PRIORITY};
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell, Functor};

/// What a pair of brackets makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Group,
    Curly,
    Arguments(Atom),
    List,
    /// A list whose bar has been read.
    Tail,
    Subscript,
    Dict,
    /// The arguments of a function on a dict, and where its name starts.
    Function(Atom, usize),
}

impl Shape {
    pub fn opened_by(open: char) -> Shape {
        match open {
            '[' => Shape::List,
            '{' => Shape::Curly,
            _ => Shape::Group,
        }
    }

    fn brackets(self) -> (char, char) {
        match self {
            Shape::Group | Shape::Arguments(_) | Shape::Function(..) => ('(', ')'),
            Shape::Curly | Shape::Dict => ('{', '}'),
            Shape::List | Shape::Tail | Shape::Subscript => ('[', ']'),
        }
    }
}

/// A bracket that is still open.
pub(super) struct Bracket {
    shape: Shape,
    /// Where its term starts in the text, and where the bracket itself is.
    start: usize,
    at: usize,
    /// How many items and pending operators lie outside it.
    items: usize,
    pub pending: usize,
}

impl Bracket {
    pub fn holds_arguments(&self) -> bool {
        !matches!(self.shape, Shape::Group | Shape::Curly)
    }

    fn unclosed(&self) -> Fault {
        Problem::UnclosedBracket(self.shape.brackets().0).at(self.at..self.at + 1)
    }
}

impl Parser<'_, '_> {
    /// Notes that the last token opened a bracket.
    #[inline]
    pub(super) fn open(&mut self, shape: Shape, start: usize) {
        let (items, pending) = (self.work.items.len(), self.work.pending.len());
        self.work.brackets.push(Bracket { shape, start, at: self.last.start, items, pending });
    }

    /// Whether the `[` that comes next subscripts this operand.
    pub(super) fn at_subscript(&self, operand: Operand) -> bool {
        let subscriptable = match self.last.kind {
            TokenKind::Variable => true,
            _ if let Some(name) = operand.term.as_atom() => {
                self.last.kind == TokenKind::Name
                    && is_word(self.store.text(name))
                    && !self.syntax.ops.is_operator(name)
            }
            _ => self.store.is_struct(operand.term, functor::SUBSCRIPT),
        };
        subscriptable && self.last.end == self.next.start && !self.syntax.iso
    }

    pub(super) fn open_subscript(&mut self, array: Operand) -> Result<(), Fault> {
        self.push_item(array);
        self.take()?;
        self.open(Shape::Subscript, array.start);
        Ok(())
    }

    /// Takes the brace after a tag. Gives the dict if it is empty.
    pub(super) fn open_dict(&mut self, tag: Operand) -> Result<Option<Operand>, Fault> {
        self.push_item(tag);
        self.take()?;
        if self.next.kind == TokenKind::Close('}') {
            self.take()?;
            return self.build_dict(0).map(|dict| Some(self.primary(dict, tag.start)));
        }
        self.open(Shape::Dict, tag.start);
        self.begin_entry().map(|()| None)
    }

    /// Takes a dot and the name after it. Gives the selection, unless arguments follow.
    pub(super) fn open_selection(&mut self, dict: Operand) -> Result<Option<Operand>, Fault> {
        self.push_item(dict);
        self.take()?;
        let key = self.key()?;
        let Some(name) = key.term.as_atom().filter(|_| self.at_arguments()) else {
            return Ok(Some(self.select(functor::FIELD, key, dict.start)));
        };
        self.take()?;
        if self.next.kind == TokenKind::Close(')') {
            let end = self.take()?.end;
            return Ok(Some(self.select(functor::FUNCTION, Operand { end, ..key }, dict.start)));
        }
        self.open(Shape::Function(name, key.start), dict.start);
        Ok(None)
    }

    /// Takes a comma or a bar, which either ends an item or is an operator.
    #[inline]
    pub(super) fn separator(&mut self, operand: Operand) -> Result<(), Fault> {
        let name = if self.next.kind == TokenKind::Comma { atom::COMMA } else { atom::BAR };
        match (self.work.brackets.last_mut().map(|bracket| &mut bracket.shape), name) {
            (Some(Shape::Arguments(_) | Shape::Function(..) | Shape::List | Shape::Dict), atom::COMMA) => {}
            (Some(shape @ Shape::List), _) => *shape = Shape::Tail,
            (Some(Shape::Tail), _) => return Err(Problem::AfterListTail.at(self.next.span())),
            (Some(Shape::Subscript), _) => return Err(Problem::SecondIndex.at(self.next.span())),
            _ => {
                let op = self.syntax.ops.get(name, Fixity::Infix).ok_or_else(|| self.operator_expected())?;
                return self.infix(name, op, operand);
            }
        }
        let item = self.reduce(operand, MAX_PRIORITY + 1)?;
        self.push_item(item);
        self.take()?;
        if self.work.brackets.last().is_some_and(|it| it.shape == Shape::Dict) {
            self.begin_entry()
        } else {
            Ok(())
        }
    }

    /// Takes a closing bracket, and builds its term.
    #[inline]
    pub(super) fn close(&mut self, close: char, operand: Operand) -> Result<Operand, Fault> {
        let inside = self.reduce(operand, MAX_PRIORITY + 1)?;
        let Some(bracket) = self.work.brackets.pop_if(|bracket| bracket.shape.brackets().1 == close) else {
            return Err(self.mismatch(close));
        };
        if bracket.shape != Shape::Group {
            self.push_item(inside);
        }
        let count = self.work.items.len() - bracket.items;
        if count > super::POLL_INTERVAL {
            self.reserve(count * 2)?;
        }
        self.take()?;
        let term = match bracket.shape {
            Shape::Group => inside.term,
            Shape::Curly => self.build(functor::CURLY),
            Shape::Arguments(name) => self.build(Functor::new(name, count)),
            Shape::Subscript => self.build(functor::SUBSCRIPT),
            Shape::Dict => self.build_dict(count / 2)?,
            Shape::Function(name, start) => {
                let call = self.build(Functor::new(name, count));
                self.select(functor::FUNCTION, self.primary(call, start), bracket.start).term
            }
            Shape::List | Shape::Tail => {
                if bracket.shape == Shape::List {
                    self.push_item(self.primary(Cell::NIL, self.last.start));
                }
                self.build_list(bracket.items)
            }
        };
        Ok(self.primary(term, bracket.start))
    }

    /// Builds a list from the items from `first` on, the last of which is its tail.
    fn build_list(&mut self, first: usize) -> Cell {
        let tail = self.work.items.pop().unwrap_or(Cell::NIL);
        let list = self.store.list_with_tail(self.work.items.drain(first..), tail);
        if let Some(spans) = &mut self.work.spans {
            spans.note_list(self.store, list, first);
        }
        list
    }

    /// Ends the term, at a full stop or the end of the text.
    pub(super) fn finish(&mut self, operand: Operand) -> Result<Operand, Fault> {
        match self.work.brackets.last() {
            Some(bracket) => Err(bracket.unclosed()),
            None => self.reduce(operand, MAX_PRIORITY + 1),
        }
    }

    #[cold]
    fn mismatch(&self, close: char) -> Fault {
        match self.work.brackets.last() {
            Some(bracket) => bracket.unclosed(),
            None => Problem::UnopenedBracket(close).at(self.next.span()),
        }
    }
}
