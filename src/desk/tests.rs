use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::*;

struct Page {
    desk: Desk,
    view: Value,
    steps: Vec<Value>,
}

impl Page {
    fn begin(source: Value) -> Page {
        let view = json!({ "at": Place::default() });
        let mut page = Page { desk: Desk::default(), view, steps: Vec::new() };
        assert_eq!(page.edit(json!({ "begin": source })), "");
        page
    }

    fn of_file(name: &str, bytes: &[u8]) -> Page {
        Page::begin(
            json!({ "file": { "name": name, "base64": STANDARD.encode(bytes), "rule": "renju" } }),
        )
    }

    fn ask(&mut self, request: Value) -> Value {
        serde_json::from_str(&self.desk.answer(&request.to_string())).unwrap()
    }

    /// The refusal, or nothing.
    fn edit(&mut self, edit: Value) -> String {
        let step = json!({ "at": self.view["at"], "edit": edit });
        let reply = self.ask(json!({ "ask": "view", "steps": [step] }));
        if let Some(error) = reply["error"].as_str() {
            return error.to_owned();
        }
        self.steps.push(step);
        self.view = reply;
        String::new()
    }

    fn choose(&mut self, choices: &str) -> String {
        self.edit(json!({ "choose": { "choices": Vec::from_iter(choices.split(',')), "seats": ["A", "B"] } }))
    }

    fn save(&mut self, extension: &str) -> Vec<u8> {
        let file =
            self.ask(json!({ "ask": "save", "at": self.view["at"], "extension": extension }));
        STANDARD.decode(file["base64"].as_str().unwrap()).unwrap()
    }
}

fn think(thinker: &mut Thinker, job: Value) -> Value {
    serde_json::from_str(&thinker.run(&job.to_string(), &drop, &|| false)).unwrap()
}

#[test]
fn an_opening_is_played_taken_back_and_made_again_from_its_steps() {
    let mut page =
        Page::begin(json!({ "new": { "rule": "renju", "size": 15, "opening_rule": "rif" } }));
    assert_eq!(page.choose("a1"), "move 1 must be in the centre, on h8");
    page.choose("h8,h9,i8");
    assert_eq!(page.view["turn"]["buttons"][0]["words"], "take Black");
    page.choose("swap,i9,offer g8,offer a1,keep a1,g7");
    assert_eq!(
        (&page.view["moves"], &page.view["players"]),
        (&json!("h8h9i8i9a1g7"), &json!(["B", "A"]))
    );

    page.edit(json!({ "take_back": { "engine_seat": 0 } }));
    assert_eq!(page.view["turn"]["task"], "offer 1 more fifth move");
    assert_eq!(page.view["line"].as_array().unwrap().len(), 4);
    let mut again = Page { desk: Desk::default(), view: Value::Null, steps: Vec::new() };
    assert_eq!(again.ask(json!({ "ask": "view", "steps": [] }))["lost"], true);
    assert_eq!(again.ask(json!({ "ask": "view", "steps": page.steps })), page.view);
}

#[test]
fn taking_back_never_removes_what_a_file_held() {
    let mut page = Page::of_file("", b"h8 i9 g7");
    page.edit(json!({ "take_back": {} }));
    assert_eq!(
        (&page.view["moves"], &page.view["next"][0]["cell"]),
        (&json!("h8i9"), &json!("g7"))
    );
}

#[test]
fn every_kind_of_stored_step_is_still_understood() {
    let steps: Value =
        serde_json::from_str(include_str!("../../tests/samples/board/steps-1.json")).unwrap();
    let mut page = Page::of_file("", b"h8");
    page.view = page.ask(json!({ "ask": "view", "steps": steps }));
    let sgf = String::from_utf8(page.save("sgf")).unwrap().replace('\n', "");
    for part in ["PB[A]PW[B]RE[W+T]", ";B[hh]LB[ii:x]C[<b>];W[ii];B[])", "AB[aa]AW[bb]"] {
        assert!(sgf.contains(part), "{part} in {sgf}");
    }
}

#[test]
fn a_link_and_a_database_bring_their_positions_back() {
    let mut page = Page::of_file("", b"g8a1i8a3h7a5h9a7");
    assert!(page.edit(json!({ "moves": ["h8"] })).ends_with("along g8-h8-i8 and h7-h8-h9"));
    page.edit(json!({ "set_up": { "black": ["h8"], "white": [], "to_move": "white" } }));
    page.edit(json!({ "moves": ["i9"] }));
    let link = format!("https://example.org/board/{}", page.view["link"].as_str().unwrap());
    assert_eq!(Page::of_file("", link.as_bytes()).view["stones"], page.view["stones"]);

    page.edit(json!({ "comment": "known" }));
    let mut opened = Page::of_file("mine.db", &page.save("db"));
    opened.edit(json!({ "moves": ["h8", "g7"] }));
    assert_eq!(opened.view["comment"], "known");
    opened.edit(json!({ "comment": "mended" }));
    let mut again = Page::of_file("mine.db", &opened.save("db"));
    again.edit(json!({ "moves": ["h8", "i7"] }));
    assert_eq!(again.view["comment"], "mended");
}

#[test]
fn a_proof_refutes_every_first_defence_and_plays_on_to_the_five() {
    let mut thinker = Thinker::new(1, 32 << 20, || Duration::ZERO);
    let game =
        Page::of_file("", b"(;RU[freestyle]AB[gh][hh][ii][ij]AW[aa][ca][ea][oo])").view["game"]
            .take();
    assert_eq!(
        think(&mut thinker, json!({ "job": "solve", "game": game, "millis": 1 }))["result"],
        "win"
    );
    let attack = think(&mut thinker, json!({ "job": "defend", "defences": [] }))["line"][0].take();
    let taken = format!("g8 h8 i9 i10 a1 c1 e1 o15 {}", attack.as_str().unwrap());
    let taken = crate::parse_cells(&taken).unwrap();
    for first in crate::Size::DEFAULT.cells().filter(|cell| !taken.contains(cell)) {
        let mut defences = vec![json!(first)];
        loop {
            let reply = think(&mut thinker, json!({ "job": "defend", "defences": defences }));
            if !reply["ending"].is_null() {
                break assert_eq!(reply["ending"], "Black won with five in a row");
            }
            defences.push(reply["tries"][0].clone());
        }
    }
}
