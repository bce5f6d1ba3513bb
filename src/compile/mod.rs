//! The compiler: a predicate in, instructions out.
//!
//! Each clause is lowered to a flat list of operations on its own terms. `select` then decides how a call
//! finds its clauses, and `generate` turns each list into instructions, choosing registers as it goes.

mod assembler;
mod flow;
mod generate;
mod goals;
mod guards;
mod ir;
mod lower;
mod peephole;
mod select;
mod skeleton;

pub use goals::{is_inline, is_known, loop_functor};
pub use skeleton::Skeleton;

use std::sync::Arc;

use crate::code::{Code, Inlined, Instruction, Origin, PredicateId, Site};
use crate::db::{Database, Key, Predicate};
use crate::error::{Exception, Result};
use crate::term::names::atom;
use crate::term::{Atom, Cell, Functor, Store};

use assembler::{Assembler, Label};
use generate::Exits;
use lower::Ending;

/// The most loops in one block. A cyclic term can hold endlessly many.
const MOST_LOOPS: usize = 1000;

/// A predicate in plain Prolog. Each clause is a head and a body on the heap.
pub struct Definition {
    /// A clause of deterministic built-ins that runs before one of the others is picked.
    pub prologue: Option<[Cell; 2]>,
    pub body: Body,
    /// Where each clause was read. Empty for code that backtraces leave out.
    pub origins: Vec<Option<Origin>>,
    /// Whether these are all the clauses of the predicate that the code is named for.
    pub is_whole: bool,
}

pub enum Body {
    Clauses(Vec<[Cell; 2]>),
    /// The clauses are looked up at each call.
    Stored(PredicateId),
}

impl Definition {
    pub fn single(clause: [Cell; 2]) -> Definition {
        Definition { prologue: None, body: Body::Clauses(vec![clause]), origins: Vec::new(), is_whole: false }
    }
}

/// A clause has more goals, variables or nesting than is worth compiling, or than the registers hold.
struct TooLarge;

/// A loop that has been called, and is yet to be compiled.
struct Loop {
    entry: Label,
    module: Atom,
    clause: [Cell; 2],
    /// The number of the clause that it stands in.
    within: usize,
}

/// One block of code in the making.
struct Compiler<'a> {
    store: &'a mut Store,
    db: &'a mut Database,
    assembler: Assembler,
    loops: Vec<Loop>,
    origins: &'a [Option<Origin>],
    /// The number of the clause that is being lowered.
    lowering: usize,
    /// The predicate that is being compiled.
    module: Atom,
    functor: Functor,
    is_whole: bool,
    may_inline: bool,
    inlined: Vec<Inlined>,
    sites: Vec<Site>,
}

/// Compiles a predicate. The heap is used as scratch space.
pub fn definition(
    store: &mut Store,
    db: &mut Database,
    module: Atom,
    functor: Functor,
    definition: Definition,
) -> Result<Code> {
    let may_inline = matches!(&definition.body, Body::Clauses(clauses)
        if !clauses.iter().any(|&[_, body]| lower::changes_calls(store, body)));
    let mut attempt = |as_terms| {
        let (assembler, loops, lowering, inlined, sites) = Default::default();
        let (origins, is_whole) = (&*definition.origins, definition.is_whole);
        let compiler = Compiler {
            store,
            db,
            assembler,
            loops,
            origins,
            lowering,
            module,
            functor,
            is_whole,
            may_inline,
            inlined,
            sites,
        };
        compiler.block(&definition, as_terms)
    };
    attempt(false).or_else(|TooLarge| attempt(true)).map_err(|TooLarge| {
        Exception::representation("clause_size").in_context(functor).because("a loop in it is too large")
    })
}

impl Compiler<'_> {
    /// With `as_terms`, or if it is too large, a clause is kept as one term whose body is called.
    fn block(mut self, definition: &Definition, as_terms: bool) -> Result<Code, TooLarge> {
        let Compiler { module, functor, .. } = self;
        let entry = self.assembler.new_label();
        self.assembler.bind(entry);
        self.start_clause(0);
        if let Some(prologue) = definition.prologue {
            let prologue = self.lower(module, prologue, Ending::FallThrough)?;
            self.generate(&prologue.parameters, &prologue.ops, Exits::default())?;
        }
        match &definition.body {
            &Body::Stored(predicate) => {
                self.assembler.emit(Instruction::CallClauses { predicate, arity: functor.arity() as u16 });
            }
            Body::Clauses(clauses) if functor.name() == atom::AGAIN => {
                self.loops.extend(clauses.first().map(|&clause| Loop { entry, module, clause, within: 0 }));
            }
            Body::Clauses(clauses) => {
                let lowered = clauses.iter().enumerate().map(|(number, &clause)| {
                    self.lowering = number;
                    let lowered =
                        if as_terms { Err(TooLarge) } else { self.lower(module, clause, Ending::Return) };
                    lowered.unwrap_or_else(|TooLarge| self.lower_as_term(module, clause))
                });
                let lowered: Vec<_> = lowered.collect();
                self.select(&lowered)?;
            }
        }
        for _ in 0..MOST_LOOPS {
            let Some(Loop { entry, module, clause, within }) = self.loops.pop() else {
                return Ok(self.finish());
            };
            self.lowering = within;
            let clause = self.lower(module, clause, Ending::Loop(entry))?;
            self.assembler.bind(entry);
            self.start_clause(within);
            self.generate(&clause.parameters, &clause.ops, Exits::default())?;
        }
        Err(TooLarge)
    }

    fn finish(mut self) -> Code {
        let own = self.own_id();
        let mut code = self.assembler.finish(self.module, self.functor);
        own.inspect(|&own| peephole::shorten_recursion(&mut code.instructions, own));
        Code { inlined: self.inlined.into(), sites: self.sites.into(), ..code }
    }

    /// The name by which the code can call itself, if that leads nowhere else.
    fn own_id(&mut self) -> Option<PredicateId> {
        self.plain_predicate(self.module, self.functor).filter(|_| self.is_whole)?;
        Some(self.db.id(Key::new(self.module, self.functor)))
    }

    /// A static predicate of the module that is being compiled, if a call does nothing but run its clauses.
    fn plain_predicate(&self, module: Atom, functor: Functor) -> Option<&Predicate> {
        let ((_, found), declarations) = (self.db.find(module, functor)?, self.db.declarations());
        let is_plain = module == self.module
            && self.may_inline
            && !found.dynamic
            && !found.multifile
            && found.meta.is_none()
            && !declarations.is_watched
            && declarations.pair_form(module, functor).is_none()
            && declarations.answer_modes(module, functor).is_none()
            && !declarations.is_det(module, functor);
        is_plain.then_some(found)
    }

    /// Notes that the code is right only for as long as a name means the clauses that it does now.
    fn assume(&mut self, module: Atom, functor: Functor) {
        let is_known = self.inlined.iter().any(|own| (own.module, own.functor) == (module, functor));
        if let Some((_, found)) = self.db.resolve(module, functor).filter(|_| !is_known) {
            self.inlined.push(Inlined { module, functor, clauses: Arc::downgrade(found.clauses()) as _ });
        }
    }

    fn start_clause(&mut self, number: usize) {
        if let Some(&origin) = self.origins.get(number) {
            self.assembler.start_clause(origin);
        }
    }
}
