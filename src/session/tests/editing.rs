use serde_json::{Value, json};

use super::page::Page;

fn next(page: &Page) -> Vec<&str> {
    page.view["tree"]["next"]
        .as_array()
        .unwrap()
        .iter()
        .map(|next| next["name"].as_str().unwrap())
        .collect()
}

fn set_up(page: &mut Page, edits: Value) {
    edits.as_array().unwrap().iter().for_each(|edit| page.edit(json!({ "set_up": edit })));
}

/// It has a1 b1 c2 with a comment at its end, and a1 b3.
fn database() -> Page {
    let mut tree = Page::of_file("a.sgf", b"(;RU[renju];B[ab](;W[bb];B[cc]C[deep])(;W[bd]))");
    Page::of_file("a.db", &tree.save("db"))
}

#[test]
fn undo_and_redo_say_what_they_did_and_keep_track_of_what_is_saved() {
    let mut page = Page::of_file("a.sgf", b"(;B[hh];W[ii])");
    page.comment("first");
    let saved = page.save("sgf");
    page.edit(json!("delete"));
    assert_eq!((page.message(), page.is_unsaved()), ("deleted 2. i9", true));
    for (edit, messages, is_unsaved) in [
        ("undo", "undid deleting 2. i9", false),
        ("undo", "undid the comment on 2. i9", true),
        ("redo", "redid the comment on 2. i9", false),
    ] {
        page.edit(json!(edit));
        assert_eq!((page.message(), page.is_unsaved()), (messages, is_unsaved));
    }
    assert_eq!(page.save("sgf"), saved);
    page.comment("second");
    page.save("psq");
    assert!(page.is_unsaved(), "psq holds no comment");
}

#[test]
fn a_deleted_branch_comes_back_beside_all_that_was_done_since() {
    let mut page = Page::of_file("", b"(;B[hh](;W[ii]C[old];B[gg]C[below])(;W[hi]))");
    page.go("h8 i9");
    let at = page.view["at"].clone();
    page.edit(json!("delete"));
    assert_eq!(page.message(), "deleted 2. i9 and the move after it");
    assert!(page.try_edit_at(&at, json!("delete")).contains("already"));
    page.moves("i9");
    page.comment("new");
    page.moves("a1");
    page.go("h8");
    page.edit(json!("delete"));

    assert_eq!(page.try_edit_at(&at, json!("restore")), "");
    page.holds(&[";B[hh];W[ii]C[old];B[gg]C[below])"]);
    let earlier = page.view["tree"]["deleted"][0][0].clone();
    assert_eq!(page.try_edit_at(&earlier, json!("restore")), "");
    page.holds(&[";B[hh](;W[hi])(;W[ii]C[oldnew](;B[aa])(;B[gg]C[below])))"]);
    (0..7).for_each(|_| page.edit(json!("undo")));
    page.holds(&[";B[hh](;W[ii]C[old];B[gg]C[below])(;W[hi]))"]);
}

#[test]
fn an_edit_finds_its_move_whatever_another_tab_has_done() {
    let mut first = Page::of_file("", b"(;B[hh](;W[ii])(;W[hi])(;W[ii]C[twin]))");
    first.go("h8 i9*2");
    let (mut second, mut third) = (first.second_tab(), first.second_tab());
    third.go("h8 h9");
    first.edit(json!("promote"));
    first.comment("twin, from one tab");
    first.go("h8 h9");
    first.edit(json!("delete"));
    second.comment("from another");
    third.comment("deleted meanwhile");
    third.holds(&["(;W[ii]C[twin, from one tabfrom another])(;W[ii])(;W[hi]C[deleted meanwhile])"]);
}

#[test]
fn stones_that_are_being_set_up_are_stored_and_say_who_is_to_move() {
    let mut page = Page::new_game(json!({}));
    set_up(&mut page, json!(["begin", { "toggle": ["c3", "black"] }, { "rule": "renju" }]));
    let mut page = page.second_tab();
    assert_eq!(json!([page.view["set_up"]["to_move"], page.is_unsaved()]), json!(["white", true]));
    set_up(&mut page, json!([{ "toggle": ["d4", "white"] }]));
    assert_eq!(page.view["set_up"]["to_move"], "black");
    set_up(
        &mut page,
        json!([{ "to_move": "white" }, { "toggle": ["e5", "white"] }, { "toggle": ["e5", "white"] }, "finish"]),
    );
    assert_eq!(json!([page.view["tree"]["game"], page.view["board"]["rule"]]), json!([2, "renju"]));
    page.holds(&["AB[cc]AW[dd]", "PL[W]"]);
    page.edit(json!("undo"));
    assert_eq!(page.view["tree"]["games"], 1);
}

