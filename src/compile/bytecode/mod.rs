//! From a procedure to code.

mod assembler;
mod generate;
mod peephole;

use super::ir::{Body, Filter, Next, Node, Procedure, TooLarge};
use crate::code::{Code, Instruction, Offset};
use crate::db::Database;
use crate::term::Store;

use assembler::{Assembler, Label};
use generate::{Block, Exits};

/// The heap is used as scratch space, and the database gives predicates their numbers.
pub fn emit(store: &mut Store, db: &mut Database, procedure: Procedure) -> Result<Code, TooLarge> {
    let Procedure { key, is_plain, terms, prologue, body, loops, sites } = procedure;
    let (mut assembler, arity) = (Assembler::default(), key.functor.arity() as u16);
    let labels = loops.iter().map(|_| assembler.new_label()).collect();
    let mut block = Block { store, db, terms: &terms, assembler, loops: labels };
    if let Some(prologue) = &prologue {
        block.generate(prologue, Exits::default())?;
    }
    match body {
        Body::Stored(predicate) => block.assembler.emit(Instruction::CallClauses { predicate, arity }),
        Body::Selection(nodes) if nodes.is_empty() => block.assembler.emit(Instruction::Fail),
        Body::Selection(nodes) => selection(&mut block, &nodes, arity)?,
        Body::Loop => {}
    }
    for (number, clause) in loops.iter().enumerate() {
        block.assembler.bind(block.loops[number]);
        block.generate(clause, Exits::default())?;
    }
    let mut code = block.assembler.finish(key.module, key.functor);
    peephole::shorten_cases(&mut code.instructions);
    if is_plain {
        // Where both are for one instruction, the patch of a shortcut comes last.
        let recursions = peephole::shorten_recursion(&mut code.instructions, db.id(key));
        code.patches = recursions.into_iter().chain(code.patches).collect();
    }
    Ok(Code { sites: sites.into(), ..code })
}

fn selection(block: &mut Block, nodes: &[Node], saved: u16) -> Result<(), TooLarge> {
    let labels: Vec<Label> = nodes.iter().map(|_| block.assembler.new_label()).collect();
    let label = |next: Next| next.map_or(Offset::FAIL, |node| labels[node]);
    for (node, &start) in nodes.iter().zip(&labels) {
        block.assembler.bind(start);
        match *node {
            Node::Clause { ref clause, next_clause, undecided } => block
                .generate(clause, Exits { next_clause: label(next_clause), undecided: label(undecided) })?,
            Node::Switch { arg, var, list, other, ref cases } => {
                let cases = cases.iter().map(|&(key, next)| (key, label(next)));
                block.assembler.switch(arg as u8, [var, list, other].map(label), cases);
            }
            Node::Tries { filter, ref clauses } => {
                if let Some((filter, next)) = filter {
                    block.assembler.emit(filtering(filter, label(next)));
                }
                for (position, target) in clauses.iter().map(|&node| labels[node]).enumerate() {
                    block.assembler.emit(match position {
                        0 => Instruction::Try { saved, target },
                        _ if position + 1 < clauses.len() => Instruction::Retry { saved, target },
                        _ => Instruction::Trust { saved, target },
                    });
                }
            }
        }
    }
    Ok(())
}

fn filtering(filter: Filter, or: Label) -> Instruction {
    match filter {
        Filter::Key { part, key } => Instruction::TryIfKey { part, key, or },
        Filter::Alike { part, arg } => Instruction::TryIfAlike { part, arg, or },
        Filter::Along { list, position, arg } => Instruction::TryAlong { list, position, arg, or },
    }
}
