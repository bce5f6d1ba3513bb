//! Chains such as `Units[I].health`, which select from arrays and dicts.

use super::operations::Place;
use super::{Task, Writer};
use crate::syntax::Fixity;
use crate::syntax::chars::is_word;
use crate::term::names::{atom, functor};
use crate::term::{Atom, Cell};

/// An index that is written after a dot.
enum Selector<'a> {
    Key(Cell),
    Function(Atom, &'a [Cell]),
}

impl<'a> Writer<'a> {
    /// Writes a whole chain, since what it starts with decides the form of all its parts.
    pub(super) fn subscripts(&mut self, mut root: Cell, index: Cell, depth: usize) {
        let mut indices = vec![index];
        while depth + indices.len() <= self.max_depth
            && !self.names.contains_key(&self.store.deref(root))
            && let Some([inner, index]) = self.store.args_of(root, functor::SUBSCRIPT)
            && indices.len() < self.store.heap_top()
        {
            indices.push(index);
            root = inner;
        }
        let root = self.store.deref(root);
        let is_constant = |name| is_word(self.store.text(name)) && !self.syntax.ops.is_operator(name);
        let is_readable = self.is_variable(root)
            || match self.selector(indices[indices.len() - 1]) {
                Some(_) => self.is_written_as_dict(root),
                None => root.as_atom().is_some_and(is_constant),
            };
        for (level, &index) in indices.iter().enumerate() {
            let (depth, punctuation) = (depth + level, Task::Punctuation);
            let whole = Task::Term(index, Place::ARGUMENT, depth);
            match self.selector(index) {
                _ if !is_readable => {
                    self.name(atom::SUBSCRIPT);
                    self.tokens.punctuation("(");
                    self.tasks.extend([punctuation(")"), whole, punctuation(self.comma)]);
                }
                Some(Selector::Key(key)) => {
                    self.tasks.extend([Task::Term(key, Place::ARGUMENT, depth), punctuation(".")])
                }
                Some(Selector::Function(name, args)) => {
                    self.tasks.extend(args.is_empty().then_some(punctuation(")")));
                    self.push_arguments(args, depth);
                    self.tasks.extend([punctuation("("), Task::Name(name), punctuation(".")]);
                }
                None => self.tasks.extend([punctuation("]"), whole, punctuation("[")]),
            }
        }
        self.tasks.push(Task::Term(root, Place::ARGUMENT, depth + indices.len() - 1));
    }

    fn selector(&self, index: Cell) -> Option<Selector<'a>> {
        let (store, is_unnamed) = (self.store, |term| !self.names.contains_key(&self.store.deref(term)));
        let is_free =
            [Fixity::Infix, Fixity::Postfix].iter().all(|&it| self.syntax.ops.get(atom::DOT, it).is_none());
        match store.callable(index).filter(|_| is_free && is_unnamed(index))? {
            (functor::FIELD, &[key]) => {
                let is_name = store.deref(key).as_atom().is_some_and(|name| is_word(store.text(name)));
                (is_name || self.is_variable(key)).then_some(Selector::Key(key))
            }
            (functor::FUNCTION, &[call]) => {
                let (called, args) = store.callable(call).filter(|_| is_unnamed(call))?;
                is_word(store.text(called.name())).then_some(Selector::Function(called.name(), args))
            }
            _ => None,
        }
    }
}
