//! Terms, numbers, arrays and constraints.

topics! {
    assignment,
    attributes,
    fd,
    lists,
    numbers,
    sorting,
    state,
    structure,
    variables,
}
