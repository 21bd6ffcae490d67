use serde_json::{Value, json};

use super::page::Page;

fn clocks(page: &Page) -> Value {
    json!([0, 1].map(|colour| &page.view["play"]["seats"][colour]["millis_left"]))
}

fn timed() -> Page {
    Page::new_game(json!({ "engine_seat": null, "clock": { "millis": 3000, "increment": 200 } }))
}

fn tick(page: &mut Page, from: u64, to: u64) {
    page.store(&page.view["at"], json!({ "tick": { "from": from, "to": to } }));
    page.refresh();
}

#[test]
fn the_default_game_is_freestyle_in_which_a_blocked_five_wins() {
    let mut page = Page::new_game(json!({}));
    page.choose("d8,c8,e8,i8,f8,a1,g8,a3,h8");
    assert_eq!(page.view["ending"]["winner"], page.view["play"]["you"]);
    assert_eq!(page.view["summary"]["state"], "9 moves, you won");
    page.holds(&["PB[You]PW[fivefold, level 2]RE[B+"]);
}

#[test]
fn an_opening_is_played_and_taken_back_choice_by_choice() {
    let mut page =
        Page::new_game(json!({ "rule": "renju", "opening_rule": "rif", "engine_seat": 0 }));
    page.choose("h8,h9,i8");
    assert_eq!(page.view["play"]["buttons"][0][1], "take Black");
    page.choose("swap,i9,offer g8,offer a1,keep a1");
    assert_eq!(page.view["play"]["about_opening"][2], "of the fifth moves g8 a1, a1 was kept");
    page.choose("g7");
    assert_eq!(page.view["messages"], json!(["fivefold keeps a1", "fivefold plays g7"]));
    page.holds(&["PB[You]PW[fivefold", "h8, h9, i8, swap, i9, offer g8, offer a1, keep a1"]);

    page.edit(json!("take_back"));
    assert_eq!(page.view["play"]["task_words"], "offer 1 more fifth move");
    assert_eq!(page.message(), "took back the choice to offer a1 and 5. a1 and 6. g7");
    assert_eq!(page.view["tree"]["line"].as_array().unwrap().len(), 4);
    page.edit(json!("redo"));
    assert_eq!(page.view["moves"], "h8h9i8i9a1g7");
}

#[test]
fn each_line_keeps_its_own_swap() {
    let mut page = Page::new_game(json!({ "rule": "standard", "opening_rule": "swap2" }));
    page.choose("h8,i9,j7,swap,g7,g8");
    assert_eq!(page.view["play"]["you"], "white");
    page.go("h8");
    page.choose("a1");
    page.edit(json!("take_back"));
    page.go("h8 i9 j7 g7 g8");
    assert_eq!(
        json!([page.view["play"]["you"], page.view["play"]["task"]]),
        json!(["white", "move"])
    );

    page.go("h8");
    page.choose("a1,a2,stay");
    assert_eq!(page.view["play"]["you"], "black");
    page.holds(&["swap2: h8, i9, j7, swap]", "PB[fivefold"]);
}

#[test]
fn a_link_and_a_file_keep_an_opening_that_is_under_way() {
    let mut page = Page::new_game(
        json!({ "rule": "renju", "opening_rule": "soosorv-8", "engine_seat": null }),
    );
    page.choose("h8,h9,i8,swap,i9,declare 3,stay,offer g8");
    let link = format!("https://example.org/board/{}", page.view["link"].as_str().unwrap());
    for bytes in [link.into_bytes(), page.save("sgf")] {
        assert_eq!(
            Page::of_file("", &bytes).view["play"]["task_words"],
            "offer 2 more fifth moves"
        );
    }
}

#[test]
fn taking_back_never_removes_what_a_file_held_or_a_person_wrote() {
    let mut page = Page::of_file("", b"h8 i9 g7");
    page.edit(json!("take_back"));
    assert_eq!(json!([page.view["moves"], page.is_unsaved()]), json!(["h8", false]));
    page.choose("a1,a2");
    page.comment("mine");
    page.edit(json!("take_back"));
    page.holds(&["(;W[ii];B[gg])(;W[aa];B[ab]C[mine])"]);
}

