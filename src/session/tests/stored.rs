//! What browsers stored with a release must open in every later one.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::page::Page;

pub fn sample(name: &str) -> Value {
    let path = format!("{}/tests/samples/{name}", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn version_1(source: &Value, steps: &[Value], at: Value) -> Page {
    let play =
        json!({ "engineSeat": 1, "level": "3.5", "increment": 2000, "clock": [61_000.5, 59_000] });
    let kept = json!({ "version": 1, "steps": steps, "at": at, "tab": "play", "play": play, "review": null });
    Page::open(json!({ "version_1": { "source": source, "kept": kept } }))
}

fn at(path: &[usize]) -> Value {
    json!({ "game": 0, "path": path, "depth": path.len() })
}

#[test]
fn every_kind_of_step_of_version_1_is_understood() {
    let mut page = Page::open(sample("board/steps-1.json")["source"].take());
    page.holds(&[";B[hh]LB[ii:x]C[<b>];W[ii];B[])", "AB[aa]AW[bb]"]);
    assert_eq!(
        json!([page.view["moves"], page.view["play"]["level"], page.is_unsaved()]),
        json!(["h8", "3.5", true])
    );
}

/// The sample is a browser's whole store, with the file that release 0.1.0 itself saved of each game.
#[test]
fn the_games_that_version_1_stored_hold_what_it_saved_of_them() {
    let store = sample("board-store/version-1.json");
    for kept in store["games"].as_array().unwrap() {
        let source = &store["sources"][kept["source"].as_str().unwrap()];
        let mut page = Page::open(json!({ "version_1": { "source": source, "kept": kept } }));
        let saved = store["saved"][kept["id"].as_str().unwrap()].as_str().unwrap();
        // That release listed set-up stones in another order, and left out the rule of pasted moves.
        let saved = saved.replace("AB[hh][cc]", "AB[cc][hh]");
        let file =
            json!({ "name": "", "base64": STANDARD.encode(saved), "rule": source["file"]["rule"] });
        assert_eq!(page.sgf(), Page::open(json!({ "file": file })).sgf());
        let cursor = &page.view["cursor"];
        assert_eq!([&cursor["mode"], &cursor["depth"]], [&kept["tab"], &kept["at"]["depth"]]);
        assert_eq!(page.view["review"]["found"], kept["review"]["found"]);
        assert_eq!(page.is_unsaved(), kept["steps"] != json!([]));
    }
}

#[test]
fn a_game_of_version_1_goes_on_with_its_swap_and_its_clock() {
    let choose = |path: &[usize], choices| json!({ "at": at(path), "edit": { "choose": { "choices": choices } } });
    let steps = [choose(&[], json!(["h8", "i9", "j7"])), choose(&[0; 3], json!(["swap"]))];
    let source = json!({ "new": { "rule": "standard", "size": "15x15", "opening_rule": "swap2" } });
    let mut page = version_1(&source, &steps, at(&[0; 3]));
    let play = &page.view["play"];
    assert_eq!(
        json!([play["you"], play["seats"][1]["millis_left"], play["is_clock_running"]]),
        json!(["white", 61_000, true])
    );
    page.choose("g7");
    assert_eq!(page.second_tab().view["play"]["seats"][1]["millis_left"], 63_000);

    let flag = json!({ "at": at(&[0; 3]), "edit": "flag" });
    version_1(&source, &[&steps[..], &[flag]].concat(), at(&[0; 3])).holds(&["RE[B+T]"]);
}

#[test]
fn a_database_of_version_1_keeps_its_comments_on_their_positions() {
    let base64 =
        Page::of_file("", b"(;RU[renju];B[hh](;W[ii])(;W[hi]))").export("db")["base64"].take();
    let steps = [
        json!({ "at": at(&[]), "edit": { "moves": ["h8", "a1"] } }),
        json!({ "at": at(&[0, 0]), "edit": { "comment": "the corner" } }),
    ];
    let source = json!({ "file": { "name": "a.db", "base64": base64, "rule": "freestyle" } });
    let page = version_1(&source, &steps, at(&[0, 0]));
    assert_eq!(
        json!([page.view["moves"], page.view["tree"]["comment"]]),
        json!(["h8a1", "the corner"])
    );
}

#[test]
fn every_kind_of_step_of_version_2_is_understood() {
    let mut stored = sample("board/steps-2.json");
    let reply = Page::new_game(json!({})).ask(stored.clone());
    assert_eq!(reply["refusals"], json!([]), "{reply}");
    let mut page = Page::open(stored["source"].take());
    *page.steps.borrow_mut() = stored["steps"].as_array().unwrap().clone();
    page.refresh();
    page.holds(&["swap2: h8, i9, j7, two, a1, a2, stay", "C[mine]", "LB[oo:x]", "AB[cc]"]);
}
