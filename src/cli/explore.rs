//! `fivefold explore`.

use std::ffi::OsString;
use std::io::{Write, stdout};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::games::{Games, Selection};
use crate::game::{Game, Moves, NamedOpening, Rule, Size};
use crate::io::text::counted;
use crate::job::progress::note;
use crate::study::{GameFilter, Repertoire};
use crate::terminal::explorer as shown;
use crate::terminal::open::{Choices, tell};

#[derive(clap::Args)]
#[command(
    mut_arg("rule", |arg| arg.help("The rule whose games count, and that of games which state none [default: the most common]")),
    mut_arg("size", |arg| arg.help("The same for the board, as 15 or 20x15")),
    mut_arg("number", |arg| arg.hide(true))
)]
pub struct Arguments {
    /// Files of any format, folders of them, or - for stdin
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<OsString>,
    /// The moves that lead to the position, such as h8i9 [default: none]
    #[arg(long, value_name = "CELLS")]
    line: Option<Moves>,
    #[command(flatten)]
    selection: Selection,
    /// Only the games of this renju opening, such as D4 or Kagetsu
    #[arg(long, value_name = "NAME")]
    opening: Option<NamedOpening>,
    /// Also show where the games left the lines of this library
    #[arg(long, value_name = "FILE")]
    library: Option<OsString>,
    /// How many games to list, the latest first, and how many ways to leave the library
    #[arg(long, value_name = "N", default_value_t = 10)]
    list: usize,
    #[command(flatten)]
    choices: Choices,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut games = Games::to_explore(&self.inputs, &self.choices, &self.selection)?;
        games.filter.opening = self.opening;
        let Games { explorer, filter, .. } = &games;
        let mut others = explorer.boards(filter);
        let all = explorer.boards(&GameFilter::default());
        let count =
            |boards: &[(Rule, Size, usize)]| boards.iter().map(|board| board.2).sum::<usize>();
        let unwanted = count(&all) - count(&others);
        let (rule, size) = self.choose_board(&mut others, &all);
        if unwanted > 0 {
            note(&format!(
                "note: the filters leave out {unwanted} of {}",
                counted(count(&all), "game")
            ));
        }
        let line = self.line.as_ref().map_or(&[][..], |line| &line.0);
        let game = Game::from_moves(rule, size, line).context("--line")?;
        let found = explorer.explore(game.position(), filter, self.list);
        games.mention_default_rule(found.without_rule, &self.choices);
        let departures =
            self.repertoire(size)?.map(|it| explorer.departures(&it, rule, filter, self.list));

        let text = if self.json {
            let mut report = shown::json(explorer, &game, &found, departures.as_ref());
            let others = others
                .iter()
                .map(|(rule, size, games)| json!({ "rule": rule, "size": size, "games": games }));
            report["other_boards"] = others.collect();
            (report["duplicates"], report["damaged"]) =
                (explorer.duplicates().into(), games.damaged.into());
            report["unreadable_files"] = games.unreadable.into();
            format!("{report}\n")
        } else {
            shown::text(explorer, &game, &found, departures.as_ref())
        };
        Ok(stdout().write_all(text.as_bytes())?)
    }

    /// Takes the most common board that the flags allow out of `boards`, and tells of the rest.
    /// If no game has passed the filters, it is one of `all`.
    fn choose_board(
        &self,
        boards: &mut Vec<(Rule, Size, usize)>,
        all: &[(Rule, Size, usize)],
    ) -> (Rule, Size) {
        let Choices { rule, size, .. } = self.choices;
        let is_allowed = |board: &(Rule, Size, usize)| {
            rule.is_none_or(|it| it == board.0) && size.is_none_or(|it| it == board.1)
        };
        let chosen = boards.iter().position(is_allowed).map(|index| boards.remove(index));
        let chosen = chosen.or_else(|| all.iter().copied().find(is_allowed));
        let (rule, size, _) =
            chosen.unwrap_or((rule.unwrap_or_default(), size.unwrap_or(Size::DEFAULT), 0));
        if !boards.is_empty() {
            let rest = boards
                .iter()
                .map(|&(rule, size, games)| format!("{} of {rule} {size}", counted(games, "game")));
            let rest = Vec::from_iter(rest).join(", ");
            note(&format!(
                "note: only {rule} {size} counts, which leaves out {rest}; --rule and --size pick those"
            ));
        }
        (rule, size)
    }

    fn repertoire(&self, size: Size) -> Result<Option<Repertoire>> {
        let Some(path) = &self.library else { return Ok(None) };
        let library = self.choices.open(path, size).context("--library")?;
        tell(&library.typed_notes);
        let own = library.records[0].size();
        ensure!(own == size, "--library: its board is {own}, and that of the games is {size}");
        Ok(Some(Repertoire::of(&library.records)))
    }
}
