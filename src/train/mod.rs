//! Learning from our own games: self-play, fitting the evaluator, tuning the search, and books.

mod adam;
mod basis;
pub mod book;
pub mod calibrate;
pub mod dataset;
pub mod fit;
pub mod game_pair;
mod labels;
mod loss;
pub mod network;
pub mod outlook;
pub mod positions;
pub mod rounds;
mod seeds;
pub mod selfplay;
pub mod sharpness;
pub mod table_sample;
pub mod test_error;
pub mod test_set;
pub mod tune;