#[test]
fn the_engine_moves_once_however_many_tabs_ask_it_to() {
    let mut first = Page::new_game(json!({}));
    let mut second = first.second_tab();
    first.choose("h8");
    second.refresh();
    assert_eq!(second.view["play"]["job"]["job"], "move");
    first.choose("i9");
    assert!(second.try_edit(json!({ "engine_chooses": ["g7"] })).contains("no longer"));
    assert_eq!(json!([second.view["moves"], second.view["play"]["job"]]), json!(["h8i9", null]));
}

#[test]
fn two_passes_or_an_agreement_make_a_draw() {
    let mut page = Page::new_game(json!({ "rule": "renju", "engine_seat": null }));
    page.choose("h8,h9,i8");
    page.edit(json!("pass"));
    assert_eq!(json!([page.view["play"]["acting"], page.view["ending"]]), json!(["black", null]));
    page.edit(json!("pass"));
    page.holds(&["RE[0]", ";W[];B[]"]);
    page.edit(json!("take_back"));
    page.edit(json!("offer_draw"));
    assert_eq!(page.view["ending"]["why"], "A draw, by agreement");
    page.holds(&["RE[0]"]);
    page.edit(json!("take_back"));
    assert_eq!(
        json!([page.view["at"]["line"], page.view["ending"]]),
        json!(["h8 h9 i8 pass", null])
    );
}

#[test]
fn a_pass_keeps_the_colours_that_a_swap_gave() {
    let mut page = Page::new_game(json!({ "opening_rule": "swap-first" }));
    assert!(page.try_edit(json!("pass")).contains("during the opening"));
    page.choose("h8,swap");
    page.edit(json!("pass"));
    assert_eq!(
        json!([page.view["play"]["you"], page.view["play"]["is_engines_turn"]]),
        json!(["white", true])
    );
}

#[test]
fn one_game_has_one_clock_which_runs_only_at_the_live_position() {
    let mut first = timed();
    tick(&mut first, 0, 1000);
    first.choose("h8");
    assert_eq!(clocks(&first), json!([3000, 3000]), "the first move is free, and earns nothing");

    let mut second = first.second_tab();
    tick(&mut first, 1000, 2000);
    tick(&mut second, 1500, 2500);
    first.choose("i9");
    // The second tab has not seen that move, but its time is Black's all the same.
    tick(&mut second, 2500, 3500);
    assert_eq!(json!([clocks(&second), second.view["moves"]]), json!([[2000, 1700], "h8i9"]));
    assert_eq!(clocks(&first.second_tab()), json!([2000, 1700]));

    assert_eq!(second.view["play"]["is_clock_running"], true);
    for look in [json!({ "by": -1 }), json!({ "mode": "analyse" }), json!({ "by": 1 })] {
        second.look(look);
        assert_eq!(second.view["play"]["is_clock_running"], false);
    }
}

#[test]
fn a_loss_on_time_is_seen_in_every_mode_and_the_clocks_outlast_it() {
    let mut page = timed();
    page.choose("h8");
    tick(&mut page, 0, 1000);
    page.choose("i9");
    tick(&mut page, 1000, 4001);
    for mode in ["analyse", "review", "solve", "play"] {
        page.look(json!({ "mode": mode }));
        assert_eq!(page.view["ending"]["why"], "White won: Black ran out of time");
    }
    page.holds(&["RE[W+T]"]);
    assert!(page.try_edit(json!({ "point": "g7" })).contains("over"));
    for (by, times) in [(-1, [3000, 3000]), (1, [0, 2200])] {
        page.look(json!({ "by": by }));
        assert_eq!(clocks(&page), json!(times));
    }
    page.edit(json!("take_back"));
    assert_eq!(
        json!([clocks(&page), page.view["ending"], page.view["moves"]]),
        json!([[3000, 2200], null, "h8i9"])
    );
}
