//! A record's rule, its opening's stones and a draw by passes, and that each survives a save.

use super::*;
use crate::game::{Ending, OpeningRule, SeatedGame};

/// Black's last move makes six in a row.
const OVERLINE: &str = "c3 a15 d3 c15 e3 e15 g3 g15 h3 i15 f3";

#[test]
fn the_formats_of_renju_programs_are_under_renju() {
    let pasted = read(OVERLINE);
    let files = [
        written(&pasted, Format::RenLib),
        written(&pasted, Format::Pos),
        b",=[,,,331F433F535F737F839F63,,,]".to_vec(),
        format!("<database><game><move>{OVERLINE}</move></game></database>").into_bytes(),
    ];
    assert_eq!(replay(&pasted.records[0]).outcome().unwrap().0, Some(Colour::Black));
    for bytes in files {
        let collection = read(&bytes);
        assert!(collection.records[0].is_rule_assumed());
        for record in [&collection.records[0], &through_sgf(&collection).records[0]] {
            assert_eq!(replay(record).game.ending(), Some(Ending::Forbidden));
        }
        assert!(collection.write(Format::RenLib, None).unwrap().notes.is_empty());
        let rule = |options| Collection::read(&bytes, &options).unwrap().records[0].rule();
        assert_eq!(rule(ReadOptions::new().with_default_rule(Rule::Caro)), Some(Rule::Renju));
        assert_eq!(rule(ReadOptions::new().with_rule(Rule::Caro)), Some(Rule::Caro));
    }
}

#[test]
fn the_rule_in_force_is_saved_or_named_as_lost() {
    let options = ReadOptions::new().with_default_rule(Rule::Standard);
    let pasted = Collection::read(OVERLINE.as_bytes(), &options).unwrap();
    assert_eq!(through_sgf(&pasted).records[0].rule(), Some(Rule::Standard));
    let library = pasted.write(Format::RenLib, None).unwrap();
    let implied = Note::RuleImplied(Format::RenLib, Rule::Renju);
    assert_eq!(
        library.typed_notes,
        [Note::CannotHold(Format::RenLib, vec![Content::Rule]), implied.clone()]
    );
    assert_eq!(read("h8i9").write(Format::RenLib, None).unwrap().typed_notes, [implied]);
    assert_eq!(
        Collection::read(b"(;RU[0])", &options).unwrap().records[0].rule(),
        Some(Rule::Freestyle)
    );
    assert_eq!(one("(;ON[rif: h8];B[hh])").rule(), Some(Rule::Renju));
}

#[test]
fn the_stones_before_a_recorded_swap_are_given() {
    let playok = |moves: &str| format!("[GameType \"61,15\"]\n{moves} 1-0");
    let rif = |rule: &str, game: &str| {
        format!(
            "<database><rule id=\"1\" name=\"{rule}\"/><game rule=\"1\" {game}><move>h8 h9 h10 a1 b2 c3</move></game></database>"
        )
    };
    for (text, given) in [
        (playok("1. c3 d4 2. k9 white 3. -- h8 4. h9"), 3),
        (playok("1. c3 d4 2. k9 black 3. h8 h9"), 3),
        (playok("1. c3 d4 2. k9 a1 3. b5 -- 4. black h8"), 5),
        (playok("1. c3 d4 2. k9 a1 3. b5 -- 4. white -- 5. h8"), 5),
        (playok("1. c3 d4 2. k9"), 3),
        ("[GameType \"60,15\"]\n1. c3 d4 2. k9 a1 1-0".to_owned(), 0),
        ("1. h8 -- 2. h9 -- 3. h10 white 4. -- i9 5. g9 -- 6. i8 i8 7. -- j7".to_owned(), 5),
        ("1. a1 -- 2. h9 -- 3. h10 white 4. -- i9 5. g9 -- 6. i8 i8 7. -- j7".to_owned(), 5),
        (rif("Taraguchi-10", ""), 5),
        (rif("?", "swap=\"R\""), 3),
        (rif("?", "swap=\"-R-R-\""), 5),
        (rif("?", "alt=\"g8\""), 5),
        ("x=[,,,88898A11,,R,]".to_owned(), 3),
        ("(;RU[Soosyrv-8];B[hh];W[hi];B[hj];W[aa];B[bb];W[cc])".to_owned(), 5),
    ] {
        let collection = read(&text);
        let overruled =
            Collection::read(text.as_bytes(), &ReadOptions::new().with_rule(Rule::Caro));
        for copy in [through_sgf(&collection), through_sgf(&overruled.unwrap()), collection] {
            let record = &copy.records[0];
            assert_eq!(record.given_stones(record.end_of_play().0), given, "{text}");
        }
    }
    // The first seat lays the stones out, and holds the colour that its name has in the record.
    for (moves, black_seat) in
        [("1. c3 d4 2. k9 black 3. h8", 1), ("1. c3 d4 2. k9 a1 3. b5 -- 4. black h8", 0)]
    {
        let record = one(playok(moves));
        assert_eq!(
            record.seated(&replay(&record).game).unwrap().seat_of(Colour::Black),
            black_seat
        );
    }
}

#[test]
fn a_link_keeps_the_opening_at_each_of_its_steps() {
    let mut seated = SeatedGame::new(OpeningRule::Yamaguchi, Rule::Renju, Size::DEFAULT).unwrap();
    for choice in "h8,h9,i8,declare 2,swap,i9,offer g8,offer g7,keep g7,a1".split(',') {
        let record = one(format!("https://a.example/{}", link_fragment(&seated, Rows::Bottom)));
        assert_eq!(record.seated(&replay(&record).game), Some(seated.clone()));
        seated.choose(choice.parse().unwrap()).unwrap();
    }
    assert!(try_read("a.example/#rule=renju&opening=swap&choices=a1&moves=h8").is_err());
}

#[test]
fn a_line_that_ends_in_two_passes_is_a_draw() {
    for text in
        ["(;RU[4];B[hh];W[ii];B[];W[tt];C[agreed])", "h8 pass pass", "h8 pass i9 g7 pass pass"]
    {
        let collection = read(text);
        for copy in
            [through_sgf(&collection), read(written(&collection, Format::RenLib)), collection]
        {
            let game = replay(&copy.records[0]).game;
            assert_eq!(game.ending(), Some(Ending::Passes), "{text}");
            assert_eq!(replay(&Record::of_game(&game)).game.ending(), Some(Ending::Passes));
        }
    }
    assert_eq!(moves(&one("h8 i9 pass pass")), "h8i9");
    for text in ["h8 pass", "h8 pass pass i9", "(;B[hh];W[];W[])"] {
        let record = one(text);
        let is_open = |node| record.game_at(node, Rule::Renju).unwrap().ending().is_none();
        assert!(record.main_line().all(is_open), "{text}");
    }
}
