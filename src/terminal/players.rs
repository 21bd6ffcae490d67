//! The players of a review of many games, as tables for the terminal and for the page.

use crate::job::table::TextTable;
use crate::study::MistakeKind;
use crate::study::many::{Player, Stage};

pub fn accuracy_text(accuracy: Option<f64>) -> String {
    accuracy.map_or_else(String::new, |percent| format!("{percent:.1}"))
}

/// Each table with its title. A player has at most `most_openings` rows of openings.
pub fn tables(players: &[Player], most_openings: usize) -> [(&'static str, TextTable); 4] {
    [
        ("Players", results(players)),
        ("Mistakes by kind", kinds(players)),
        ("Mistakes by stage", stages(players)),
        ("Results by opening", openings(players, most_openings)),
    ]
}

fn results(players: &[Player]) -> TextTable {
    let mut table =
        TextTable::new(["Player", "Accuracy", "Games", "Won", "Drawn", "Lost", "Mistakes"], &[0]);
    for Player { name, accuracy, results, mistakes, .. } in players {
        let counts =
            [results.games, results.wins, results.draws, results.losses, mistakes.values().sum()];
        table.push(
            [name.clone(), accuracy_text(*accuracy)]
                .into_iter()
                .chain(counts.map(|it| it.to_string())),
        );
    }
    table
}

/// The kinds that nobody made are left out.
fn kinds(players: &[Player]) -> TextTable {
    let mut kinds = MistakeKind::ALL.to_vec();
    kinds.retain(|kind| players.iter().any(|player| player.mistakes[kind] > 0));
    let heading =
        |kind: &MistakeKind| kind.name()[..1].to_uppercase() + &kind.name()[1..].replace('_', " ");
    let mut table =
        TextTable::new(["Player".to_owned()].into_iter().chain(kinds.iter().map(heading)), &[0]);
    for Player { name, mistakes, .. } in players {
        table.push(
            [name.clone()].into_iter().chain(kinds.iter().map(|kind| mistakes[kind].to_string())),
        );
    }
    table
}

fn stages(players: &[Player]) -> TextTable {
    let [_, middle, end] = Stage::ALL.map(|(_, first_move)| first_move);
    let headings = [
        "Player".to_owned(),
        format!("Opening (1-{})", middle - 1),
        format!("Middle ({middle}-{})", end - 1),
        format!("End ({end}+)"),
    ];
    let mut table = TextTable::new(headings, &[0]);
    for Player { name, stages, .. } in players {
        table.push([name.clone()].into_iter().chain(stages.values().map(usize::to_string)));
    }
    table
}

fn openings(players: &[Player], most: usize) -> TextTable {
    let mut boards = players
        .iter()
        .flat_map(|player| &player.openings)
        .map(|it| (it.opening.rule, it.opening.size));
    let first = boards.next();
    let is_mixed = boards.any(|board| Some(board) != first);
    let mut table =
        TextTable::new(["Player", "Opening", "As", "Games", "Won", "Drawn", "Lost"], &[0, 1, 2]);
    for Player { name, openings, .. } in players {
        let mut rows = Vec::from_iter(openings.iter().map(|row| {
            let (it, results) = (&row.opening, row.results);
            let board =
                if is_mixed { format!(" ({} {})", it.rule, it.size) } else { String::new() };
            (
                [format!("{}{board}", it.opening), it.colour.to_string()],
                [results.games, results.wins, results.draws, results.losses],
            )
        }));
        if rows.len() > most {
            let rest = rows.split_off(most - 1);
            let sums = std::array::from_fn(|column| rest.iter().map(|row| row.1[column]).sum());
            rows.push((["others".to_owned(), String::new()], sums));
        }
        for (words, counts) in rows {
            table.push(
                [name.clone()]
                    .into_iter()
                    .chain(words)
                    .chain(counts.map(|count| count.to_string())),
            );
        }
    }
    table
}
