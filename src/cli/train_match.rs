//! `fivefold train match`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::BoardArguments;
use super::train_options::{AllowanceArguments, given_or_embedded, overrides_from};
use crate::engine::Engine;
use crate::eval::Evaluator;
use crate::game::Game;
use crate::job::progress::note;
use crate::record::openings;
use crate::tournament::Estimate;
use crate::train::game_pair::{level_opening, play_match};

const USUAL_PAIRS: u64 = 1000;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    board: BoardArguments,
    /// The book. Each opening is played once with each colour [default: random, level openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Picks the random openings
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "openings")]
    seed: u64,
    /// How many openings to play [default: the whole book, or 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pairs: Option<u64>,
    #[command(flatten)]
    allowance: AllowanceArguments,
    /// The challenger's weights [default: the embedded ones]
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The challenger's tunables, such as razor_per_ply=180,skip_depth=100
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
    set: Vec<String>,
    /// Its opponent's weights [default: the embedded ones]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let BoardArguments { rule, size } = self.board;
        let evaluator = |path: Option<&Path>| {
            given_or_embedded(path, rule, size).map(|weights| Arc::new(Evaluator::new(weights)))
        };
        let evaluators = [evaluator(self.weights.as_deref())?, evaluator(self.against.as_deref())?];
        let overrides = overrides_from(self.set.iter().map(String::as_str))?;
        let mut book = None;
        if let Some(path) = &self.openings {
            let (openings, warning) = openings::read(path, rule, size)?;
            warning.iter().for_each(|warning| note(&format!("note: {warning}")));
            // An opening played again would give the same games, and a false certainty.
            let enough = self.pairs.is_none_or(|pairs| pairs <= openings.len() as u64);
            ensure!(enough, "the book has only {} openings", openings.len());
            book = Some(openings);
        }
        let pairs =
            self.pairs.unwrap_or(book.as_ref().map_or(USUAL_PAIRS, |book| book.len() as u64));

        let engines = || {
            let mut engines = evaluators.each_ref().map(Engine::with_evaluator);
            engines[0].set_overrides(overrides.clone());
            engines
        };
        let opening = |judge: &mut Engine, pair| match &book {
            Some(book) => {
                Game::from_opening(rule, size, &book[pair as usize]).expect("the book was checked")
            }
            None => level_opening(judge, self.seed, pair, rule, size),
        };
        let results = play_match(engines, opening, pairs, self.allowance.allowance());
        let estimate = Estimate::of(&results).context("a match needs a pair of games")?;
        let [losses, draws, wins] = results.games;
        Ok(writeln!(
            stdout(),
            "{estimate} Elo in {} games: +{wins} ={draws} -{losses}",
            results.count()
        )?)
    }
}
