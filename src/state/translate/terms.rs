//! Terms: each variable becomes its present value, and each subscript a goal before the one it is in.

use super::{Style, Translator};
use crate::arith::is_evaluable;
use crate::db::Type;
use crate::state::goals::{lambda, parts, path, selects};
use crate::state::mistakes::Problem;
use crate::state::numbers::SIZE_OF;
use crate::state::types::misfit;
use crate::term::names::{atom, functor};
use crate::term::{Cell, Functor};

/// The most subterms that are rebuilt for one argument, which ends a cyclic one.
const MOST_SUBTERMS: usize = 4_000_000;

/// What a goal does with a term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// It may bind the term's variables.
    Any,
    /// The same, inside a clause that is data: a subscript stays as it is.
    Quoted,
    /// It evaluates the term, which therefore binds nothing.
    Evaluate,
}

enum Step {
    Visit(Cell, Use),
    /// Takes the arguments from the stack of values.
    Build(Functor),
    /// Takes the value of this array from there.
    Size(Cell),
    /// Takes an array and an index from there.
    Element(Cell),
}

impl Translator<'_> {
    /// Notes that a goal may have bound the variables of a term.
    pub(super) fn see_all(&mut self, term: Cell) {
        self.store.for_each_var(term, |var| self.scope.see(var).may_be_bound = true);
    }

    pub(super) fn note_read(&mut self, var: Cell) {
        self.read.extend(self.scope.get(var).into_iter().flat_map(|binding| &binding.assignments));
    }

    /// Notes that the goals so far cannot succeed while a term has an unbound variable.
    pub(super) fn note_bound(&mut self, term: Cell) {
        self.store.for_each_var(term, |var| {
            if self.scope.get(var).is_some() {
                self.scope.see(var).is_surely_bound = true;
            }
        });
    }

    /// Complains if a term is a variable that nothing could have bound.
    pub(super) fn require_value(&mut self, place: Cell, problem: Problem) {
        let var = self.store.deref(place);
        if var.is_var() && !self.scope.may_be_bound(var) && !self.scope.is_stranded(var) {
            self.complain(problem, place);
        }
    }

    pub(super) fn check_literal(&mut self, place: Cell, kind: &Type) {
        if let Some((place, kind)) = misfit(self.store, self.db.types(), kind, place) {
            self.complain(Problem::Misfit(kind.clone()), place);
        }
    }

    pub(super) fn term(&mut self, term: Cell, used: Use) -> Cell {
        self.term_into(term, used, None)
    }

    /// As [`Translator::term`]. If the term is a subscript, its element is read straight into `result`.
    pub(super) fn term_into(&mut self, term: Cell, used: Use, result: Option<Cell>) -> Cell {
        let is_inert = |term: Cell| {
            !term.is_var()
                && !self.store.is_struct(term, functor::SUBSCRIPT)
                && lambda(self.store, term).is_none()
        };
        if used != Use::Evaluate && !self.store.any_subterm(term, |term| !is_inert(term)) {
            return self.store.deref(term);
        }
        let (mut steps, mut values) = (vec![Step::Visit(term, used)], Vec::new());
        for _ in 0..MOST_SUBTERMS {
            let value = match steps.pop() {
                None => return values[0],
                Some(Step::Visit(place, used)) => self.visit(place, used, &mut steps),
                Some(Step::Build(functor)) => {
                    let args = values.split_off(values.len() - functor.arity());
                    Some(self.build(functor, &args))
                }
                Some(Step::Size(written)) => values.pop().map(|array| self.size_of(written, array)),
                Some(Step::Element(subscript)) => {
                    let operands = values.split_off(values.len() - 2);
                    Some(self.element(
                        subscript,
                        [operands[0], operands[1]],
                        result.filter(|_| steps.is_empty()),
                    ))
                }
            };
            values.extend(value);
        }
        self.complain(Problem::TooLarge, term);
        term
    }

    /// Gives the value of a term, or schedules the steps that will.
    fn visit(&mut self, place: Cell, used: Use, steps: &mut Vec<Step>) -> Option<Cell> {
        let term = self.store.deref(place);
        if term.is_var() {
            return Some(self.variable(place, used));
        } else if let Some(name) = term.as_atom().filter(|_| used == Use::Evaluate) {
            return Some(self.named_number(place, name));
        } else if let Some([parameters, body]) = lambda(self.store, term).filter(|_| used == Use::Any) {
            return Some(self.lambda(term, parameters, body));
        }
        let Some((functor, args)) = parts(self.store, term).filter(|_| term.is_compound()) else {
            return Some(term);
        };
        if let Some(&element) = self.deferred.get(&term) {
            return Some(element);
        } else if functor == functor::SUBSCRIPT && used != Use::Quoted {
            let selects = selects(self.store, args[1]);
            if !selects {
                self.require_value(args[0], Problem::UnboundArray);
            }
            let index_use =
                if selects || self.store.deref(args[1]).is_var() { Use::Any } else { Use::Evaluate };
            steps.extend([
                Step::Element(term),
                Step::Visit(args[1], index_use),
                Step::Visit(args[0], Use::Any),
            ]);
        } else if functor == SIZE_OF && used == Use::Evaluate {
            steps.extend([Step::Size(args[0]), Step::Visit(args[0], Use::Any)]);
        } else {
            let inside = match used {
                _ if functor == functor::NECK => Use::Quoted,
                Use::Evaluate if !is_evaluable(functor) => Use::Any,
                _ => used,
            };
            steps.push(Step::Build(functor));
            steps.extend(args.into_iter().rev().map(|arg| Step::Visit(arg, inside)));
        }
        None
    }

    fn variable(&mut self, place: Cell, used: Use) -> Cell {
        let var = self.store.deref(place);
        if self.scope.is_stranded(var) {
            self.complain(Problem::Stranded, place);
            self.scope.stranded.shift_remove(&var);
        }
        self.note_read(var);
        if used != Use::Evaluate {
            self.see_all(var);
        }
        self.scope.value(var)
    }

    fn element(&mut self, subscript: Cell, [array, index]: [Cell; 2], result: Option<Cell>) -> Cell {
        let (root, indices) = path(self.store, subscript);
        let (written_index, root_term) = (indices[indices.len() - 1], self.store.deref(root));
        self.check_index(root_term, &indices);
        let is_constant = indices.len() == 1 && root_term.as_atom().is_some_and(|name| name != atom::ARRAY);
        let array = if is_constant { self.constant(root) } else { array };
        let element = result.unwrap_or_else(|| self.store.new_var());
        if selects(self.store, written_index) {
            self.select(subscript, written_index, [array, index, element]);
            return element;
        }
        let functor = match self.style {
            Style::InPlace if self.scope.is_surely_bound(self.store.deref(written_index)) => functor::ELEMENT,
            Style::InPlace | Style::Expansion => functor::ANY_ELEMENT,
            Style::Reading => functor::ARRAY_GET,
        };
        self.emit_for(subscript, functor, &[array, index, element]);
        self.note_bound(written_index);
        element
    }

    /// Emits the goal that reads a field of a dict, or applies a function to it.
    pub(super) fn select(&mut self, subscript: Cell, written: Cell, [dict, index, value]: [Cell; 3]) {
        let key = self.store.args_of(written, functor::FIELD).map(|[key]| key);
        let inner = self.store.places(self.store.deref(index)).get(0).map_or(index, |at| self.store.get(at));
        match key {
            Some(key) if self.style == Style::InPlace && self.scope.is_surely_bound(key) => {
                self.emit_for(subscript, functor::ELEMENT, &[dict, index, value])
            }
            None if !self.store.deref(inner).is_compound() => {
                self.emit_for(subscript, functor::DICT_FUNCTION, &[dict, inner, value])
            }
            _ => self.emit_for(subscript, Functor::new(atom::DOT, 3), &[dict, inner, value]),
        }
        self.note_bound(key.unwrap_or(Cell::NIL));
    }

    pub(super) fn constant(&mut self, place: Cell) -> Cell {
        let (name, value) = (self.store.deref(place).as_atom().unwrap_or(atom::NIL), self.store.new_var());
        let fact = Functor::new(name, 1);
        let is_visible = |owner| self.db.home(self.module, fact) == Some(owner);
        match self.db.constant(self.module, name) {
            Ok((_, number, _)) if self.style == Style::InPlace => {
                self.emit(functor::CONSTANT, &[Cell::int(number.into()), value])
            }
            Ok((owner, ..)) if is_visible(owner) => self.emit(fact, &[value]),
            Ok((owner, ..)) => {
                let goal = self.build(fact, &[value]);
                self.emit(functor::COLON, &[owner.cell(), goal]);
            }
            Err(why) => self.complain(Problem::UnknownConstant.unless_ambiguous(why), place),
        }
        value
    }

    /// The declared type of a variable or a constant, so many subscripts down.
    pub(super) fn declared_type(&self, root: Cell, depth: usize) -> Type {
        let declarations = self.db.types();
        let constant = || Some(&self.db.constant(self.module, root.as_atom()?).ok()?.2.kind);
        let kind =
            self.typed.get(&root).and_then(|&check| declarations.checked_type(check)).or_else(constant);
        (0..depth).fold(kind.unwrap_or(&Type::Term), |kind, _| declarations.element(kind)).clone()
    }

    /// Checks the last of some indices, if it is a literal and its array's type has an index type.
    pub(super) fn check_index(&mut self, root: Cell, indices: &[Cell]) {
        if let Some((&last, outer)) =
            indices.split_last().filter(|(last, _)| self.store.deref(**last).is_int())
            && let Type::Array { index: Some(index), .. } =
                self.db.types().unfold(&self.declared_type(root, outer.len()))
        {
            self.check_literal(last, index);
        }
    }

    /// A lambda is a term like any other, but the subscripts in its body belong to that body.
    fn lambda(&mut self, lambda: Cell, parameters: Cell, body: Cell) -> Cell {
        let parameters = self.term(parameters, Use::Any);
        let was_in_lambda = std::mem::replace(&mut self.is_in_lambda, true);
        let body = self.goal_argument(body, lambda);
        self.is_in_lambda = was_in_lambda;
        self.build(Functor::new(atom::SHIFT_RIGHT, 2), &[parameters, body])
    }
}
