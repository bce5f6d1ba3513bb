//! Dicts such as `point{x: 1}`, and the dot that selects from one. Each is read only where the text would
//! otherwise be an error.

use super::{Operand, Parser};
use crate::syntax::Fixity;
use crate::syntax::error::{Fault, Problem};
use crate::syntax::lexer::{Token, TokenKind};
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor};

impl Parser<'_, '_> {
    /// Whether the last token is the tag of a dict.
    pub(super) fn at_dict(&self) -> bool {
        self.next.kind == TokenKind::Open('{') && self.last.end == self.next.start && !self.syntax.iso
    }

    /// Takes an atom, an integer or a variable, if one is next.
    pub(super) fn key(&mut self) -> Result<Operand, Fault> {
        let first = self.next;
        let is_signed = &self.lexer.text[first.span()] == "-"
            && self.lexer.byte_after(&first).is_some_and(|byte| byte.is_ascii_digit());
        if is_signed {
            self.take()?;
        }
        let token = self.next;
        let key = match token.kind {
            TokenKind::Number(number) => number.build(self.store, is_signed).ok().filter(|key| key.is_int()),
            TokenKind::Variable => Some(self.variable(&self.lexer.text[token.span()])),
            _ if token.is_name() => Some(self.name(&token)?.cell()),
            _ => None,
        };
        let key = key.ok_or_else(|| Problem::KeyExpected.at(token.span()))?;
        self.take()?;
        Ok(self.primary(key, first.start))
    }

    /// Takes the key of an entry, and the colon after it.
    pub(super) fn begin_entry(&mut self) -> Result<(), Fault> {
        let key = self.key()?;
        if key.term.is_var() {
            return Err(Problem::KeyExpected.at(key.start..key.end));
        } else if &self.lexer.text[self.next.span()] != ":" {
            return Err(Problem::ColonExpected.at(key.start..key.end));
        }
        self.push_item(key);
        self.work.key_spans.push(key.start..key.end);
        self.take().map(drop)
    }

    /// Builds a dict from the last items, which are its tag and so many entries.
    pub(super) fn build_dict(&mut self, count: usize) -> Result<Cell, Fault> {
        let first = self.work.items.len() - 2 * count;
        let places = self.work.key_spans.split_off(self.work.key_spans.len() - count);
        let mut order: Vec<usize> = (0..count).collect();
        if let Some(at) = self.store.sort_entries(&mut order, |n| self.work.items[first + 2 * n]) {
            return Err(Problem::RepeatedKey.at(places[order[at]].clone()));
        }
        rearrange(&mut self.work.items[first..], &order);
        if let Some(spans) = &mut self.work.spans {
            rearrange(&mut spans.items[first..], &order);
        }
        Ok(self.build(Functor::new(atom::DICT, 2 * count + 1)))
    }

    /// Whether the next token is a dot that selects from this operand.
    pub(super) fn at_selection(&self, operand: Operand) -> bool {
        let is_key = |it: Token| {
            it.start == self.next.end
                && (it.is_name() || matches!(it.kind, TokenKind::Variable | TokenKind::Number(_)))
        };
        self.last.end == self.next.start
            && &self.lexer.text[self.next.span()] == "."
            && (self.last.kind == TokenKind::Variable
                || self.store.is_struct(operand.term, functor::SUBSCRIPT)
                || self.store.as_dict(operand.term).is_some())
            && !self.syntax.iso
            && [Fixity::Infix, Fixity::Postfix].iter().all(|&it| self.syntax.ops.get(atom::DOT, it).is_none())
            && self.lexer.clone().token().is_ok_and(is_key)
    }

    /// Makes a subscript of the last item, whose index is a field or a function that has just been read.
    pub(super) fn select(&mut self, kind: Functor, selector: Operand, start: usize) -> Operand {
        self.push_item(selector);
        let index = self.build(kind);
        self.push_item(Operand { term: index, ..selector });
        let term = self.build(functor::SUBSCRIPT);
        self.primary(term, start)
    }
}

fn rearrange<T: Clone>(pairs: &mut [T], order: &[usize]) {
    let sorted: Vec<T> = order.iter().flat_map(|&n| pairs[2 * n..][..2].iter().cloned()).collect();
    pairs.clone_from_slice(&sorted);
}
