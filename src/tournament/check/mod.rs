//! Tells an author whether a brain will survive Piskvork and Gomocup.

mod entry;
mod manager;
mod probe;
mod run;
mod trials;
mod verdict;

pub use entry::Request;
pub use run::{check_brain, check_folder};
pub use verdict::Check;
