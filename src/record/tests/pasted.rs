//! Lines of moves without numbers: games, or the rows of one game.

use super::*;

const GAME: &str = "h8 i9 g7 i7 i8 g8 h9 h7 j7 g10 g9 f9 e10 h6 k6 l5 j9 j8 k9 f8 i10 h11 j11";

#[test]
fn lines_that_are_no_wrapped_game_are_a_game_each() {
    for text in [
        "c2 d3 e5 f4\nl9 m10 k12 j11",
        "h8 i9 j10\ng7 f6 e5",
        "h8 i9 g7 g9\ni8 h8 j7 k6\nb2 c3 d5",
        "g8 h9 i7\nh8 i9 j10\nh8 g7 f8",
        "h8 i9 g7 h9\nj8 j9 k9 l10 m10 n11",
        "h8 i9\nh8 h9\nh8 g9",
        "h8,i9,g7\r\n\r\nh7,i8,g6\r\n\r\n",
        "1. h8 i9 g7\n2. c3 d4 e3\n3. a1 a2 a3 a4",
    ] {
        let collection = read(text);
        let lines = text.lines().filter(|line| !line.is_empty());
        let expected =
            Vec::from_iter(lines.map(|line| moves(&one(line.rsplit('.').next().unwrap()))));
        assert_eq!(
            (games(&collection), collection.typed_notes),
            (expected, vec![Note::LinesAreGames])
        );
    }
}

#[test]
fn a_wrapped_game_is_one_game() {
    let cells = Vec::from_iter(GAME.split(' '));
    let by_count = |count| Vec::from_iter(cells.chunks(count).map(|row| row.join(" "))).join("\n");
    let by_width = "h8 i9 g7 i7 i8 g8 h9 h7 j7 g10\ng9 f9 e10 h6 k6 l5 j9 j8 k9 f8\ni10 h11 j11";
    let whole = GAME.replace(' ', "");
    for text in [2, 4, 5, 10, 11, 16].map(by_count).into_iter().chain([by_width.to_owned()]) {
        let collection = read(&text);
        assert_eq!(
            (games(&collection), collection.typed_notes),
            (vec![whole.clone()], vec![Note::LinesAreRows]),
            "{text}"
        );
        assert_eq!(games(&read(format!("{text}\n\n{text}"))), [&*whole, &*whole], "{text}");
    }
    assert_eq!(games(&read(format!("{by_width}\n{by_width}"))), [&*whole, &*whole]);
    assert_eq!((games(&read(by_count(1))), read(by_count(1)).notes), (vec![whole], vec![]));
}

#[test]
fn numbers_and_results_settle_it_without_a_note() {
    for (text, count) in [("1. c2 d3 2. e5 f4\n3. l9 m10 4. k12", 1), ("h8 i9 *\ng7 h7 *", 2)] {
        let collection = read(text);
        assert_eq!((collection.records.len(), collection.notes), (count, vec![]));
    }
    let with_winners = read("h8i9g7h9j8j9 white\nh8h9h10a1b1c1d1 black");
    assert_eq!(
        Vec::from_iter(with_winners.records.iter().map(Record::result)),
        [WHITE_WON, BLACK_WON]
    );
}

#[test]
fn full_width_moves_are_moves_and_comments_stay_as_typed() {
    let collection = read("ｈ８\u{3000}ｉ９\nＧ７，ｈ７ {好，①}\n这是，评语\nj8");
    assert_eq!(outline(&collection.records[0]), "((h8(i9(g7(h7:好，①\n\n这是，评语(j8))))))");
}
