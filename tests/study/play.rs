//! `fivefold play` without a terminal.

use super::*;

/// What it prints for these lines, which are separated by `/`.
fn play(folder: &Folder, arguments: &str, lines: &str) -> String {
    folder.write("typed", &lines.replace('/', "\r\n"));
    stdout_of(
        folder.command(&format!("play {arguments}")).stdin(folder.open("typed")).output().unwrap(),
    )
}

fn saved(folder: &Folder, name: &str) -> String {
    folder.json(&format!("show {name}"))["moves"].as_str().unwrap().to_owned()
}

fn stones(moves: &str) -> usize {
    moves.matches(char::is_alphabetic).count()
}

#[test]
fn a_bad_cell_gets_a_message_and_costs_nothing() {
    let folder = Folder::new();
    let said = play(
        &folder,
        "--two-players --rule renju",
        "g8/a1/I8/a3/h7/a5/h9/a7//h8/a1/p1/what/new/undo/save g",
    );
    for message in [
        "h8 is forbidden for Black: it makes a double three",
        "a1 is occupied",
        "p1 is off",
        "\"what\" is no cell",
    ] {
        assert!(said.contains(message), "{said}");
    }
    assert_eq!(saved(&folder, "g.sgf"), "g8a1i8a3h7a5h9a7");
}

#[test]
fn the_engine_answers_hints_and_is_undone_with_the_move_before() {
    let folder = Folder::new();
    let said = play(
        &folder,
        "--level 1 --colour white",
        "undo/a1/save one/o15/undo/hint/save two.psq/swap/save three",
    );
    assert!(
        said.contains("fivefold plays h8")
            && said.contains("nothing to undo")
            && said.contains("Hint: "),
        "{said}"
    );
    let [one, two, three] = ["one.sgf", "two.psq", "three.sgf"].map(|name| saved(&folder, name));
    assert!(stones(&one) == 3 && one == two && stones(&three) == 4, "{one} {two} {three}");
}

#[test]
fn a_saved_game_loads_with_its_rule_and_is_not_replaced_unasked() {
    let folder = Folder::new();
    play(&folder, "--two-players --rule caro --size 9", "a1/b1/a2/b2/a3/b3/a4/b4/save g");
    let said = play(&folder, "--level 1", "load none/load g/a5/b5/save g");
    for message in
        ["cannot read none.sgf", "Black won with five", "the game is over", "g.sgf exists"]
    {
        assert!(said.contains(message), "{said}");
    }
    assert_eq!(stones(&saved(&folder, "g.sgf")), 8);
    play(&folder, "", "load g/undo/save g/save g");
    assert_eq!(
        (stones(&saved(&folder, "g.sgf")), &folder.json("show g.sgf")["rule"]),
        (6, &json!("caro"))
    );
}

#[test]
fn swap2_gives_each_choice_to_the_right_player() {
    let folder = Folder::new();
    let said = play(&folder, "--opening-rule swap2 --rule freestyle", "h8/a1/i8");
    assert!(
        said.contains("fivefold takes Black") && said.ends_with("You: White to move.\n"),
        "{said}"
    );
    let said = play(
        &folder,
        "--opening-rule swap2 --rule freestyle --colour white --time 100ms",
        "h8/black/save g",
    );
    assert!(
        said.contains("first take Black or White") && said.ends_with("You: Black to move.\n"),
        "{said}"
    );
    assert_eq!(stones(&saved(&folder, "g.sgf")), 4);
    let said = play(
        &folder,
        "--opening-rule swap2 --rule freestyle --two-players",
        "h8/a1/i8/two/a3/a5/two/white",
    );
    assert!(
        said.contains("no such choice") && said.ends_with("Player 1: White to move.\n"),
        "{said}"
    );
}

#[test]
fn saving_a_loaded_game_keeps_all_that_its_file_held() {
    let folder = Folder::new();
    folder.write("g.sgf", "(;B[aa])(;PB[Ann]PW[Bob];B[hh]C[the centre](;W[ii]C[slow])(;W[hi]))");
    play(&folder, "--two-players", "load g.sgf --game 2/undo/a1/save h/undo/save i");
    for (name, moves, nodes) in [("h", "h8a1", 5), ("i", "h8", 4)] {
        let shown = folder.json(&format!("show {name}.sgf --game 2"));
        assert_eq!(
            json!([shown["moves"], shown["nodes"], shown["players"]]),
            json!([moves, nodes, ["Ann", "Bob"]])
        );
        assert_eq!(
            folder.json(&format!("show {name}.sgf --game 2 --line h8i9"))["comment"],
            "slow"
        );
    }
    play(&folder, "--level 1", "load 1. h8 i9/save p.psq");
    let psq = folder.read("p.psq");
    assert!(
        psq.starts_with("Piskvorky 15x15, 0:11, 0") && psq.contains("9,9,0\r\nhomo-1\r\nfivefold"),
        "{psq}"
    );
}

