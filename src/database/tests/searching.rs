//! What searches add to a database.

use super::*;
use crate::engine::{Engine, Limits, RootMoves};

/// Black has an open three, and is to move.
const BLACK_WINS: &str = "g8a1h8a3i8a5";
/// White has wasted two moves, but Black has no short proof.
const BLACK_LEADS: &str = "h8a1i9a15";

fn grow(database: &mut Database, moves: &str, rounds: usize) -> Vec<String> {
    let mut growth = Growth::new(&game(moves), 2000).unwrap();
    (0..rounds).take_while(|_| growth.round(database, &|| false).unwrap()).count();
    worded(&growth.take_notes())
}

fn analyse(database: &mut Database, moves: &str, nodes: u64) -> Vec<String> {
    let (game, root_moves) = (game(moves), RootMoves::best(3).distinct());
    let lines = Engine::new().analyze(game.position(), Limits::nodes(nodes), &root_moves, &mut ());
    worded(&database.learn_search(&game, &lines.unwrap(), false).unwrap())
}

fn best_move_score(database: &Database, moves: &str) -> Option<Score> {
    let children = database.children(&played(Rule::Renju, moves)).unwrap();
    children[0].entry.as_ref()?.appraisal.score(Rule::Renju).map(Score::before_move)
}

#[test]
fn growth_backs_values_up_and_labels_only_proofs() {
    let mut database = Database::new();
    grow(&mut database, "h8i9j6", 4);
    let (before, root) = (database.len(), database.appraisal(&key("h8i9j6")).unwrap());
    assert_eq!(
        (root.label, root.score(Rule::Renju)),
        (Label::Undecided, best_move_score(&database, "h8i9j6"))
    );
    grow(&mut database, "h8i9j6", 2);
    assert!(database.len() > before);

    grow(&mut database, BLACK_WINS, 50);
    let won = database.appraisal(&key(BLACK_WINS)).unwrap();
    assert!(won.label == Label::Lost && won.is_proof());
    assert!(
        database
            .entries()
            .all(|(_, entry)| entry.appraisal.label.is_win_or_loss() == entry.appraisal.is_proof())
    );
}

#[test]
fn no_search_replaces_a_deeper_record_unless_it_has_a_proof() {
    for bound in [Bound::Exact, Bound::Lower, Bound::Upper] {
        let mut database = Database::new();
        // Each is deeper than anything that its moves could back up to it.
        let places = ["h8i9", "h8i9j6", "h8i9j6i7"];
        let deep = [40, 38, 36].map(|depth| Appraisal { bound, ..valued(-77, depth) });
        for (moves, known) in places.into_iter().zip(deep).chain([(BLACK_WINS, deep[0])]) {
            appraise(&mut database, moves, known);
        }
        grow(&mut database, "h8i9j6", 5);
        analyse(&mut database, "h8i9j6", 2000);
        assert_eq!(places.map(|moves| database.appraisal(&key(moves))), deep.map(Some));
        grow(&mut database, BLACK_WINS, 50);
        assert!(database.appraisal(&key(BLACK_WINS)).unwrap().is_proof());
    }
}

#[test]
fn a_shallow_growth_lowers_no_depth_of_a_deeper_one() {
    let mut database = Database::new();
    analyse(&mut database, "h8i9j6", 60_000);
    grow(&mut database, "h8i9j6", 3);
    let before = sorted_entries(&database);
    grow(&mut database, "h8i9j6", 6);
    for (key, old) in before {
        let new = database.appraisal(&key).unwrap();
        assert!(new.depth >= old.appraisal.depth || new.is_proof(), "{old:?} became {new:?}");
    }
}

#[test]
fn a_deep_value_goes_once_the_move_that_it_rests_on_is_refuted() {
    // White's a5 is valued as the best, although it leaves Black's open three alone.
    let (mut database, root) = (Database::new(), "g8a1h8a3i8");
    appraise(&mut database, root, valued(500, 40));
    appraise(&mut database, BLACK_WINS, valued(-500, 39));
    for (reply, value) in [("f8", 900), ("j8", 950), ("o15", 3000)] {
        appraise(&mut database, &format!("{root}{reply}"), valued(value, 39));
    }
    grow(&mut database, root, 1);
    assert!(database.appraisal(&key(BLACK_WINS)).unwrap().is_proof());
    assert_eq!(
        database.appraisal(&key(root)).unwrap().score(Rule::Renju),
        best_move_score(&database, root)
    );
}

#[test]
fn a_label_that_a_search_contradicts_gets_a_note_that_names_the_position() {
    type Search = fn(&mut Database, &str) -> Vec<String>;
    let searches: [Search; 2] = [
        |database, moves| analyse(database, moves, 300),
        |database, moves| grow(database, moves, 1),
    ];
    for search in searches {
        let mut database = Database::new();
        appraise(&mut database, BLACK_WINS, labelled(Label::Won));
        assert_eq!(
            search(&mut database, BLACK_WINS),
            [format!(
                "{BLACK_WINS} is labelled a win for White, but a search proves a win for Black; the label is replaced"
            )]
        );
        appraise(&mut database, BLACK_LEADS, labelled(Label::Lost));
        assert_eq!(search(&mut database, BLACK_LEADS), [""; 0]);
    }

    let mut database = Database::new();
    appraise(&mut database, "h8a1", labelled(Label::Won));
    let [note] = &analyse(&mut database, "h8a1", 300)[..] else { panic!("there is not one note") };
    assert!(note.starts_with("h8a1 is labelled a win for White, but a search gives "), "{note}");
    assert!(note.ends_with("% for Black; the label stays"), "{note}");
    assert_eq!(database.stored_contradictions(&played(Rule::Renju, "h8")).len(), 1);
    let hopeless = Value(-600).estimate(Rule::Renju);
    assert!(database.contradiction(&game("h8"), hopeless).is_some());
    assert_eq!(database.contradiction(&game("h8"), Score(0)), None);
}
