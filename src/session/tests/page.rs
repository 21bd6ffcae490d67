//! A stand-in for a tab of the browser, which speaks JSON to a back end of its own.

use std::cell::RefCell;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::session::json::JsonSession;
use crate::session::request::NewGame;

pub struct Page {
    source: Value,
    /// All the tabs of one game share these.
    pub steps: Rc<RefCell<Vec<Value>>>,
    pub backend: JsonSession,
    known: usize,
    pub view: Value,
    /// The time that each request gives.
    pub now: u64,
}

impl Page {
    pub fn open(source: Value) -> Page {
        let (steps, backend, known, view) = Default::default();
        let mut page = Page { source, steps, backend, known, view, now: 0 };
        assert_eq!(page.update(None, Value::Null), "");
        page
    }

    /// A new game, with these settings in place of the defaults.
    pub fn new_game(settings: Value) -> Page {
        let mut game = json!(NewGame::default());
        game.as_object_mut().unwrap().extend(settings.as_object().unwrap().clone());
        Page::open(json!({ "new": game }))
    }

    pub fn of_file(name: &str, bytes: &[u8]) -> Page {
        Page::open(json!({ "file": { "name": name, "base64": STANDARD.encode(bytes) } }))
    }

    /// The same game at the same place, as after a reload.
    pub fn second_tab(&self) -> Page {
        let (source, steps, view) =
            (self.source.clone(), Rc::clone(&self.steps), self.view.clone());
        let mut page =
            Page { source, steps, backend: JsonSession::default(), known: 0, view, now: self.now };
        page.refresh();
        page
    }

    pub fn ask(&mut self, request: Value) -> Value {
        serde_json::from_str(&self.backend.answer(&request.to_string())).unwrap()
    }

    /// The refusal of the step of the number `followed`, or nothing.
    fn update(&mut self, followed: Option<usize>, look: Value) -> String {
        let steps = self.steps.borrow().clone();
        let mut request = json!({ "ask": "view", "known": self.known, "steps": steps[self.known..], "look": look });
        request["follow"] = json!(followed.map(|number| number - self.known));
        request["now"] = json!(self.now);
        let mut reply = self.ask(request.clone());
        if reply["reply"] == "lost" {
            request = json!({
                "ask": "view", "source": self.source, "known": 0, "steps": steps,
                "cursor": self.view["cursor"], "follow": followed, "look": look, "now": self.now,
            });
            reply = self.ask(request.clone());
        }
        if let Some(error) = reply["error"].as_str() {
            return error.to_owned();
        }
        (self.known, self.view) = (steps.len(), reply["view"].take());
        let refusals = reply["refusals"].as_array().unwrap();
        let own = refusals.iter().find(|refusal| refusal[0] == request["follow"]);
        own.map_or("", |refusal| refusal[1].as_str().unwrap()).to_owned()
    }

    pub fn refresh(&mut self) {
        self.look(Value::Null);
    }

    pub fn look(&mut self, look: Value) {
        assert_eq!(self.update(None, look), "");
    }

    /// Stores a step without sending it, as when the server is down.
    pub fn store(&self, at: &Value, edit: Value) -> usize {
        self.steps.borrow_mut().push(json!({ "at": at, "edit": edit }));
        self.steps.borrow().len() - 1
    }

    /// The refusal, or nothing. As in the page, a step that is refused is struck out.
    pub fn try_edit_at(&mut self, at: &Value, edit: Value) -> String {
        let number = self.store(at, edit);
        let refusal = self.update(Some(number), Value::Null);
        if !refusal.is_empty() {
            self.steps.borrow_mut()[number] = Value::Null;
        }
        refusal
    }

    pub fn try_edit(&mut self, edit: Value) -> String {
        self.try_edit_at(&self.view["at"].clone(), edit)
    }

    #[track_caller]
    pub fn edit(&mut self, edit: Value) {
        assert_eq!(self.try_edit(edit), "");
    }

    /// Each choice is made for whoever is to act, the engine too.
    #[track_caller]
    pub fn choose(&mut self, choices: &str) {
        for choice in choices.split(',') {
            match self.view["play"]["is_engines_turn"] == true {
                true => self.edit(json!({ "engine_chooses": [choice] })),
                false => self.edit(json!({ "choose": choice })),
            }
        }
    }

    #[track_caller]
    pub fn moves(&mut self, cells: &str) {
        self.edit(json!({ "moves": Vec::from_iter(cells.split(' ')) }));
    }

    pub fn go(&mut self, line: &str) {
        let (end, depth) = (
            json!({ "game": self.view["at"]["game"], "line": line }),
            line.split_whitespace().count(),
        );
        let mode = self.view["cursor"]["mode"].clone();
        self.look(json!({ "at": { "end": end, "depth": depth, "mode": mode, "is_live": false } }));
        assert_eq!(self.view["at"], end);
    }

    #[track_caller]
    pub fn comment(&mut self, text: &str) {
        let (was, run) = (self.view["tree"]["comment"].clone(), self.steps.borrow().len());
        self.edit(json!({ "comment": { "text": text, "was": was, "run": run } }));
    }

    pub fn message(&self) -> &str {
        self.view["messages"][0].as_str().unwrap_or("")
    }

    pub fn export(&mut self, extension: &str) -> Value {
        self.ask(json!({ "ask": "export", "extension": extension }))
    }

    pub fn save(&mut self, extension: &str) -> Vec<u8> {
        let file = self.export(extension);
        let bytes =
            STANDARD.decode(file["base64"].as_str().unwrap_or_else(|| panic!("{file}"))).unwrap();
        self.edit(file["saved"].clone());
        bytes
    }

    /// On one line.
    pub fn sgf(&mut self) -> String {
        let bytes = STANDARD.decode(self.export("sgf")["base64"].as_str().unwrap()).unwrap();
        String::from_utf8(bytes).unwrap().replace('\n', "")
    }

    #[track_caller]
    pub fn holds(&mut self, parts: &[&str]) {
        let sgf = self.sgf();
        parts.iter().for_each(|part| assert!(sgf.contains(part), "no {part} in {sgf}"));
    }

    pub fn is_unsaved(&self) -> bool {
        self.view["summary"]["is_unsaved"] == true
    }
}
