//! Random requests from several tabs, with reloads and restarts of the back end in between.

use std::collections::BTreeSet;

use rand::prelude::*;
use serde_json::{Value, json};

use super::page::Page;
use crate::session::json::JsonSession;

/// So few that tabs often meet on one move.
const CELLS: [&str; 9] = ["h8", "h9", "i8", "i9", "g7", "g9", "j7", "f6", "a2"];

fn start(kind: u64) -> Page {
    let tree = b"(;RU[renju];B[hh]C[old](;W[hi];B[ih])(;W[ii]LB[gg:a];B[gi]))";
    let clock = json!({ "millis": 4000, "increment": 100 });
    match kind % 5 {
        0 => Page::new_game(json!({ "opening_rule": "swap2", "clock": clock })),
        1 => Page::new_game(
            json!({ "rule": "renju", "opening_rule": "soosorv-8", "engine_seat": null }),
        ),
        2 => Page::of_file("a.sgf", tree),
        3 => Page::of_file("a.db", &Page::of_file("a.sgf", tree).save("db")),
        _ => Page::new_game(json!({ "clock": clock })),
    }
}

/// What a view says of the game, without what is one tab's own or depends on where it has been.
fn shared(page: &Page) -> Value {
    let mut view = page.view.clone();
    // The cursor may still name moves that are gone. The line that it shows is compared instead.
    view["cursor"]["end"].take();
    let mut next =
        Vec::from_iter(view["tree"]["next"].as_array().unwrap().iter().map(Value::to_string));
    if view["tree"]["database"].is_array() {
        next.sort();
        (view["tree"]["line"], view["review_job"]) = Default::default();
    }
    (view["tree"]["next"], view["messages"]) = (json!(next), Value::Null);
    view
}

fn random_edit(rng: &mut StdRng, page: &Page, now: u64) -> Value {
    let (cell, play) = (CELLS.choose(rng).unwrap(), &page.view["play"]);
    let button = play["buttons"].as_array().unwrap().choose(rng).map(|button| button[0].clone());
    let simple = [
        "add_pass",
        "promote",
        "delete",
        "pass",
        "offer_draw",
        "take_back",
        "play_on",
        "change_sides",
        "redo",
    ];
    match rng.random_range(0..20) {
        0..3 => json!({ "moves": [cell] }),
        3..9 if play["is_engines_turn"] == true => {
            json!({ "engine_chooses": [([cell, cell, "swap", "stay"].choose(rng))] })
        }
        3..9 => {
            button.map_or_else(|| json!({ "point": cell }), |choice| json!({ "choose": choice }))
        }
        9 => json!({ "label": { "cell": cell, "text": "x" } }),
        10 => json!({ "tick": { "from": now, "to": now + 1500 } }),
        11 => {
            json!({ "set_up": ([json!("begin"), json!({ "toggle": [cell, "black"] }), json!("finish")].choose(rng)) })
        }
        _ => json!(simple.choose(rng)),
    }
}

fn random_look(rng: &mut StdRng) -> Value {
    match rng.random_range(0..5) {
        0 => json!({ "aside": 1 }),
        1 => json!({ "mode": (["play", "play", "analyse"].choose(rng)) }),
        2 => json!({ "game": 1 }),
        _ => json!({ "by": rng.random_range(-3..4) }),
    }
}

/// Every run of keystrokes writes a word of its own, such as `w17.`.
fn words_in(text: &str) -> BTreeSet<String> {
    let word = |rest: &str| Some(format!("w{}.", rest.split_once('.')?.0.parse::<u64>().ok()?));
    text.split('w').filter_map(word).collect()
}

fn run(seed: u64) {
    let mut rng = StdRng::seed_from_u64(seed);
    let first = start(seed);
    let (mut tabs, mut typed) = ([first.second_tab(), first.second_tab(), first], BTreeSet::new());
    // An undo gives work up on purpose, so half of the runs have none and must keep every word.
    let undoes = seed.is_multiple_of(2);
    for number in 0..80 {
        let page = tabs.choose_mut(&mut rng).unwrap();
        match rng.random_range(0..20) {
            0 => *page = page.second_tab(),
            1 => page.backend = JsonSession::default(),
            2..6 => page.look(random_look(&mut rng)),
            6..9 => {
                let (at, was) = (
                    page.view["at"].clone(),
                    page.view["tree"]["comment"].as_str().unwrap().to_owned(),
                );
                let keystroke = |more: &str| json!({ "comment": { "text": format!("{was} {more}"), "was": was, "run": number } });
                // The page strikes out a keystroke that the next one replaces, but another tab may have seen it.
                let earlier = page.store(&at, keystroke("typo"));
                page.refresh();
                page.store(&at, keystroke(&format!("w{number}.")));
                page.steps.borrow_mut()[earlier] = Value::Null;
                typed.insert(format!("w{number}."));
            }
            9 if undoes => drop(page.try_edit(json!("undo"))),
            10 => {
                if let Some(deleted) =
                    page.view["tree"]["deleted"].as_array().unwrap().choose(&mut rng)
                {
                    page.try_edit_at(&deleted[0].clone(), json!("restore"));
                }
            }
            11 => {
                page.refresh();
                page.save("sgf");
                assert_eq!(page.is_unsaved(), page.view["set_up"].is_object(), "seed {seed}");
            }
            _ => drop(page.try_edit(random_edit(&mut rng, page, 1000 * number))),
        }
    }

    let sgf = tabs[0].second_tab().sgf();
    for page in &mut tabs {
        page.refresh();
        assert_eq!(
            shared(page),
            shared(&page.second_tab()),
            "seed {seed}: a reload shows the same"
        );
        assert_eq!(words_in(&page.sgf()), words_in(&sgf), "seed {seed}");
        if page.view["tree"]["database"].is_null() {
            assert_eq!(page.sgf(), sgf, "seed {seed}: each tab saves the same");
            let mut reopened = Page::of_file("", &page.save("sgf"));
            reopened.look(json!({ "at": page.view["cursor"].as_object().map(|cursor| {
                json!({ "end": cursor["end"], "depth": cursor["depth"], "mode": "analyse", "is_live": false })
            }) }));
            let shown =
                |page: &Page| json!([page.view["board"]["stones"], page.view["tree"]["comment"]]);
            assert_eq!(shown(&reopened), shown(page), "seed {seed}: the file holds what is shown");
        }
    }

    let page = &mut tabs[0];
    for game in 1..=page.view["tree"]["games"].as_u64().unwrap() {
        page.look(json!({ "game": game }));
        while let Some(place) = page.view["tree"]["deleted"][0].get(0).cloned() {
            assert_eq!(page.try_edit_at(&place, json!("restore")), "", "seed {seed}");
        }
    }
    let kept = words_in(&page.sgf());
    assert!(
        if undoes { kept.is_subset(&typed) } else { kept == typed },
        "seed {seed}: {kept:?} of {typed:?} after {}",
        json!(*page.steps.borrow())
    );

    while page.try_edit(json!("undo")).is_empty() {}
    assert_eq!(
        page.sgf().split_once(";B").map(|parts| parts.1),
        start(seed).sgf().split_once(";B").map(|parts| parts.1),
        "seed {seed}"
    );
}

/// `SEEDS=$(seq 2000)` runs other seeds. Those above 60 here have each found a fault.
#[test]
fn tabs_stored_steps_and_saved_files_agree_and_nothing_typed_is_gone() {
    match std::env::var("SEEDS") {
        Ok(seeds) => seeds.split_whitespace().for_each(|seed| run(seed.parse().unwrap())),
        Err(_) => (0..60).chain([203]).for_each(run),
    }
}
