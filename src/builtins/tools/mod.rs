//! What the tools in the prelude are built on.

topics! {
    debugging,
    diagnostics,
    documentation,
    expansion,
    instructions,
    statistics,
}