#[test]
fn an_opening_rule_says_what_is_due_and_why_not_and_is_saved_with_its_swaps_and_offers() {
    let folder = Folder::new();
    let said = play(
        &folder,
        "--opening-rule soosorv-8 --two-players",
        "a1/h8/h9/i8/swap/i9/9/2/stay/g8/save half/j8/j7/a1/j7/g7/save g",
    );
    for message in [
        "move 1 must be in the centre, on h8",
        "Player 2: take Black, or take White. Type black or white.",
        "must be from 1 to 8",
        "j8 is a mirror image of g8",
        "a1 was not offered",
        "Player 1: keep one fifth move of g8 j7.",
    ] {
        assert!(said.contains(message), "{message}: {said}");
    }
    let shown = folder.json("show g.sgf");
    let choices =
        ["h8", "h9", "i8", "swap", "i9", "declare 2", "stay", "offer g8", "offer j7", "keep j7"];
    assert_eq!(
        json!([shown["rule"], shown["moves"], shown["choices"]]),
        json!(["renju", "h8h9i8i9j7g7", choices])
    );
    assert!(
        play(&folder, "--two-players", "load half")
            .ends_with("Player 2: offer 1 more fifth move.\n")
    );
}

#[test]
fn the_engine_takes_its_seat_under_an_opening_rule() {
    let said = play(&Folder::new(), "--opening-rule rif --time 200ms", "h8/h9/i9/a1");
    assert!(said.contains("fivefold takes Black.") && said.contains("fivefold offers "), "{said}");
    assert!(said.lines().last().unwrap().starts_with("You: keep one fifth move of "), "{said}");
}

#[test]
fn two_passes_or_an_agreement_end_the_game_as_a_draw() {
    let folder = Folder::new();
    let said = play(
        &folder,
        "--two-players --rule renju",
        "h8/h9/i8/pass/pass/a1/save passes/undo/draw/save agreed",
    );
    assert!(
        said.contains("the game is over") && said.ends_with("A draw, by agreement.\n"),
        "{said}"
    );
    assert_eq!(folder.json("show passes.sgf")["result"], "draw");
    assert!(folder.read("agreed.sgf").contains("RE[0]"));
    let said = play(&folder, "--level 1", "a1/pass/draw");
    assert!(said.ends_with("fivefold declines the draw.\nYou: Black to move.\n"), "{said}");
}

#[test]
fn redo_puts_back_what_undo_took_and_each_says_so() {
    let folder = Folder::new();
    let said = play(
        &folder,
        "--two-players",
        "h8/i9/undo/undo/redo/new/a1/undo/undo/save g/redo/redo/redo",
    );
    for message in ["Took back 2. i9.", "Put back 1. h8.", "This is the game before"] {
        assert!(said.contains(message), "{said}");
    }
    assert_eq!(saved(&folder, "g.sgf"), "h8");
}

#[test]
fn save_replaces_only_its_own_file_or_one_that_it_has_just_warned_of() {
    let folder = Folder::new();
    folder.write("theirs.sgf", "(;B[aa]C[theirs])");
    play(&folder, "--two-players", "h8/save theirs/save own/i9/save theirs/save own");
    assert_eq!([saved(&folder, "theirs.sgf"), saved(&folder, "own.sgf")], ["a1", "h8i9"]);
}

#[test]
fn save_writes_the_rule_in_force_and_no_text_that_it_could_not_decode() {
    let folder = Folder::new();
    std::fs::write(folder.0.path().join("gbk.sgf"), b"(;B[hh]C[\xbb\xa8\xd4\xc2])").unwrap();
    let said = play(
        &folder,
        "--two-players --rule renju",
        "load gbk/save garbled/load gbk --encoding gbk/save read",
    );
    assert!(said.contains("--encoding") && !folder.0.path().join("garbled.sgf").exists(), "{said}");
    let shown = folder.json("show read.sgf");
    assert_eq!(json!([shown["rule"], shown["comment"]]), json!(["renju", "花月"]));
}

#[test]
fn a_puzzle_is_opened_before_its_answer() {
    let folder = Folder::new();
    folder.write("p.sgf", "(;PL[W]AB[aa][ca][ea][ga]AW[gh][hh][ih];W[jh];B[kh];W[fh])");
    assert!(folder.text("analyze p.sgf --nodes 500").contains("+M3"));
    assert!(folder.text("solve p.sgf").contains("White to move"));
}

#[test]
fn play_begins_at_a_set_up_position_with_either_side() {
    let folder = Folder::new();
    folder.write("two.sgf", "(;B[aa])(;RU[renju]PL[W]AB[aa][ca][ea][ga]AW[gh][hh][ih][jh])");
    let said = play(&folder, "two.sgf --game 2", "k8");
    assert!(said.contains("You: White to move.") && said.contains("You win."), "{said}");
    let said = play(&folder, "two.sgf --game 2 --colour black", "");
    assert!(said.contains("White won with five in a row. You lose."), "{said}");
}
