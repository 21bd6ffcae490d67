//! Openings in `show`, `analyze` and `review`, and the fouls of renju.

use super::*;

fn first_moves(analysis: &Value) -> Vec<fivefold::Cell> {
    let lines = analysis["lines"].as_array().unwrap().iter();
    lines.map(|line| fivefold::parse_cells(line["pv"].as_str().unwrap()).unwrap()[0]).collect()
}

#[test]
fn show_names_the_opening_and_the_foul() {
    let folder = Folder::new();
    for (moves, name) in
        [("h8h9i9", json!("D4")), ("h8g7j10f6", json!("I13")), ("h8h10i9", json!(null))]
    {
        assert_eq!(folder.json(&format!("show {moves}"))["opening"], name);
    }
    let fouled = "show g8a1i8a3h7a5h9a7h8 --rule renju";
    assert_eq!(
        folder.json(fouled)["foul"],
        json!({ "kind": "double three", "lines": [["g8", "h8", "i8"], ["h7", "h8", "h9"]] })
    );
    assert!(folder.text(fouled).contains("a double three, along g8-h8-i8 and h7-h8-h9"));
}

#[test]
fn lines_are_different_moves_and_fifths_are_no_duplicates_about_any_axis() {
    let folder = Folder::new();
    let analysis = folder.json("analyze h8 --lines 4 --nodes 20000");
    let offsets =
        first_moves(&analysis).into_iter().map(|cell| [cell.x.abs_diff(7), cell.y.abs_diff(7)]);
    let kinds = std::collections::BTreeSet::from_iter(offsets.map(|[x, y]| (x.min(y), x.max(y))));
    assert!(
        kinds.len() == 4 && analysis["lines"][0]["twins"].as_array().unwrap().len() >= 3,
        "{analysis}"
    );

    // The axis runs between columns h and i.
    let fifths =
        first_moves(&folder.json("analyze h8h9i8i9 --rule renju --fifths 8 --nodes 40000"));
    let folded = std::collections::BTreeSet::from_iter(
        fifths.iter().map(|cell| (cell.x.min(15 - cell.x), cell.y)),
    );
    assert_eq!((fifths.len(), folded.len()), (8, 8));
    folder.fail("analyze h8h9i8 --fifths 2", "four moves");
}

#[test]
fn analysis_goes_on_to_shorten_a_win() {
    let analysis =
        Folder::new().json(&format!("analyze {THREES} --lines 1 --threads 1 --nodes 2000000"));
    assert_eq!(analysis["lines"][0]["eval"], "+M7");
}

#[test]
fn a_review_does_not_judge_the_stones_of_a_book() {
    let folder = Folder::new();
    folder.write(
        "g.sgf",
        "(;B[aa]C[opening];W[hh]C[opening];B[oo]C[opening];W[ii]C[9ms];B[gg]C[9ms])",
    );
    let verdicts = |arguments: &str| {
        let review = folder.json(&format!("review g.sgf --nodes 2000 {arguments}"));
        (review["given"].clone(), (0..3).any(|index| !review["moves"][index]["verdict"].is_null()))
    };
    assert_eq!([verdicts(""), verdicts("--opening 0")], [(json!(3), false), (json!(0), true)]);
}
