//! `fivefold show`, `analyze` and `review`.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::convert::{contents, record_output, write_records};
use super::database_place::print_notes;
use super::force::Force;
use super::games::{Games, Selection};
use super::limits::limits;
use super::review_journal::{Effort, JournalFlag};
use super::subject::Subject;
use super::{review_all, review_page};
use crate::database::Key;
use crate::database::store::Store;
use crate::engine::{Engine, RootMoves, cores};
use crate::game::{Colour, Moves};
use crate::io::text::printable;
use crate::terminal::analysis::Analysis;
use crate::terminal::review;
use crate::tournament::Time;

pub fn show(subject: &Subject) -> Result<()> {
    let place = subject.open()?;
    let text = if subject.json { format!("{}\n", place.json()) } else { place.text() };
    Ok(stdout().write_all(text.as_bytes())?)
}

#[derive(clap::Args)]
pub struct AnalyzeArguments {
    #[command(flatten)]
    subject: Subject,
    /// How long to think; Ctrl-C stops sooner [default: 10s]
    #[arg(long, value_name = "T")]
    time: Option<Time>,
    /// Stop after this many nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// How many best moves to show
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// Show so many fifth moves to offer, no two of them mirror images
    #[arg(long, value_name = "N", conflicts_with = "lines", value_parser = clap::value_parser!(u16).range(1..))]
    fifths: Option<u16>,
    /// Add what is found to this position database, which is made if it is not there; its rule and board become the defaults
    #[arg(long, value_name = "FILE")]
    database: Option<PathBuf>,
    /// Moves to leave out, such as h8,i9; may be repeated
    #[arg(long, value_name = "CELLS")]
    exclude: Vec<Moves>,
    /// Search threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,
}

impl AnalyzeArguments {
    pub fn run(self) -> Result<()> {
        let store =
            self.database.as_deref().map(|path| Store::open_to_write(path, None)).transpose()?;
        let filter = self.subject.choices.board_filter();
        let place = match store.as_ref().map(|store| store.database.usual_board(filter)) {
            Some((rule, size)) => self.subject.open_unfinished_under(rule, size)?,
            None => self.subject.open_unfinished()?,
        };
        let position = place.replay.game.position();
        let banned: Vec<_> = self.exclude.into_iter().flat_map(|cells| cells.0).collect();
        let size = position.size();
        banned.iter().try_for_each(|&cell| size.ensure_contains(cell)).context("--exclude")?;
        let stones = Colour::BOTH.map(|colour| position.cells_of(colour).len());
        ensure!(
            self.fifths.is_none() || stones == [2, 2] && position.to_move() == Colour::Black,
            "--fifths needs a game of four moves; --move 4 takes a longer one to there"
        );
        // A position that no database can hold is refused before the search.
        store.as_ref().map(|_| Key::of(position)).transpose()?;
        if !self.subject.json {
            writeln!(stdout(), "{}", place.picture())?;
        }
        let mut engine = Engine::new();
        engine.set_threads(self.threads.map_or_else(cores, |threads| threads as usize));
        let excludes = !banned.is_empty();
        let root_moves = match self.fifths {
            Some(count) => RootMoves::fifths(count.into()),
            None => RootMoves::best(self.lines.into()).distinct(),
        };
        let root_moves = root_moves.shortening_wins().excluding(banned);
        let limits = limits(self.time, self.nodes, Duration::from_secs(10));
        let analysis = Analysis::run(&mut engine, position, limits, &root_moves)?;
        let text =
            if self.subject.json { format!("{}\n", analysis.json()) } else { analysis.text() };
        // Both printing and saving are tried, even if one of them fails.
        let printed = stdout().write_all(text.as_bytes());
        if let Some(mut store) = store {
            let game = &place.replay.game;
            print_notes(store.database.learn_search(game, &analysis.lines, excludes)?);
            print_notes(store.save_or_rescue()?);
        }
        Ok(printed?)
    }
}

