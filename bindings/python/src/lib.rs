//! `fivefold._core`. It converts arguments and results, and every rule stays in the library.

mod brain;
mod convert;
mod engine;
mod interruptible;
mod position;
mod record;
mod self_play;
mod study;

#[pyo3::pymodule(name = "_core")]
mod module {
    #[pymodule_export]
    use super::brain::run_brain;
    #[pymodule_export]
    use super::engine::{Engine, analyze_many};
    #[pymodule_export]
    use super::position::Position;
    #[pymodule_export]
    use super::record::{Record, decode_records, save_records};
    #[pymodule_export]
    use super::self_play::decode_self_play;
    #[pymodule_export]
    use super::study::{review, solve};
    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