#[test]
fn a_review_belongs_to_its_own_game() {
    let mut page = Page::of_file("", b"(;B[hh];W[ii])(;B[hh];W[ii])");
    page.look(json!({ "mode": "review" }));
    page.edit(json!({ "reviewed": { "worst": 1 } }));
    assert_eq!(page.view["review"]["shown"], 2);
    page.look(json!({ "game": 2 }));
    assert_eq!(page.view["review"], Value::Null);
}

#[test]
fn reading_again_in_another_encoding_keeps_the_edits() {
    let mut page = Page::of_file("a.sgf", b"(;B[hh]C[\xbb\xa8\xd4\xc2])");
    assert!(page.view["notes"].to_string().contains("under Open"), "{}", page.view["notes"]);
    page.moves("i9");
    page.comment("mine");
    assert!(page.export("sgf")["error"].as_str().unwrap().contains("under Open"));
    page.edit(json!({ "encoding": "gbk" }));
    page.moves("g7");
    page.second_tab().holds(&["C[花月];W[ii]C[mine];B[gg]"]);
}

#[test]
fn the_rule_in_force_is_saved() {
    let mut pasted =
        Page::open(json!({ "file": { "name": "", "base64": "aDg=", "rule": "renju" } }));
    let mut library = Page::of_file("a.lib", &pasted.save("lib"));
    for page in [&mut pasted, &mut library] {
        assert_eq!(Page::of_file("a.sgf", &page.save("sgf")).view["board"]["rule"], "renju");
    }
    library.moves("i9");
    library.save("lib");
    assert!(!library.is_unsaved());
}

#[test]
fn a_database_is_edited_as_a_tree_and_saved_as_it_is_shown() {
    let mut page = database();
    let first = next(&page)[0].to_owned();
    page.look(json!({ "by": 1000 }));
    page.look(json!({ "by": -1000 }));
    page.go(&first);
    assert!(!page.is_unsaved());
    let [kept, deleted] = [0, 1].map(|index| next(&page)[index].to_owned());
    for text in ["x", "y"] {
        page.edit(json!({ "label": { "cell": kept, "text": text } }));
    }
    page.comment("mended");
    page.go(&format!("{first} {deleted}"));
    page.edit(json!("delete"));
    assert_eq!(next(&page), [&kept]);

    let mut again = Page::of_file("b.db", &page.save("db"));
    again.go(&first);
    for part in ["comment", "labels", "database"] {
        assert_eq!(again.view["tree"][part], page.view["tree"][part]);
    }
    assert_eq!(
        json!([again.view["tree"]["labels"], again.view["tree"]["comment"]]),
        json!([[[kept, "y"]], "mended"])
    );

    let place = page.view["tree"]["deleted"][0][0].clone();
    assert_eq!(page.try_edit_at(&place, json!("restore")), "");
    page.holds(&["deep", "mended"]);
    (0..5).for_each(|_| page.edit(json!("undo")));
    assert_eq!(page.save("db"), database().save("db"));
}

#[test]
fn what_a_database_cannot_hold_is_saved_in_sgf_and_never_called_saved_otherwise() {
    let mut page = database();
    page.look(json!({ "by": 1 }));
    page.edit(json!("add_pass"));
    page.moves("h8");
    page.comment("after a pass");
    set_up(
        &mut page,
        json!(["begin", { "toggle": ["o1", "black"] }, { "to_move": "black" }, "finish"]),
    );
    page.comment("uneven");
    page.holds(&["deep", ";W[];B[hh]C[after a pass]", "uneven"]);
    assert!(page.export("db")["notes"].to_string().contains("after a pass"));
    page.save("db");
    assert!(page.is_unsaved());
    page.save("sgf");
    assert!(!page.is_unsaved());
}
