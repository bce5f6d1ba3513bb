//! What a program can learn about a predicate.

use super::alternatives::each_row;
use crate::db::{MetaArg, Predicate};
use crate::error::Result;
use crate::load;
use crate::machine::Flow;
use crate::system::{Builtin, Construct, Prolog};
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor};

pub const BUILTINS: &[Builtin] = &[control!(
    "predicate_property(:Head, ?Property)",
    predicate_property,
    "The predicate is defined, visible, built_in, system, iso, static, dynamic, multifile, discontiguous, \
     tabled, exported, or has an imported_from, meta_predicate, file, line_count, number_of_clauses or number_of_rules."
)];

#[rustfmt::skip]
const PROPERTIES: &[&str] = &[
    "visible", "built_in", "system", "static", "dynamic", "multifile", "discontiguous", "exported", "imported_from",
    "meta_predicate", "file", "line_count", "number_of_clauses", "number_of_rules", "iso", "tabled", "defined",
];

/// A meta-interpreter may step into these. The rest of the library counts as built in.
const OPEN_LIBRARIES: &[&str] = &["lists", "apply", "pairs", "assoc", "ordsets"];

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
            m.db().builtin(functor).map(|it| Definition::Native(m.host.builtins[usize::from(it.id.0)]))
        })
        .or_else(|| {
            Construct::find(m.store.text(functor.name()), functor.arity()).map(Definition::Construct)
        });
    Ok(if found.is_none() && load::autoload(m, module, functor)? { clauses(m) } else { found })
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
        let is_open =
            || OPEN_LIBRARIES.contains(&self.home(m)) && m.store.text(self.functor.name()) != "memberchk";
        self.predicate().is_none_or(|it| m.db().is_library(it.key.module) && !it.dynamic && !is_open())
    }

    fn property(&self, m: &mut Prolog, name: &str) -> Option<Cell> {
        let predicate = self.predicate();
        let holds = match name {
            "defined" | "visible" => true,
            "built_in" | "system" => self.is_built_in(m),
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
        let clauses = self.predicate().filter(|_| !self.is_built_in(m)).map(Predicate::clauses);
        let origin = || clauses?.iter().next()?.1.origin;
        match name {
            "imported_from" if self.is_built_in(m) => Some(atom::SYSTEM.cell()),
            "imported_from" if self.predicate()?.key.module != self.module => {
                let home = self.home(m).to_owned();
                Some(m.store.atom(&home))
            }
            "meta_predicate" => self.meta_arguments(m).map(|args| m.store.compound(self.functor, &args)),
            "file" => Some(origin()?.file.cell()),
            "line_count" => Some(Cell::int(origin()?.line.into())),
            "number_of_clauses" => Some(Cell::count(clauses?.len())),
            "number_of_rules" => Some(Cell::count(clauses?.iter().filter(|(_, it)| !it.is_fact()).count())),
            _ => None,
        }
    }

    fn meta_arguments(&self, m: &mut Prolog) -> Option<Vec<Cell>> {
        let (arity, data) = (self.functor.arity(), m.store.atom("?"));
        match &self.definition {
            Definition::Clauses(predicate) => {
                let specifiers = predicate.meta.as_ref()?.iter().map(|arg| match *arg {
                    MetaArg::Data => data,
                    MetaArg::Qualified => atom::COLON.cell(),
                    MetaArg::Goal(missing) => Cell::int(missing.into()),
                });
                Some(specifiers.collect())
            }
            Definition::Construct(_) if self.functor.name() == atom::CALL => {
                Some((0..arity).map(|n| if n == 0 { Cell::count(arity - 1) } else { data }).collect())
            }
            Definition::Construct(construct) if construct.modes().any(|mode| mode == ":") => {
                let specifier = |mode| if mode == ":" { Cell::int(0) } else { m.store.atom(mode) };
                Some(construct.modes().map(specifier).collect())
            }
            _ => None,
        }
    }
}
