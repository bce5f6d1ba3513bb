//! The program: its clauses, modules, files, operators and flags.

mod own_flags;

topics! {
    consult,
    database,
    flags,
    grammar,
    modules,
    operators,
    predicates,
    properties,
    references,
    tries,
    vouched,
}
