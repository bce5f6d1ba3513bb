//! Assigning to a variable or an element, by `:=` or through an `inout` argument.

use super::terms::Use;
use super::{Style, Translator, Wanted};
use crate::db::{Check, Type};
use crate::state::goals::{is_arithmetic, path, selects};
use crate::state::mistakes::Problem;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor, Store};

/// A variable or an element of it, whose indices have been read.
pub struct Target {
    pub var: Cell,
    indices: Vec<Cell>,
    /// The indices as the source has them.
    written: Vec<Cell>,
    /// The subscript that ends in each of them.
    subscripts: Vec<Cell>,
}

impl Target {
    pub fn is_whole(&self) -> bool {
        self.indices.is_empty()
    }
}

impl Translator<'_> {
    pub(super) fn assignment(&mut self, place: Cell, source: Cell, wanted: &[Wanted]) {
        let Some(target) = self.target(place, Problem::NotAssignable, Some(source)) else { return };
        let kind = self.declared_type(target.var, target.indices.len());
        let is_evaluated = is_arithmetic(self.store, source);
        if !is_evaluated {
            self.check_literal(source, &kind);
        } else if matches!(
            self.db.types().unfold(&kind),
            Type::Compound(..) | Type::List(_) | Type::Array { .. }
        ) {
            self.complain(Problem::ArithmeticForCompound(kind.clone()), source);
        }
        let mut value = self.term(source, if is_evaluated { Use::Evaluate } else { Use::Any });
        let is_literal = !is_evaluated && value.is_immediate();
        let fitting = Some(&kind).filter(|kind| {
            is_literal && crate::state::types::misfit(self.store, self.db.types(), kind, value).is_none()
        });
        let is_bound =
            is_evaluated || self.scope.is_surely_bound(self.store.deref(source)) && !value.is_var();
        if is_evaluated || target.is_whole() {
            let wanted = if self.needs_check(&target, fitting) { &[] } else { wanted };
            let result =
                if target.is_whole() { self.next_version(target.var, wanted) } else { self.store.new_var() };
            self.emit(if is_evaluated { functor::IS } else { functor::UNIFY }, &[result, value]);
            value = result;
        }
        if is_evaluated {
            self.note_bound(source);
        }
        target.written.iter().for_each(|&index| self.note_bound(index));
        self.store_result(&target, value, fitting, wanted);
        let binding = self.scope.see(target.var);
        binding.is_surely_bound |= is_bound;
        binding.assignments = vec![place];
    }

    /// Reads the indices of a place that is about to be updated, before `source` is read.
    pub(super) fn target(&mut self, place: Cell, otherwise: Problem, source: Option<Cell>) -> Option<Target> {
        let (root, written) = path(self.store, place);
        let var = self.store.deref(root);
        let has_function =
            written.iter().any(|&index| self.store.args_of::<1>(index, functor::FUNCTION).is_some());
        if self.is_in_lambda || !var.is_var() || has_function {
            let is_constant = var.as_atom().is_some_and(|name| self.db.constant(self.module, name).is_ok());
            let problem = if is_constant {
                Problem::AssignedConstant
            } else if var.is_var() && !has_function {
                Problem::AssignedInLambda
            } else {
                otherwise
            };
            self.complain(problem, place);
            self.see_all(place);
            return None;
        }
        if !written.is_empty() {
            self.require_value(root, Problem::UnboundArray);
        }
        if !written.is_empty() || source.is_none() {
            self.term(root, Use::Any);
        }
        let array_of = |&it: &Cell| Some(self.store.args_of::<2>(it, functor::SUBSCRIPT)?[0]);
        let mut subscripts: Vec<Cell> =
            std::iter::successors(Some(self.store.deref(place)), array_of).take(written.len()).collect();
        subscripts.reverse();
        let mut target = Target { var, indices: Vec::new(), written: written.clone(), subscripts };
        for (n, &index) in written.iter().enumerate() {
            self.check_index(var, &written[..=n]);
            let key_in =
                |store: &Store, it| store.args_of(it, functor::FIELD).map_or(store.deref(it), |[key]| key);
            let source_var = key_in(self.store, index);
            let is_bound = self.scope.is_surely_bound(source_var)
                && !self.store.is_struct(source_var, functor::SUBSCRIPT);
            let mut value = self.term(index, Use::Evaluate);
            if is_arithmetic(self.store, index) && (written.len() > 1 || source.is_none()) {
                // The index is needed twice, and is to be evaluated once.
                let expression = std::mem::replace(&mut value, self.store.new_var());
                self.emit(functor::IS, &[value, expression]);
            }
            target.indices.push(value);
            // Reading an element would give an unbound index its values, but a target may not have one.
            let is_read_first =
                source.is_none_or(|source| self.store.any_subterm(source, |term| term == source_var));
            if is_bound {
            } else if self.style != Style::InPlace
                && (is_read_first || n + 1 < written.len() || selects(self.store, index))
            {
                self.emit(Functor::new(atom::MUST_BE, 2), &[atom::NONVAR.cell(), key_in(self.store, value)]);
            } else if is_read_first && source.is_some() {
                self.read_target(&target);
            }
        }
        Some(target)
    }

    /// A target's variable, and what is so many subscripts down from there.
    fn rows(&mut self, target: &Target, depth: usize) -> Vec<Cell> {
        let get = if self.style != Style::Reading { functor::ELEMENT } else { functor::ARRAY_GET };
        let mut rows = vec![self.scope.value(target.var)];
        for (n, &index) in target.indices[..depth].iter().enumerate() {
            rows.push(self.store.new_var());
            match self.shown_key(index) {
                Some(_) => self.select(target.subscripts[n], index, [rows[n], index, rows[n + 1]]),
                None => self.emit_for(target.subscripts[n], get, &[rows[n], index, rows[n + 1]]),
            }
        }
        rows
    }

    /// The key of a field, if it is to be handled by the predicates on dicts.
    fn shown_key(&self, index: Cell) -> Option<Cell> {
        self.store.args_of(index, functor::FIELD).filter(|_| self.style != Style::InPlace).map(|[key]| key)
    }

    pub(super) fn read_target(&mut self, target: &Target) -> Cell {
        self.rows(target, target.indices.len())[target.indices.len()]
    }

    /// Whether a value has to be checked before it is stored, given a type that it is known to have.
    pub(super) fn needs_check(&self, target: &Target, known: Option<&Type>) -> bool {
        let (declarations, kind) = (self.db.types(), self.declared_type(target.var, target.indices.len()));
        let kind = declarations.unfold(&kind);
        self.style != Style::Reading
            && *kind != Type::Term
            && known.is_none_or(|known| declarations.unfold(known) != kind)
    }

    /// Makes `value` the value of a target. For a whole variable, `value` is its new version.
    pub(super) fn store_result(
        &mut self,
        target: &Target,
        mut value: Cell,
        known: Option<&Type>,
        wanted: &[Wanted],
    ) {
        if let Some(&check) = self.typed.get(&target.var).filter(|_| self.needs_check(target, known)) {
            let check = Check { depth: target.indices.len().try_into().unwrap_or(u8::MAX), ..check };
            self.emit(functor::CHECK, &[value, check.to_cell()]);
        }
        if let Some((_, outer)) = target.indices.split_last() {
            let set = if self.style != Style::Reading { functor::SET_ELEMENT } else { functor::ARRAY_SET };
            for (n, row) in self.rows(target, outer.len()).into_iter().enumerate().rev() {
                let updated =
                    if n == 0 { self.next_version(target.var, wanted) } else { self.store.new_var() };
                let (subscript, index) = (target.subscripts[n], target.indices[n]);
                if let Some(key) = self.shown_key(index) {
                    // A key that is not there is an error, and an outer one has been read already.
                    if n == outer.len() {
                        let old = self.store.new_var();
                        self.select(subscript, index, [row, index, old]);
                    }
                    self.emit_for(subscript, functor::PUT_DICT, &[key, row, value, updated]);
                } else {
                    self.emit_for(subscript, set, &[row, index, value, updated]);
                }
                value = updated;
            }
        }
        self.rebind(target.var, value);
        self.scope.see(target.var).is_surely_bound = !target.is_whole();
    }

    /// Gives a source variable its next version.
    pub(super) fn rebind(&mut self, var: Cell, value: Cell) {
        let binding = self.scope.see(var);
        (binding.value, binding.may_be_bound) = (value, true);
        binding.is_surely_bound = false;
        binding.assignments.clear();
    }
}
