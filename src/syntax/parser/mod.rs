//! The operator parser: it takes an operand, then what follows one, with stacks for what is still open.

mod brackets;
mod dicts;
mod operands;

use indexmap::IndexMap;

use self::brackets::Bracket;
use super::error::{Fault, Problem};
use super::lexer::{Lexer, Token, TokenKind};
use super::slips::is_at_margin;
use super::{ARGUMENT_PRIORITY, MAX_PRIORITY, Operator, Spans, Syntax};
use crate::error::Span;
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor, Store};

/// In the standard, an atom that is an operator has a priority that no operand may have.
const BARE_OPERATOR: u16 = MAX_PRIORITY + 1;

/// How many tokens go by between looks at the budget.
const POLL_INTERVAL: usize = 4096;

/// A finished term.
#[derive(Clone, Copy)]
struct Operand {
    term: Cell,
    priority: u16,
    start: usize,
    end: usize,
}

/// A prefix or infix operator that waits for its right operand. A left one is on the stack of items.
struct Pending {
    functor: Functor,
    priority: u16,
    right: u16,
    start: usize,
}

/// The parser's stacks and findings, kept between clauses to save allocating them.
#[derive(Default)]
pub(super) struct Workspace<'t> {
    items: Vec<Cell>,
    pending: Vec<Pending>,
    brackets: Vec<Bracket>,
    /// Where the keys of the open dicts stand.
    key_spans: Vec<Span>,
    /// Each named variable's cell and number of occurrences.
    pub variables: IndexMap<&'t str, (Cell, usize), foldhash::fast::RandomState>,
    pub spans: Option<Spans>,
}

struct Parser<'a, 't> {
    store: &'a mut Store,
    syntax: &'a Syntax,
    lexer: &'a mut Lexer<'t>,
    work: &'a mut Workspace<'t>,
    /// The next token, which the lexer has already passed.
    next: Token<'t>,
    /// The token before that.
    last: Token<'t>,
    /// Where the first token starts.
    start: usize,
    taken: usize,
}

/// Reads a term and the full stop after it, which the end of the text may replace if `stop_optional`.
/// Gives `None` if there is no token left.
pub(super) fn parse<'t>(
    store: &mut Store,
    syntax: &Syntax,
    lexer: &mut Lexer<'t>,
    work: &mut Workspace<'t>,
    stop_optional: bool,
) -> Result<Option<(Cell, Span)>, Fault> {
    work.clear(store.heap_top());
    let first = lexer.token()?;
    if first.kind == TokenKind::EndOfText {
        return Ok(None);
    }
    let mut parser =
        Parser { store, syntax, lexer, work, next: first, last: first, start: first.start, taken: 0 };
    let Operand { term, end, .. } = parser.term()?;
    match parser.next.kind {
        TokenKind::Stop => Ok(Some((term, first.start..parser.next.end))),
        _ if stop_optional => Ok(Some((term, first.start..end))),
        _ => Err(Problem::MissingLastStop.at(parser.last.span())),
    }
}

impl Workspace<'_> {
    fn clear(&mut self, heap_top: usize) {
        self.items.clear();
        self.pending.clear();
        self.brackets.clear();
        self.key_spans.clear();
        // Clearing a table takes as long as the largest that it has been.
        if self.variables.capacity() > 256 {
            self.variables = IndexMap::default();
        }
        self.variables.clear();
        if let Some(spans) = &mut self.spans {
            spans.restart(heap_top);
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.items)
            + size_of_val(&*self.pending)
            + size_of_val(&*self.brackets)
            + self.spans.as_ref().map_or(0, Spans::bytes)
    }
}

