//! Entry points for `cargo fuzz`, which exist in no other build but the tests'. Each takes any
//! bytes, uses what it reads as the programs would, and returns whether the bytes were accepted.

use crate::database::{BoardFilter, Database, Labels};
use crate::engine::{Engine, Limits};
use crate::eval::{Evaluator, Weights};
use crate::game::{Game, Rule, Size, format_cells, parse_cells};
use crate::io::text::decode;
use crate::record::{Collection, Format, Note, ReadOptions, Record};
use crate::solver::Proof;
use crate::terminal::database::Query;
use crate::terminal::show::Place;
use crate::train::positions;
use crate::train::table_sample::TableSample;

fn rule_for(bytes: &[u8]) -> Rule {
    Rule::ALL[bytes.len() % Rule::ALL.len()]
}

pub fn protocol(bytes: &[u8]) -> bool {
    crate::protocol::fuzz_harness::run(bytes) > 0
}

pub fn positions(bytes: &[u8]) -> bool {
    let Ok(cells) = parse_cells(&decode(bytes)) else { return false };
    assert_eq!(parse_cells(&format_cells(&cells, "")).ok().as_ref(), Some(&cells));
    Game::from_moves(rule_for(bytes), Size::DEFAULT, &cells).is_ok()
}

/// Whatever is read must be written in every format, and what is written must be read again whole.
pub fn records(bytes: &[u8]) -> bool {
    let name = ["", "a.pos", "a.lib"][bytes.len() % 3];
    let options = ReadOptions::new().with_name(name.as_ref());
    let Ok(collection) = Collection::read(bytes, &options) else { return false };
    let moves =
        |collection: &Collection| collection.records.iter().map(Record::move_count).sum::<usize>();
    for format in [Format::Sgf, Format::RenLib, Format::Pos, Format::Psq, Format::MoveList] {
        let Ok(written) = collection.write(format, None) else { continue };
        if format == Format::Sgf || format == Format::RenLib {
            let again = Collection::read(&written.bytes, &ReadOptions::new()).expect("we wrote it");
            let is_exact = format == Format::Sgf && written.notes.is_empty();
            // A library gets back the bytes that did not decode.
            let is_loss = |note: &Note| note.is_loss() && !matches!(note, Note::Undecoded(_));
            assert!(
                !again.typed_notes.iter().any(is_loss)
                    && (!is_exact || moves(&again) == moves(&collection))
            );
        }
    }
    let _ = collection.merged();
    let _ = Database::new().absorb_trees(&collection.records, rule_for(bytes), Labels::Results);
    let record = &collection.records[0];
    let _ = record.game_at(record.main_line().last().unwrap_or(record.root()), rule_for(bytes));
    let replay = record.replay(record.end_of_play().0, rule_for(bytes));
    replay.is_ok_and(|replay| !Place::new(collection, 0, replay, false).text().is_empty())
}

/// Whatever is read must come back from its own file, and have a tree for each board.
pub fn database(bytes: &[u8]) -> bool {
    let Ok(mut database) = Database::read(bytes, None, 1 << 20) else { return false };
    let (before, mut file) = (Vec::from_iter(database.entries()), Vec::new());
    database.write(|write| Ok(write(&mut file)?)).expect("it is small");
    let again = Database::read(&file[..], None, 2 << 20).expect("we wrote it");
    assert!(again.entries().eq(before));
    let _ = (Database::new().absorb(&database), database.table(BoardFilter::ALL));
    for format in [Format::Sgf, Format::RenLib] {
        let (trees, _) = database.trees(BoardFilter::ALL, format).expect("a database has trees");
        let _ = trees.write(format, None);
        let _ = Database::new().absorb_trees(&trees.records, Rule::default(), Labels::Results);
    }
    database.boards().into_iter().all(|(rule, size, _)| {
        let game = Game::new(rule, size);
        database.advice(game.position(), &[]);
        Query::new(&database, &game).is_ok_and(|query| !query.text().is_empty())
    })
}

pub fn board(bytes: &[u8]) -> bool {
    crate::session::JsonSession::default().answer(&decode(bytes)).contains(r#""stones":"#)
}

pub fn openings(bytes: &[u8]) -> bool {
    crate::record::openings::parse(&decode(bytes), rule_for(bytes), Size::DEFAULT).is_ok()
}

pub fn journal(bytes: &[u8]) -> bool {
    crate::tournament::render_journal(bytes).is_ok()
}

/// The checksum is made right, since a fuzzer could never guess it.
pub fn weights(bytes: &[u8]) -> bool {
    let body = &bytes[..bytes.len().saturating_sub(4)];
    let Ok(weights) = Weights::from_bytes(&[body, &crc32fast::hash(body).to_le_bytes()].concat())
    else {
        return false;
    };
    let game = parse_cells("h8i9g7")
        .and_then(|moves| Game::from_moves(weights.rule(), Size::DEFAULT, &moves));
    let mut engine = Engine::with_evaluator(&Evaluator::new(weights).into());
    game.is_ok_and(|game| engine.search(game.position(), Limits::nodes(300), &mut ()).is_some())
}

pub fn training(bytes: &[u8]) -> bool {
    crate::self_play::parse(bytes).is_ok_and(|(settings, games, _)| {
        let evaluator = Evaluator::new(Weights::seed(settings.rule));
        !games.is_empty()
            && games.iter().all(|game| {
                positions::extract::<TableSample>(&settings, game, &evaluator, 0.5).is_ok()
            })
    })
}

pub fn proofs(bytes: &[u8]) -> bool {
    Proof::from_json(&decode(bytes)).and_then(|proof| proof.check()).is_ok()
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    /// The samples are also what each released format looks like: they must always be accepted.
    #[test]
    fn every_sample_is_accepted_and_damage_to_it_causes_no_panic() {
        let mut rng = StdRng::seed_from_u64(10);
        let targets: [fn(&[u8]) -> bool; 10] = [
            board, database, protocol, positions, records, openings, journal, training, proofs,
            weights,
        ];
        let names = [
            "board",
            "database",
            "protocol",
            "positions",
            "records",
            "openings",
            "journal",
            "training",
            "proofs",
            "weights",
        ];
        for (target, name) in targets.into_iter().zip(names) {
            let folder = format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"));
            let mut paths: Vec<_> =
                std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
            paths.sort();
            assert!(!paths.is_empty(), "{name}");
            for path in paths {
                let sample = std::fs::read(&path).unwrap();
                assert!(target(&sample), "{path:?}");
                for _ in 0..30 {
                    let mut damaged = sample.clone();
                    let from = rng.random_range(0..sample.len());
                    let to = rng.random_range(from..sample.len().min(from + 3));
                    damaged
                        .splice(from..=to, sample.sample(&mut rng, 1 + (to - from) % 2).copied());
                    target(&damaged);
                }
            }
        }
    }
}
