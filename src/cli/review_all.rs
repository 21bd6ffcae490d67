//! `fivefold review --all`.

use std::io::{Write, stdout};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::games::Games;
use super::review_all_page;
use super::review_journal::{Effort, JournalFlag};
use crate::game::Colour;
use crate::io::output::Output;
use crate::io::text::{counted, printable};
use crate::study::many::{Player, StudiedGame, accuracy, players};
use crate::terminal;

/// The rows of openings that the terminal gives to all players together, if each still gets a few.
const OPENING_ROWS: usize = 30;
const LEAST_OPENING_ROWS: usize = 3;

pub fn run(
    games: &Games,
    effort: Effort,
    journal: &JournalFlag,
    page: Option<Output>,
    (is_json, flip): (bool, bool),
) -> Result<()> {
    let paths = [page.as_ref().map(Output::path), Some(journal.path())];
    let [html, kept] = paths.map(|path| path.and_then(|path| std::path::absolute(path).ok()));
    ensure!(html.is_none() || html != kept, "--html and --journal name the same file");
    let mut studied = games.studied(effort.opening);
    let planned = studied.len();
    journal.review(&mut studied, effort)?;
    studied.retain(|one| one.review.is_some());
    let players = players(&studied);
    let mut text = format!("Reviewed {}.\n", counted(studied.len(), "game"));
    if !players.is_empty() {
        let most_openings = LEAST_OPENING_ROWS.max(OPENING_ROWS / players.len());
        for (title, table) in terminal::players::tables(&players, most_openings) {
            text += &format!("\n{title}\n{}", table.text());
        }
    }
    if let Some(page) = page.filter(|_| !studied.is_empty()) {
        page.write(review_all_page::page(&studied, &players, flip).as_bytes())?;
        text += &format!("\nReview: {}\n", printable(&page.path().to_string_lossy()));
    }
    if is_json {
        text = format!("{}\n", report(games, &studied, &players, planned));
    }
    stdout().write_all(text.as_bytes())?;
    ensure!(
        studied.len() == planned,
        "stopped after {} of {planned} games; the same command resumes",
        studied.len()
    );
    Ok(())
}

fn report(games: &Games, studied: &[StudiedGame], players: &[Player], planned: usize) -> Value {
    let reviews = studied.iter().filter_map(|one| {
        let (review, mut game) = (one.review.as_ref()?, terminal::explorer::game_json(&one.listed));
        let [black, white] = Colour::BOTH.map(|colour| accuracy([(review, colour)]));
        game["accuracy"] = json!({ "black": black, "white": white });
        (game["rule"], game["size"]) =
            (json!(one.game.position().rule()), json!(one.game.position().size()));
        (game["moves"], game["given"], game["worst"]) =
            (json!(review.moves), json!(review.given), json!(review.worst));
        Some(game)
    });
    json!({
        "games": studied.len(),
        "left": planned - studied.len(),
        "duplicates": games.explorer.duplicates(),
        "damaged": games.damaged,
        "unreadable_files": games.unreadable,
        "players": players,
        "reviews": Value::from_iter(reviews),
    })
}
