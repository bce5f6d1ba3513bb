//! What can stand where a term starts.

use super::brackets::Shape;
use super::{BARE_OPERATOR, Operand, Parser, Pending};
use crate::syntax::chars::needs_quotes;
use crate::syntax::error::{Fault, Problem};
use crate::syntax::lexer::{Token, TokenKind};
use crate::syntax::{Operator, Quotes, Specifier};
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor};

/// What `mode`, `type` and `const` are as the first word of a directive.
const DECLARATION: Operator = Operator { priority: 1150, specifier: Specifier::Fx };

impl<'t> Parser<'_, 't> {
    /// Takes a whole operand, or else a prefix operator or an opening bracket, after which one is due.
    #[inline]
    pub(super) fn operand(&mut self) -> Result<Option<Operand>, Fault> {
        if !self.next.can_start_term() {
            return Err(self.term_expected());
        }
        let token = self.take()?;
        let term = match token.kind {
            TokenKind::Variable => {
                let var = self.variable(&self.lexer.text[token.span()]);
                if self.at_dict() {
                    return self.open_dict(self.primary(var, token.start));
                }
                var
            }
            TokenKind::Number(number) => {
                number.build(self.store, false).map_err(|why| why.at(token.span()))?
            }
            TokenKind::Quoted { quote: '"', .. } => self.text(&token, self.syntax.double_quotes)?,
            TokenKind::Quoted { quote: '`', .. } => {
                self.text(&token, self.syntax.back_quotes.ok_or(Problem::BackQuotes.at(token.span()))?)?
            }
            TokenKind::Open('[') if self.next.kind == TokenKind::Close(']') => {
                return self.empty_brackets(atom::NIL);
            }
            TokenKind::Open('{') if self.next.kind == TokenKind::Close('}') => {
                return self.empty_brackets(atom::CURLY);
            }
            TokenKind::Open(open) => {
                self.open(Shape::opened_by(open), token.start);
                return Ok(None);
            }
            _ => return self.named(&token),
        };
        Ok(Some(self.primary(term, token.start)))
    }

    /// A term of priority 0 that ends with the last token.
    #[inline]
    pub(super) fn primary(&self, term: Cell, start: usize) -> Operand {
        Operand { term, priority: 0, start, end: self.last.end }
    }

    pub(super) fn variable(&mut self, name: &'t str) -> Cell {
        if name == "_" {
            return self.store.new_var();
        }
        let (cell, occurrences) =
            self.work.variables.entry(name).or_insert_with(|| (self.store.new_var(), 0));
        *occurrences += 1;
        *cell
    }

    fn text(&mut self, token: &Token, quotes: Quotes) -> Result<Cell, Fault> {
        let text = self.lexer.meaning(token);
        let is_list = matches!(quotes, Quotes::Codes | Quotes::Chars);
        self.reserve(if is_list { text.len() * 2 } else { text.len() / size_of::<Cell>() })?;
        Ok(match quotes {
            Quotes::String => self.store.string(&text),
            Quotes::Atom => self.store.atom(&text),
            Quotes::Codes => {
                self.store.list_with_tail(text.chars().map(|c| Cell::count(c as usize)), Cell::NIL)
            }
            Quotes::Chars => {
                let chars: Vec<Cell> =
                    text.chars().map(|c| self.store.atom(c.encode_utf8(&mut [0; 4]))).collect();
                self.store.list(&chars)
            }
        })
    }

    fn empty_brackets(&mut self, name: Atom) -> Result<Option<Operand>, Fault> {
        let start = self.last.start;
        self.take()?;
        if self.at_arguments() {
            self.arguments(name, start)
        } else {
            Ok(Some(self.primary(name.cell(), start)))
        }
    }

    #[inline]
    pub(super) fn at_arguments(&self) -> bool {
        self.lexer.byte_after(&self.last) == Some(b'(')
    }

    fn arguments(&mut self, name: Atom, start: usize) -> Result<Option<Operand>, Fault> {
        self.take()?;
        if self.next.kind == TokenKind::Close(')') && !self.syntax.iso {
            self.take()?;
            return Ok(Some(self.primary(name.cell(), start)));
        }
        self.open(Shape::Arguments(name), start);
        Ok(None)
    }

    /// What starts with a name: a compound term, a negative number, a prefix operator or an atom.
    #[inline]
    fn named(&mut self, token: &Token) -> Result<Option<Operand>, Fault> {
        let (name, iso) = (self.name(token)?, self.syntax.iso);
        if self.at_arguments() {
            return self.arguments(name, token.start);
        }
        if name == atom::MINUS
            && let TokenKind::Number(number) = self.next.kind
            && (iso || token.kind == TokenKind::Name && token.end == self.next.start)
        {
            let span = token.start..self.take()?.end;
            let term = number.build(self.store, true).map_err(|why| why.at(span))?;
            return Ok(Some(self.primary(term, token.start)));
        }
        if self.next.can_start_term()
            && let Some(op) = self.as_prefix(name, token)?
        {
            return self.prefix(name, op, token).map(|()| None);
        }
        if self.at_dict() {
            return self.open_dict(self.primary(name.cell(), token.start));
        }
        let is_bare = iso && self.syntax.ops.is_operator(name);
        let priority = if is_bare { BARE_OPERATOR } else { 0 };
        Ok(Some(Operand { priority, ..self.primary(name.cell(), token.start) }))
    }

    /// The prefix operator that a name is here, where the next token could start its operand.
    fn as_prefix(&mut self, name: Atom, token: &Token) -> Result<Option<Operator>, Fault> {
        let [prefix, ..] = self.syntax.ops.definitions(name);
        Ok(match prefix {
            _ if self.syntax.iso => prefix,
            // Quotes that a name does not need say that it is meant as an atom.
            _ if token.kind != TokenKind::Name && !needs_quotes(self.store.text(name)) => None,
            Some(_) if self.operator_is_next()? => None,
            Some(op) => Some(op),
            None => self.at_declaration(name)?.then_some(DECLARATION),
        })
    }

    /// Whether the next token makes an operand of the prefix operator before it, as in `- = x`.
    fn operator_is_next(&mut self) -> Result<bool, Fault> {
        let next = self.next;
        if !next.is_name() || self.lexer.byte_after(&next) == Some(b'(') {
            return Ok(false);
        }
        let name = self.name(&next)?;
        if name == atom::MINUS && self.lexer.byte_after(&next).is_some_and(|byte| byte.is_ascii_digit()) {
            return Ok(false);
        }
        Ok(match self.syntax.ops.definitions(name) {
            [None, Some(_), None] => self.operand_follows_next(),
            [None, _, postfix] => postfix.is_some(),
            [Some(_), ..] => false,
        })
    }

    /// Whether a name starts a declaration. It does only where the text would otherwise be an error, or
    /// where a spaced head such as `is(in, in)` follows.
    fn at_declaration(&mut self, name: Atom) -> Result<bool, Fault> {
        let first_word = self.taken == 2
            && matches!(&*self.work.pending, [neck] if neck.functor == Functor::new(atom::NECK, 1));
        if !first_word || !matches!(name, atom::MODE | atom::TYPE | atom::CONST) {
            return Ok(false);
        }
        let next = self.next;
        let spaced = self.last.end < next.start;
        if !next.is_name() {
            return Ok(spaced);
        }
        let following = self.name(&next)?;
        let is_head = spaced && self.lexer.byte_after(&next) == Some(b'(');
        // In `const mod = ...` the operator is a name.
        let after = self.lexer.clone().token().ok().filter(Token::is_name);
        let is_named = spaced && after.is_some_and(|after| matches!(&*self.lexer.meaning(&after), "=" | ":"));
        Ok(is_head || is_named || matches!(self.syntax.ops.definitions(following), [_, None, None]))
    }

    fn prefix(&mut self, name: Atom, op: Operator, token: &Token) -> Result<(), Fault> {
        let highest = self.highest_priority();
        if self.syntax.iso && op.priority > highest {
            return Err(Problem::PriorityClash.at(token.span()));
        }
        // Everyday Prolog lowers an operator to fit, as in `X = \+ a`.
        let (priority, right) = (op.priority.min(highest), op.right().min(highest));
        self.work.pending.push(Pending {
            functor: Functor::new(name, 1),
            priority,
            right,
            start: token.start,
        });
        Ok(())
    }

    #[cold]
    fn term_expected(&self) -> Fault {
        match self.next.kind {
            TokenKind::Stop => Problem::UnfinishedClause.at(self.next.span()),
            TokenKind::EndOfText => Problem::UnfinishedClause.at(self.last.span()),
            _ => Problem::TermExpected.at(self.next.span()),
        }
    }
}
