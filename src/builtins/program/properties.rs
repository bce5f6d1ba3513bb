//! What a program can learn about a predicate.

use crate::builtins::alternatives::each_row;
use crate::db::{Label, Predicate};
use crate::error::Result;
use crate::goals::Construct;
use crate::machine::Flow;
use crate::system::{Builtin, Prolog};
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor};
use crate::{load, program};

pub const BUILTINS: &[Builtin] = &[control!(
    "predicate_property(:Head, ?Property)",
    predicate_property,
    "The predicate is defined, visible, interpreted, foreign, built_in, iso, static, dynamic, multifile, discontiguous, \
     tabled, det, ssu, exported and so on, or has an imported_from, meta_predicate, file, line_count or number_of_clauses."
)];

/// In the order that they are given. `system` and `implementation_module` have to be asked for.
#[rustfmt::skip]
const PROPERTIES: &[&str] = &[
    "interpreted", "visible", "built_in", "exported", "public", "non_terminal", "foreign", "static", "dynamic",
    "imported_from", "transparent", "meta_predicate", "file", "line_count", "volatile", "thread_local", "multifile",
    "discontiguous", "number_of_clauses", "number_of_rules", "ssu", "det", "iso", "defined", "tabled",
];

enum Definition {
    Clauses(Predicate),
    Construct(&'static Construct),
    Native(&'static Builtin),
}

/// A predicate as a module sees it.
struct Subject {
    module: Atom,
    functor: Functor,
    definition: Definition,
}

fn predicate_property(m: &mut Prolog, [qualified, property]: [Cell; 2]) -> Result<Flow> {
    let (module, head) = m.store.strip_module(m.module(), qualified);
    let is_open = |functor: Functor| functor.name() == atom::COLON && functor.arity() == 2;
    let functor = match m.store.callable(head) {
        Some((functor, _)) if !is_open(functor) => functor,
        None if !head.is_var() => return Ok(Flow::Fail),
        _ => {
            let parts = [module.cell(), head, property];
            let goal = m.store.named("$each_predicate_property", &parts);
            return Ok(Flow::Call(goal));
        }
    };
    m.read_meaning(module, functor);
    let Some(definition) = definition(m, module, functor)? else { return Ok(Flow::Fail) };
    let subject = Subject { module, functor, definition };
    if let Some((wanted, _)) = m.store.callable(property) {
        let found = subject.property(m, &m.store.atoms.shared_text(wanted.name()));
        return Ok(found.is_some_and(|found| m.store.unify(property, found)).into());
    }
    let rows: Vec<_> = PROPERTIES.iter().filter_map(|name| Some([subject.property(m, name)?])).collect();
    Ok(each_row(m, [property], rows))
}

fn definition(m: &mut Prolog, module: Atom, functor: Functor) -> Result<Option<Definition>> {
    let clauses = |m: &Prolog| m.db().resolve(module, functor).map(|(_, it)| Definition::Clauses(it.clone()));
    let found = clauses(m)
        .or_else(|| {
            m.db().builtin(functor).map(|it| Definition::Native(m.program.builtins[usize::from(it.id.0)]))
        })
        .or_else(|| Construct::find(functor).map(Definition::Construct));
    Ok(if found.is_none() && program::autoload(m, module, functor)? { clauses(m) } else { found })
}

impl Subject {
    fn predicate(&self) -> Option<&Predicate> {
        if let Definition::Clauses(predicate) = &self.definition { Some(predicate) } else { None }
    }

    /// The name of the module that defines it.
    fn home<'m>(&self, m: &'m Prolog) -> &'m str {
        let name = self.predicate().map_or("system", |predicate| m.store.text(predicate.key.module));
        name.strip_prefix("library(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(name)
    }

    fn is_built_in(&self, m: &Prolog) -> bool {
        let is_system = |name| m.db().modules().get(name).is_none_or(|it| it.is_built_in);
        self.predicate()
            .is_none_or(|it| m.db().is_library(it.key.module) && is_system(it.key.module) && !it.dynamic)
    }

    /// Whether it has no clauses, and calls no goal.
    fn is_foreign(&self) -> bool {
        match self.definition {
            Definition::Clauses(_) => false,
            Definition::Construct(_) => Construct::argument_kinds(self.functor).is_none(),
            Definition::Native(_) => true,
        }
    }

    fn property(&self, m: &mut Prolog, name: &str) -> Option<Cell> {
        let predicate = self.predicate();
        let kinds = || m.db().argument_kinds(self.module, self.functor);
        let holds = match name {
            "defined" | "visible" => true,
            "built_in" | "system" => self.is_built_in(m),
            "foreign" => self.is_foreign(),
            "interpreted" => !self.is_foreign(),
            "transparent" => kinds()?.iter().any(|kind| kind.needs_module()),
            "public" => predicate?.labels.contains(&Label::Public),
            "non_terminal" => predicate?.labels.contains(&Label::NonTerminal),
            "thread_local" => predicate?.labels.contains(&Label::ThreadLocal),
            "volatile" => predicate?.labels.contains(&Label::Volatile),
            "det" => m.db().declarations().is_det(predicate?.key.module, self.functor),
            "ssu" => program::has_matching_rules(predicate?),
            "static" => predicate.is_none_or(|it| !it.dynamic),
            "dynamic" => predicate?.dynamic,
            "multifile" => predicate?.multifile,
            "discontiguous" => predicate?.discontiguous,
            "tabled" => m.db().declarations().answer_modes(predicate?.key.module, self.functor).is_some(),
            "exported" => m.db().modules().get(self.module)?.exports.contains(&self.functor),
            "iso" => match self.definition {
                Definition::Clauses(_) => {
                    matches!(self.functor.name(), atom::BAGOF | atom::SETOF) && self.is_built_in(m)
                }
                Definition::Construct(construct) => construct.is_standard,
                Definition::Native(builtin) => builtin.is_standard,
            },
            _ => return self.value(m, name).map(|value| m.store.named(name, &[value])),
        };
        holds.then(|| m.store.atom(name))
    }

    fn value(&self, m: &mut Prolog, name: &str) -> Option<Cell> {
        let counted = self.predicate().filter(|it| it.dynamic || !it.clauses().is_empty());
        let clauses = counted.map(Predicate::clauses);
        let origin = || clauses?.iter().next()?.1.origin();
        // The program did not write the clause that follows its `=>` rules.
        let added = usize::from(counted.is_some_and(program::has_matching_rules));
        if counted.is_some_and(|it| it.dynamic)
            && matches!(name, "file" | "line_count" | "number_of_clauses" | "number_of_rules")
        {
            m.system.tables.doom();
        }
        match name {
            "imported_from" if self.predicate().is_some_and(|it| it.key.module == self.module) => None,
            "imported_from" | "implementation_module" => {
                let home = if self.is_built_in(m) { "system" } else { self.home(m) }.to_owned();
                Some(m.store.atom(&home))
            }
            "meta_predicate" => {
                let kinds = m.db().argument_kinds(self.module, self.functor)?;
                let args: Vec<Cell> = kinds.iter().map(|kind| kind.specifier(&mut m.store)).collect();
                Some(m.store.compound(self.functor, &args))
            }
            "file" => Some(load::full_name(m, origin()?.file)),
            "line_count" => Some(Cell::int(origin()?.line.into())),
            "number_of_clauses" => Some(Cell::count(clauses?.len() - added)),
            "number_of_rules" => {
                Some(Cell::count(clauses?.iter().filter(|(_, it)| !it.is_fact()).count() - added))
            }
            _ => None,
        }
    }
}
