use std::time::Duration;

use serde_json::{Value, json};

use super::page::Page;
use crate::game::{Size, parse_cells};
use crate::session::thinker::Thinker;

pub fn thinker() -> Thinker {
    Thinker::new(1, 32 << 20, || Duration::ZERO, 1)
}

pub fn think(thinker: &mut Thinker, job: &Value) -> Value {
    serde_json::from_str::<Value>(&thinker.answer(&job.to_string(), &drop, &|| false)).unwrap()["done"].take()
}

#[test]
fn a_proof_refutes_every_first_defence_and_a_new_thinker_proves_it_again() {
    let game =
        Page::of_file("", b"(;RU[freestyle]AB[gh][hh][ii][ij]AW[aa][ca][ea][oo])").view["link"]
            .take();
    let solve = |thinker: &mut Thinker, defences: &[Value]| {
        think(thinker, &json!({ "job": "solve", "game": game, "defences": defences }))
    };
    let (mut first, mut restarted) = (thinker(), thinker());
    let attack = solve(&mut first, &[])["line"][0].take();
    let taken =
        parse_cells(&format!("g8 h8 i9 i10 a1 c1 e1 o15 {}", attack.as_str().unwrap())).unwrap();
    for cell in Size::DEFAULT.cells().filter(|cell| !taken.contains(cell)) {
        let mut defences = vec![json!(cell)];
        loop {
            let found = solve(&mut restarted, &defences);
            if !found["ending"].is_null() {
                break assert_eq!(found["ending"], "Black won with five in a row");
            }
            defences.push(found["tries"][0].clone());
        }
    }
}

#[test]
fn the_engine_takes_a_draw_only_if_it_is_not_ahead() {
    for (moves, accepts) in [("h8,a1,i8,o1,i9,a15", true), ("a1,h8,o1,i8,a15,i9", false)] {
        let mut page = Page::new_game(json!({}));
        page.choose(moves);
        page.edit(json!("offer_draw"));
        page.edit(think(&mut thinker(), &page.view["play"]["job"])["edit"].take());
        assert_eq!(page.view["ending"].is_object(), accepts, "{}", page.message());
        assert_eq!(page.view["play"]["job"], Value::Null);
    }
}
