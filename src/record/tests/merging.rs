//! Several games as one tree, and as the formats that hold less.

use super::*;

#[test]
fn games_merge_into_one_tree_and_a_target_says_what_it_cannot_hold() {
    let games =
        read("(;PB[Ann];B[hh]C[one];W[ii]TR[aa])(;B[hh]C[two];W[gg])(;AB[hh][aa]AW[ii]PL[W])");
    assert_eq!(outline(&games.merged().unwrap()), "((h8:one\n\ntwo(i9)(g7))())");
    let library = games.write(Format::RenLib, None).unwrap();
    assert_eq!(outline(&one(library.bytes)), "((h8:one\n\ntwo(i7(a15))(g9)))");
    assert_eq!(
        library.notes[0],
        "a RenLib library cannot hold marks such as circles; set-up stones, which become moves; whose turn it is after a set-up; the players"
    );
    let psq = games.write(Format::Psq, None).unwrap();
    assert!(psq.notes[0].contains("only game 1 of 3") && psq.notes[1].contains("comments"));
    assert!(read("(;W[hh];B[ii])").write(Format::Psq, None).is_err());
    let list = read(games.write(Format::MoveList, None).unwrap().bytes);
    assert_eq!(Vec::from_iter(list.records.iter().map(moves)), ["h8i9", "h8g7", "h8i9a1"]);
    assert!(
        read("(;SZ[20];B[aa])")
            .write(Format::RenLib, None)
            .unwrap_err()
            .to_string()
            .contains("20x20")
    );
}

#[test]
fn a_format_for_one_game_gets_the_chosen_one_and_counts_the_rest() {
    let three = read("h8i9g7\na1b2c3\nj10k11l12");
    for format in [Format::Psq, Format::Pos] {
        let second = three.write_game(1, format, None).unwrap();
        assert_eq!(second.typed_notes[0], Note::OneGame { format, written: 2, games: 3 });
        assert_eq!(games(&read(second.bytes)), ["a1b2c3"]);
    }
    assert_eq!(
        games(&read(three.write_game(1, Format::MoveList, None).unwrap().bytes)),
        games(&three)
    );
}

#[test]
fn what_the_games_disagree_on_is_kept_or_named() {
    let merged = read(
        "(;RU[4]PB[Ann]DT[1];B[hh]C[It wins]LB[ii:x][aa:p];W[ii]MS[5]BL[1])\
         (;PB[Ann]DT[2]RE[B+];B[hh]C[Nobody says: It wins]LB[ii:y][aa:q];W[ii]MS[6])\
         (;RU[renju]PB[Ann];B[hh]C[It wins])",
    );
    let merged = merged.merge().unwrap();
    let tree = &merged.records[0];
    assert_eq!(
        outline(tree),
        "((h8:It wins\n\nNobody says: It wins\n\na1 is also labelled: q(i9'x:Also labelled: y)))"
    );
    assert_eq!(
        (tree.rule(), tree.player(Colour::Black), tree.result()),
        (Some(Rule::Renju), "Ann", None)
    );
    let lost = vec![Content::Times, Content::Properties, Content::Result];
    assert_eq!(
        merged.typed_notes,
        [Note::OneTree(3, lost), Note::LabelsInComments(2), Note::RuleShared(1, Rule::Renju)]
    );

    let two_rules = read("(;RU[0];B[hh])(;RU[4];B[hh])").merge().unwrap();
    assert_eq!(two_rules.typed_notes, [Note::OneTree(2, vec![Content::Rule])]);
    let same_set_up = read("(;AB[aa][bb]AW[cc];W[dd])(;AB[bb][aa]AW[cc];W[ee])").merged().unwrap();
    assert_eq!(outline(&same_set_up), "(((d4)(e5)))");
}

#[test]
fn many_comments_on_one_move_take_linear_room_and_are_cut_with_a_note() {
    let sgf = String::from_iter(
        (0..20_000).map(|game| format!("(;B[hh]C[game {game:05}]LB[aa:{game}])")),
    );
    let games = read(sgf);
    let (merged, library) = (games.merge().unwrap(), games.write(Format::RenLib, None).unwrap());
    let tree = &merged.records[0];
    let comment = tree.comment(tree.main_line().next().unwrap());
    assert!(comment.starts_with("game 00000\n\ngame 00001") && tree.text.len() < 2 * comment.len());
    let cut = Note::CommentsCut(2 * 20_000 - 1 - comment.split("\n\n").count());
    assert!(merged.typed_notes.contains(&cut), "{:?}", merged.notes);
    assert!(matches!(library.typed_notes.last(), Some(Note::CommentsCut(38_000..))));

    let one_node =
        one(format!("(;C{})", String::from_iter((0..20_000).map(|part| format!("[{part}]")))));
    assert_eq!(one_node.comment(one_node.root()), one_node.text);
    assert_eq!(one_node.text.split("\n\n").count(), 20_000);
}
