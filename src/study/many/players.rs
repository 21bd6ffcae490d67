//! Sums up each player's reviewed games.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::{StudiedGame, accuracy};
use crate::game::{Colour, Rule, Size, Symmetry, format_cells};
use crate::record::Outcome;
use crate::study::MistakeKind;
use crate::study::explorer::folded;

/// A part of a game, by the numbers of its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Opening,
    Middle,
    End,
}

impl Stage {
    /// Each with the number of its first move.
    pub const ALL: [(Stage, usize); 3] =
        [(Stage::Opening, 1), (Stage::Middle, 13), (Stage::End, 41)];

    fn of(number: usize) -> Stage {
        Stage::ALL[Stage::ALL.partition_point(|stage| stage.1 <= number) - 1].0
    }
}

/// From one player's side. Games with no known result count only in `games`.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Results {
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
}

impl Results {
    fn add(&mut self, result: Option<Outcome>, colour: Colour) {
        self.games += 1;
        match result {
            Some(Outcome::Win(winner)) if winner == colour => self.wins += 1,
            Some(Outcome::Win(_)) => self.losses += 1,
            Some(Outcome::Draw) => self.draws += 1,
            None => {}
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Opening {
    /// Such as `D4 Kagetsu`, or else the first three moves in one orientation for all games.
    pub opening: String,
    pub rule: Rule,
    pub size: Size,
    /// The player's.
    pub colour: Colour,
}

#[derive(Debug, Serialize)]
pub struct OpeningResults {
    #[serde(flatten)]
    pub opening: Opening,
    #[serde(flatten)]
    pub results: Results,
}

#[derive(Debug, Serialize)]
pub struct Player {
    /// A side without a name is called by its colour.
    pub name: String,
    pub accuracy: Option<f64>,
    #[serde(flatten)]
    pub results: Results,
    pub mistakes: BTreeMap<MistakeKind, usize>,
    /// The same mistakes.
    pub stages: BTreeMap<Stage, usize>,
    /// The most played first.
    pub openings: Vec<OpeningResults>,
    /// The indexes of the player's games.
    #[serde(skip)]
    pub played: Vec<usize>,
}

/// The studied players of those `games` that have a review, the most accurate first.
pub fn players(games: &[StudiedGame]) -> Vec<Player> {
    let mut seats: BTreeMap<String, Vec<(usize, Colour)>> = BTreeMap::new();
    for (index, one) in games.iter().enumerate().filter(|(_, one)| one.review.is_some()) {
        for colour in Colour::BOTH.into_iter().filter(|colour| one.is_studied[colour.index()]) {
            seats.entry(folded(&one.name(colour))).or_default().push((index, colour));
        }
    }
    let mut players = Vec::from_iter(seats.values().map(|seats| player(games, seats)));
    players.sort_by(|a, b| b.accuracy.unwrap_or(-1.0).total_cmp(&a.accuracy.unwrap_or(-1.0)));
    players
}

fn player(games: &[StudiedGame], seats: &[(usize, Colour)]) -> Player {
    let mut results = Results::default();
    let mut mistakes = BTreeMap::from(MistakeKind::ALL.map(|kind| (kind, 0)));
    let mut stages = BTreeMap::from(Stage::ALL.map(|(stage, _)| (stage, 0)));
    let mut openings: HashMap<Opening, Results> = HashMap::new();
    for &(index, colour) in seats {
        let one = &games[index];
        let Some(review) = &one.review else { continue };
        results.add(one.listed.result, colour);
        let (rule, size) = (one.game.position().rule(), one.game.position().size());
        let opening = Opening { opening: one.opening(), rule, size, colour };
        openings.entry(opening).or_default().add(one.listed.result, colour);
        for (number, own) in (1..).zip(&review.moves).filter(|(_, it)| it.colour == colour) {
            if let Some(kind) = own.kind {
                *mistakes.entry(kind).or_default() += 1;
                *stages.entry(Stage::of(number)).or_default() += 1;
            }
        }
    }
    let mut openings = Vec::from_iter(
        openings.into_iter().map(|(opening, results)| OpeningResults { opening, results }),
    );
    openings.sort_by_cached_key(|OpeningResults { opening: it, results }| {
        (
            Reverse(results.games),
            it.opening.clone(),
            it.colour.index(),
            it.rule.number(),
            it.size.to_string(),
        )
    });
    Player {
        name: games[seats[0].0].name(seats[0].1),
        accuracy: accuracy(
            seats
                .iter()
                .filter_map(|&(index, colour)| Some((games[index].review.as_ref()?, colour))),
        ),
        results,
        mistakes,
        stages,
        openings,
        played: seats.iter().map(|seat| seat.0).collect(),
    }
}

impl StudiedGame<'_> {
    pub fn name(&self, colour: Colour) -> String {
        match self.listed.players[colour.index()] {
            "" => colour.to_string(),
            name => name.to_owned(),
        }
    }

    pub fn opening(&self) -> String {
        if let Some(named) = self.listed.opening {
            return format!("{named} {}", named.name());
        }
        let size = self.game.position().size();
        let turned = |symmetry: Symmetry| {
            Vec::from_iter(self.listed.moves.iter().take(3).map(|&cell| symmetry.apply(cell, size)))
        };
        format_cells(&Symmetry::of(size).map(turned).min().unwrap_or_default(), " ")
    }
}
