//! One person's game or study, for every front end.
//!
//! A `Session` is opened from a `Source` and changed by `EditStep`s. The same source and steps always
//! give the same session, so they are all that a front end needs to store. A front end draws the
//! session's `View`, runs the `Job` that the view asks for, and decides nothing.
//!
//! A new feature takes up to three things: a variant of `Edit` if it changes what is stored, a variant
//! of `Job` if it needs the engine, and a file in `view/` for what it shows.

mod apply;
mod archive;
#[cfg(feature = "tools")]
mod background;
mod cursor;
mod defaults;
mod document;
mod editing;
mod export;
mod history;
mod json;
mod open;
mod places;
mod play;
mod puzzle_jobs;
mod request;
mod schedule;
mod set_up;
mod state;
#[cfg(test)]
mod tests;
mod thinker;
mod training;
mod turn;
mod version_1;
mod view;

#[cfg(feature = "tools")]
pub(crate) use self::{
    background::Background,
    defaults::MAX_FILE_BYTES,
    export::Extent,
    json::{Reply, setting_name},
    request::{Edit, EditStep, NewGame},
    state::Session,
    thinker::{Found, Job, Report},
    view::{View, play::Task},
};
pub use self::{json::JsonSession, thinker::Thinker};