#[derive(clap::Args)]
#[command(mut_arg("black", |arg| arg.hide(true)), mut_arg("white", |arg| arg.hide(true)), mut_arg("to_move", |arg| arg.hide(true)))]
pub struct ReviewArguments {
    #[command(flatten)]
    subject: Subject,
    /// Review every game of these files and folders, and sum up each player; the same command again resumes
    #[arg(long, conflicts_with_all = ["number", "count", "line", "out", "black", "white", "to_move"])]
    all: bool,
    /// The page to write
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the record again, with the verdicts as comments and the better lines as variations
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Do not judge the first N moves [default: those that the record marks as a book's or an opening rule's]
    #[arg(long, value_name = "N")]
    opening: Option<usize>,
    /// For each position; those around a mistake get four times more [default: 500ms; with --all, 30000 nodes]
    #[arg(long, value_name = "T")]
    time: Option<Time>,
    /// A node limit for each position, which makes the review repeatable
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    #[command(flatten, next_help_heading = "With --all")]
    selection: Selection,
    #[command(flatten)]
    journal: JournalFlag,
}

impl ReviewArguments {
    pub fn run(self) -> Result<()> {
        if self.all {
            let Subject { game, choices, json, flip, .. } = &self.subject;
            let games = Games::to_review(game, choices, &self.selection)?;
            let page = self
                .html
                .as_ref()
                .map(|path| self.force.page(path, review_page::is_ours, &games.files));
            let effort = Effort { time: self.time, nodes: self.nodes, opening: self.opening };
            return review_all::run(
                &games,
                effort,
                &self.journal,
                page.transpose()?,
                (*json, *flip),
            );
        }
        ensure!(
            self.selection == Selection::default() && !self.journal.is_given(),
            "--player, --colour, --since, --until and --journal need --all"
        );

        let input = [self.subject.input()];
        ensure!(
            !input[0].is_dir(),
            "{} is a folder; --all reviews every game in it",
            input[0].display()
        );
        let page = self
            .html
            .as_ref()
            .map(|path| self.force.page(path, review_page::is_ours, &input))
            .transpose()?;
        let annotated =
            self.out.as_ref().map(|path| record_output(path, self.force, &input)).transpose()?;
        let [html, out] = [&self.html, &self.out]
            .map(|path| path.as_ref().and_then(|path| std::path::absolute(path).ok()));
        ensure!(html.is_none() || html != out, "--html and --out name the same file");
        let mut place = self.subject.open_in_turns()?;
        self.subject.mention_other_games(&place);
        // A record that cannot be written is refused before the search, not after it.
        if let Some(annotated) = &annotated {
            contents(&place.collection, place.index, annotated, None)?;
        }
        let game = &place.replay.game;
        ensure!(
            place.replay.is_from_empty_board(),
            "only a game from the empty board can be reviewed"
        );
        ensure!(!game.moves().is_empty(), "the game has no moves");

        let limits = limits(self.time, self.nodes, Duration::from_millis(500));
        let given = self.opening.unwrap_or_else(|| place.record().given_stones(place.replay.node));
        let (review, rule) = (review::run(game, given, limits)?, game.position().rule());
        let mut text = review::text(&review, rule);
        if let Some(page) = &page {
            page.write(review_page::page(&review, &place).as_bytes())?;
            text += &format!("\nReview: {}\n", printable(&page.path().to_string_lossy()));
        }
        if let Some(annotated) = &annotated {
            review.annotate(&mut place.collection.records[place.index], place.replay.node, rule)?;
            write_records(&place.collection, place.index, annotated, None)?;
            text += &format!("\nRecord: {}\n", printable(&annotated.0.path().to_string_lossy()));
        }
        if self.subject.json {
            text = format!("{}\n", review.json(rule));
        }
        Ok(stdout().write_all(text.as_bytes())?)
    }
}
