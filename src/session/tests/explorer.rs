use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::page::Page;

/// The second game has the first one's start, turned and in another order. The third is the first again.
const GAMES: &str = "(;RU[renju]PB[Ann]PW[Bo]DT[2020]RE[B+];B[hh];W[hi];B[ii];W[jj];B[gg])\
    (;RU[renju]PB[Bo]PW[Ann]DT[2024]RE[W+];B[ig];W[hg];B[hh];W[gi];B[aa])\
    (;RU[renju]PB[Ann]PW[Bo]DT[2020]RE[B+];B[hh];W[hi];B[ii];W[jj];B[gg])\
    (;RU[freestyle]PB[Ann]PW[Bo];B[hh];W[hi];B[ii];W[jj])";

fn exploring(name: &str, text: &str) -> Page {
    let mut page = Page::of_file(name, text.as_bytes());
    let file = |name, text: &str| json!({ "name": name, "base64": STANDARD.encode(text) });
    let files = [file("notes.doc", "no game"), file("club.sgf", GAMES)];
    let held = page.ask(json!({ "ask": "explore", "files": files }));
    assert_eq!(json!([held["games"], held["duplicates"], held["unread"]]), json!([3, 1, [0]]));
    page
}

fn explore(page: &mut Page, player: &str) -> Value {
    let exploring = json!({ "player": player, "opening": "", "wants_departures": true });
    let known = page.steps.borrow().len();
    let request = json!({ "ask": "view", "known": known, "steps": [], "exploring": exploring });
    page.ask(request)["explorer"].take()
}

#[test]
fn a_listed_game_opens_at_the_position_as_it_was_asked() {
    let mut page = exploring("", "(;RU[renju];B[hh];W[hi];B[ii])");
    let found = explore(&mut page, "");
    assert_eq!(found["tally"], json!({ "games": 2, "black": 1, "white": 1, "draws": 0 }));
    assert_eq!(
        json!([found["games"][0]["result"], found["games"][0]["next"]]),
        json!(["0–1", "g7"])
    );

    let opened = page.ask(json!({ "ask": "listed_game", "index": 0 }));
    let mut game = Page::open(opened["source"].clone());
    game.look(opened["look"].clone());
    let (summary, next) = (&game.view["summary"], &game.view["tree"]["next"][0]["cell"]);
    assert_eq!(
        json!([game.view["moves"], next, summary["name"]]),
        json!(["i9h9h8", "g7", "Bo – Ann.sgf"])
    );
    assert!(page.ask(json!({ "ask": "listed_game", "index": 2 }))["error"].is_string());
}

#[test]
fn games_of_another_rule_are_offered_and_never_counted() {
    let found = explore(&mut exploring("", "(;RU[caro];B[hh])"), "");
    let others = found["other_boards"].as_array().unwrap().iter();
    let others = Vec::from_iter(others.map(|other| json!([other[0]["rule"], other[1]])));
    assert_eq!(
        json!([found["tally"]["games"], others]),
        json!([0, [["renju", 2], ["freestyle", 1]]])
    );
}

#[test]
fn departures_lead_to_the_librarys_own_line_and_follow_its_edits() {
    let library = "(;RU[renju];B[hh](;W[hi];B[ii];W[jj];B[kk])(;W[ii]))";
    let database = STANDARD
        .decode(Page::of_file("", library.as_bytes()).export("db")["base64"].as_str().unwrap());
    let mut page = exploring("mine.sgf", library);
    let mut of_database = Page::of_file("mine.db", &database.unwrap());
    of_database.ask(
        json!({ "ask": "explore", "files": [{ "name": "", "base64": STANDARD.encode(GAMES) }] }),
    );
    for page in [&mut page, &mut of_database] {
        let places = explore(page, "ann")["departures"]["places"].take();
        let own = &places[1];
        assert_eq!(json!([places[0]["number"], places[0]["at"][1]]), json!([4, 3]), "{places}");
        assert_eq!(json!([own["number"], own["at"][1], own["is_opponents"]]), json!([5, 4, false]));
        page.go(own["at"][0]["line"].as_str().unwrap());
        page.moves(own["played"].as_str().unwrap());
        assert_eq!(explore(page, "ann")["departures"]["stayed"], 1);
    }
}
