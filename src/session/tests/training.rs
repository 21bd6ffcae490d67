use serde_json::{Value, json};

use super::page::Page;
use super::thinking::{think, thinker};
use crate::study::Fault;

/// Black has an open three, so f8 and j8 both win.
const THREE: &str = "(;AB[gh][hh][ih]AW[aa][ca][ea];B[fh])";

fn attempt(page: &Page) -> &Value {
    &page.view["training"]["attempt"]
}

fn words(page: &Page) -> &str {
    attempt(page)["words"].as_str().unwrap()
}

fn training(sgf: &str) -> Page {
    let mut page = Page::of_file("set.sgf", sgf.as_bytes());
    page.look(json!({ "mode": "train" }));
    next(&mut page);
    page
}

/// Begins the next puzzle, and returns its index.
fn next(page: &mut Page) -> Value {
    let at = page.view["training"]["next"].clone();
    assert_eq!(page.try_edit_at(&at, json!({ "train": { "begin": { "now": page.now } } })), "");
    at["game"].clone()
}

/// Makes the edit, and then that of any job that it leads to.
fn act(page: &mut Page, edit: Value) {
    page.edit(json!({ "train": edit }));
    if let job @ Value::Object(_) = attempt(page)["job"].clone() {
        page.edit(think(&mut thinker(), &job)["edit"].take());
    }
}

/// Plays `first`, and then the open end of the four.
fn win(page: &mut Page, first: &str, ends: [&str; 2]) {
    act(page, json!({ "try": first }));
    let end = ends.into_iter().find(|&end| page.view["board"]["last"] != end);
    act(page, json!({ "try": end }));
    let words = words(page);
    assert!(words.starts_with("Solved") && words.contains("Black won"), "{words}");
}

#[test]
fn any_winning_move_is_accepted_and_a_wrong_one_is_refuted() {
    let mut page = training(THREE);
    assert_eq!(words(&page), "Black to move and win");
    assert!(page.try_edit(json!({ "train": { "try": "h8" } })).contains("occupied"));
    win(&mut page, "j8", ["f8", "k8"]);
    assert!(words(&page).starts_with("Solved! "));
    assert_eq!(
        json!([page.view["training"]["solved"], page.view["training"]["next"]]),
        json!([1, null])
    );
    assert_eq!(
        json!([page.is_unsaved(), page.view["summary"]["has_progress"]]),
        json!([false, true])
    );

    let mut page = training("(;AB[gh][hh][ih]AW[cc][dc][ec])");
    act(&mut page, json!({ "try": "o15" }));
    assert_eq!(words(&page), "o15 loses: White wins by force. Try again");
    assert_eq!(
        json!([attempt(&page)["line"][0], attempt(&page)["line"].as_array().unwrap().len()]),
        json!(["o15", 4])
    );
    assert_eq!(page.view["board"]["stones"].as_array().unwrap().len(), 6);
}

#[test]
fn a_failed_puzzle_comes_back_after_three_others_and_on_the_next_day() {
    let mut page = training(&THREE.repeat(5));
    act(&mut page, json!("hint"));
    assert_eq!(attempt(&page)["hinted_stones"], json!(["g8", "h8", "i8"]));
    win(&mut page, "f8", ["e8", "j8"]);
    assert!(words(&page).starts_with("Solved with help, so it will come back. "));
    for expected in [1, 2, 3, 0, 4] {
        page = page.second_tab();
        assert_eq!(next(&mut page), expected);
        win(&mut page, "f8", ["e8", "j8"]);
    }
    assert_eq!(
        json!([page.view["training"]["solved"], page.view["training"]["next"]]),
        json!([5, null])
    );
    page.now = 24 * 3_600_000;
    page.refresh();
    assert_eq!(next(&mut page), 0);
    win(&mut page, "f8", ["e8", "j8"]);
    page.now *= 9;
    page.refresh();
    assert_eq!(page.view["training"]["next"], Value::Null);
}

#[test]
fn a_verdict_that_two_tabs_found_counts_once() {
    let mut page = training(THREE);
    page.edit(json!({ "train": { "try": "f8" } }));
    let verdict = think(&mut thinker(), &attempt(&page)["job"])["edit"].take();
    page.edit(verdict.clone());
    assert_eq!(page.try_edit(verdict), "that move has been judged already");
    assert_eq!(page.view["board"]["stones"].as_array().unwrap().len(), 8);
}

#[test]
fn a_reviews_mistakes_become_puzzles_of_both_kinds_once() {
    let mut game = Page::of_file("", b"g8 a1 h8 c1 i8 e1 o15");
    let moves = std::iter::repeat_n(Value::Null, 5);
    let verdicts =
        [Fault::AllowsWin, Fault::MissedWin].map(|fault| json!({ "verdict": fault.to_string() }));
    game.edit(json!({ "reviewed": { "moves": Vec::from_iter(moves.chain(verdicts)) } }));
    game.look(json!({ "mode": "review" }));
    let found = think(&mut thinker(), &game.view["mistakes_job"]);
    let sgf = found["sgf"].as_str().unwrap();

    let mut page = training(sgf);
    assert_eq!(words(&page), "White to move. Stop Black's win", "{sgf}");
    page.edit(json!({ "add_puzzles": format!("{sgf}(;AB[hh]AW[aa])") }));
    assert_eq!(page.view["training"]["puzzles"], 3);
}

#[test]
fn the_progress_that_version_2_stores_is_understood() {
    let mut stored = super::stored::sample("board/puzzles-2.json");
    let reply = Page::new_game(json!({})).ask(stored.clone());
    assert_eq!(reply["refusals"], json!([]), "{reply}");
    let mut page = Page::open(stored["source"].take());
    *page.steps.borrow_mut() = stored["steps"].as_array().unwrap().clone();
    page.look(json!({ "mode": "train" }));
    let view = &page.view["training"];
    assert_eq!(json!([view["puzzles"], view["solved"], view["failed"]]), json!([2, 1, 1]));
    assert_eq!(words(&page), "Right. White defends with e8. Go on");
}