impl<'t> Parser<'_, 't> {
    /// Reads up to a full stop or the end of the text.
    fn term(&mut self) -> Result<Operand, Fault> {
        let mut current = None;
        loop {
            let Some(operand) = current else {
                current = self.operand()?;
                continue;
            };
            current = match self.next.kind {
                TokenKind::Comma | TokenKind::Bar => self.separator(operand).map(|()| None)?,
                TokenKind::Close(close) => Some(self.close(close, operand)?),
                TokenKind::Stop | TokenKind::EndOfText => return self.finish(operand),
                TokenKind::Open('[') if self.at_subscript(operand) => {
                    self.open_subscript(operand).map(|()| None)?
                }
                TokenKind::Name if self.at_selection(operand) => self.open_selection(operand)?,
                _ if self.next.is_name() => self.operator(operand)?,
                _ => return Err(self.operator_expected()),
            };
        }
    }

    /// Moves on by one token, and returns the one that it passed.
    #[inline]
    fn take(&mut self) -> Result<Token<'t>, Fault> {
        self.taken += 1;
        if self.taken.is_multiple_of(POLL_INTERVAL) {
            let allowed = self
                .store
                .afford(self.work.bytes())
                .and_then(|()| self.store.budget.spend(8 * POLL_INTERVAL));
            allowed.map_err(|exhausted| Problem::Exhausted(exhausted).at(self.next.span()))?;
        }
        self.last = std::mem::replace(&mut self.next, self.lexer.token()?);
        Ok(self.last)
    }

    /// Whether the token after the next can start a term.
    fn term_follows_next(&self) -> bool {
        self.lexer.clone().token().is_ok_and(|token| token.can_start_term())
    }

    /// The same, unless that token is better taken as an infix operator, like the slash in `dynamic owns/2`.
    fn operand_follows_next(&mut self) -> bool {
        let mut lexer = self.lexer.clone();
        let Some(token) = lexer.token().ok().filter(Token::can_start_term) else { return false };
        let is_infix = token.is_name()
            && lexer.byte_after(&token) != Some(b'(')
            && matches!(
                self.syntax.ops.definitions(self.store.intern(&lexer.meaning(&token))),
                [None, Some(_), _]
            );
        !(is_infix && lexer.token().is_ok_and(|after| after.can_start_term()))
    }

    #[inline]
    fn name(&mut self, token: &Token) -> Result<Atom, Fault> {
        if token.end - token.start > POLL_INTERVAL {
            self.reserve((token.end - token.start) / size_of::<Cell>())?;
        }
        Ok(self.store.intern(&self.lexer.meaning(token)))
    }

    fn reserve(&mut self, cells: usize) -> Result<(), Fault> {
        self.store.reserve(cells).map_err(|exhausted| Problem::Exhausted(exhausted).at(self.last.span()))
    }

    /// Takes the name after an operand as an infix operator, or as a postfix one, which gives a term.
    fn operator(&mut self, left: Operand) -> Result<Option<Operand>, Fault> {
        let token = self.next;
        let name = self.name(&token)?;
        match self.syntax.ops.definitions(name) {
            // A quoted comma is only ever an atom.
            _ if name == atom::COMMA => Err(self.operator_expected()),
            [_, Some(op), postfix] if postfix.is_none() || self.term_follows_next() => {
                self.infix(name, op, left).map(|()| None)
            }
            [_, _, Some(op)] => {
                let left = self.left_operand(op, left)?;
                self.push_item(left);
                let term = self.build(Functor::new(name, 1));
                Ok(Some(Operand { term, priority: op.priority, start: left.start, end: self.take()?.end }))
            }
            _ => Err(self.operator_expected()),
        }
    }

    fn infix(&mut self, name: Atom, op: Operator, left: Operand) -> Result<(), Fault> {
        let left = self.left_operand(op, left)?;
        self.push_item(left);
        let (functor, priority) = (Functor::new(name, 2), op.priority);
        self.work.pending.push(Pending { functor, priority, right: op.right(), start: left.start });
        self.take().map(drop)
    }

    /// Applies the pending operators that bind tighter than `op`, which is the next token.
    fn left_operand(&mut self, op: Operator, operand: Operand) -> Result<Operand, Fault> {
        let left = self.reduce(operand, op.priority)?;
        if left.priority == BARE_OPERATOR {
            Err(Problem::OperatorAsOperand.at(left.start..left.end))
        } else if left.priority > op.left() || op.priority > self.highest_priority() {
            Err(self.clash())
        } else {
            Ok(left)
        }
    }

    /// Applies the pending operators in this bracket whose right operand cannot have this priority.
    #[inline]
    fn reduce(&mut self, mut operand: Operand, priority: u16) -> Result<Operand, Fault> {
        let outside = self.work.brackets.last().map_or(0, |bracket| bracket.pending);
        while self.work.pending.len() > outside
            && let Some(op) = self.work.pending.pop_if(|op| op.right < priority)
        {
            if operand.priority == BARE_OPERATOR {
                return Err(Problem::OperatorAsOperand.at(operand.start..operand.end));
            }
            self.push_item(operand);
            operand =
                Operand { term: self.build(op.functor), priority: op.priority, start: op.start, ..operand };
        }
        Ok(operand)
    }

    /// The highest priority that a term may have here.
    fn highest_priority(&self) -> u16 {
        let bracket = self.work.brackets.last();
        match self.work.pending[bracket.map_or(0, |bracket| bracket.pending)..].last() {
            Some(op) => op.right,
            None if self.syntax.iso && bracket.is_some_and(Bracket::holds_arguments) => ARGUMENT_PRIORITY,
            None => MAX_PRIORITY,
        }
    }

    #[inline]
    fn push_item(&mut self, item: Operand) {
        self.work.items.push(item.term);
        if let Some(spans) = &mut self.work.spans {
            spans.items.push(item.start..item.end);
        }
    }

    /// Builds a compound term from the last items.
    #[inline]
    fn build(&mut self, functor: Functor) -> Cell {
        let first = self.work.items.len() - functor.arity();
        let term = self.store.compound(functor, &self.work.items[first..]);
        self.work.items.truncate(first);
        if let Some(spans) = &mut self.work.spans {
            spans.note_arguments(self.store, term);
        }
        term
    }

    /// Whether the next token stands where people start a clause.
    fn at_new_clause(&self) -> bool {
        self.work.brackets.is_empty() && is_at_margin(self.lexer.text, self.start, self.next.start)
    }

    #[cold]
    fn clash(&self) -> Fault {
        if self.at_new_clause() {
            Problem::MissingStop.at(self.last.span())
        } else {
            Problem::PriorityClash.at(self.next.span())
        }
    }

    /// Why the next token cannot follow an operand.
    #[cold]
    fn operator_expected(&self) -> Fault {
        let (text, last, next) = (self.lexer.text, self.last, self.next);
        match next.kind {
            _ if self.at_new_clause() => Problem::MissingStop.at(last.span()),
            _ if self.work.brackets.is_empty() && text[last.end..next.start].contains('\n') => {
                Problem::MissingCommaOrStop.at(last.span())
            }
            TokenKind::Open('(') if last.is_name() => Problem::SpaceBeforeArguments.at(last.end..next.end),
            TokenKind::Open('(') if last.kind == TokenKind::Variable && last.end == next.start => {
                Problem::VariableAsFunctor.at(last.span())
            }
            TokenKind::Name if &text[next.span()] == "." => Problem::StopWithoutSpace.at(next.span()),
            TokenKind::Name if matches!(&text[next.span()], "+=" | "-=" | "*=" | "/=" | "//=" | "++") => {
                Problem::UpdateOperator.at(next.span())
            }
            TokenKind::Name if &text[next.span()] == "in" && opens_loop(&text[..last.start]) => {
                Problem::InInLoop.at(next.span())
            }
            TokenKind::Name if is_constraint(&text[next.span()]) => {
                Problem::ConstraintOperator.at(next.span())
            }
            _ => Problem::OperatorExpected.at(next.span()),
        }
    }
}

/// Whether a text ends in `for(`.
fn opens_loop(text: &str) -> bool {
    let before = text.trim_end().strip_suffix("for(");
    before.is_some_and(|before| !before.ends_with(|c: char| c.is_alphanumeric() || c == '_'))
}

fn is_constraint(name: &str) -> bool {
    matches!(name, "in" | "ins") || name.starts_with('#') && name.len() > 1
}
