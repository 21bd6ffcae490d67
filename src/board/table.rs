//! Large lookup tables.

/// Builds a table directly on the heap, since a large one would overflow the stack.
pub fn filled<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N items"))
}
