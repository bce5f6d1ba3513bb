//! Which values are used, where, and how much.

use crate::machine::native::context::Layout;
use crate::machine::native::ir::{Def, End, Graph, VersionId, Word};

/// How much of a parameter's weight goes to the values that are passed for it.
const INHERITED: f32 = 0.8;

pub struct Usage {
    /// For each block, what is live as it starts.
    pub live: Vec<Vec<Def>>,
    /// For each definition, about how often it is used each time that its version runs.
    pub weights: Vec<f32>,
    /// The parameter or the variable of the machine that it most likely becomes.
    pub wishes: Vec<Option<Result<(VersionId, u32), Word>>>,
}

impl Usage {
    /// Drops the operations whose results are not used.
    pub fn of(graph: &mut Graph, layout: &Layout) -> Usage {
        let defs = graph.reals.len();
        let mut usage = Usage {
            live: vec![Vec::new(); graph.blocks.len()],
            weights: vec![0.0; defs],
            wishes: vec![None; defs],
        };
        let (exits, others): (Vec<usize>, Vec<usize>) =
            (0..graph.blocks.len()).rev().partition(|&block| graph.blocks[block].chance == 0.0);
        let mut marks = vec![usize::MAX; defs];
        for block in exits.into_iter().chain(others) {
            usage.sweep(graph, block, &mut marks);
        }
        usage.weigh(graph, layout);
        usage
    }

    /// Goes back through a block. A definition is live while its mark is the block's number.
    fn sweep(&mut self, graph: &mut Graph, number: usize, marks: &mut [usize]) {
        let (block, mut live) = (&mut graph.blocks[number], Vec::new());
        let mut need = |marks: &mut [usize], def: Def| {
            if std::mem::replace(&mut marks[def.at()], number) != number {
                live.push(def);
            }
        };
        block.end.for_each_use(|def| need(marks, def));
        for next in block.end.successors() {
            self.live[next.0 as usize].iter().for_each(|&def| need(marks, def));
        }
        let mut latest_exit = None;
        block.ops.reverse();
        block.ops.retain(|&(def, op)| {
            if std::mem::replace(&mut marks[def.at()], usize::MAX) != number && op.is_pure() {
                return false;
            }
            op.for_each_use(|def| {
                need(marks, def);
                self.weights[def.at()] += block.chance;
            });
            if let Some(exit) = op.exit().filter(|it| latest_exit.replace(it.block) != Some(it.block)) {
                self.live[exit.block.0 as usize].iter().for_each(|&def| need(marks, def));
            }
            true
        });
        block.ops.reverse();
        live.retain(|def| marks[def.at()] == number);
        self.live[number] = live;
    }

    fn weigh(&mut self, graph: &Graph, layout: &Layout) {
        let (mut passes, mut likeliest) = (Vec::new(), vec![0.0; self.weights.len()]);
        let mut wish = |def: Def, chance: f32, wish| {
            if chance > likeliest[def.at()] {
                (likeliest[def.at()], self.wishes[def.at()]) = (chance, Some(wish));
            }
        };
        for block in graph.blocks.iter().filter(|block| block.chance > 0.0) {
            match &block.end {
                End::Jump(version, arguments) => {
                    for ((at, value), parameter) in
                        (0..).zip(arguments).zip(&graph.versions[version.0 as usize].parameters)
                    {
                        wish(value.def, block.chance, Ok((*version, at)));
                        passes.push((value.def, parameter.0, block.chance));
                        self.weights[value.def.at()] +=
                            if value.offset == 0 { 0.0 } else { 2.0 * block.chance };
                    }
                }
                End::Go { variables, .. } => {
                    for &(home, value) in variables.iter().filter(|it| layout.passed().contains(&it.0)) {
                        wish(value.def, block.chance, Err(home));
                        self.weights[value.def.at()] += block.chance;
                    }
                }
                end => end.for_each_use(|def| self.weights[def.at()] += block.chance),
            }
        }
        let own = self.weights.clone();
        for _ in 0..4 {
            let earlier = std::mem::replace(&mut self.weights, own.clone());
            for &(def, parameter, chance) in &passes {
                self.weights[def.at()] += INHERITED * chance * earlier[parameter.at()];
            }
        }
    }
}
