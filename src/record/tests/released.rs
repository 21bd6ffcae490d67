//! The records that version 0.1.0 wrote are read whole, and are written again as they were.

use super::*;

fn sample(name: &str) -> (Vec<u8>, Collection) {
    let path = format!("{}/tests/samples/records/{name}", env!("CARGO_MANIFEST_DIR"));
    let bytes = std::fs::read(&path).unwrap();
    let collection =
        Collection::read(&bytes, &ReadOptions::new().with_name(path.as_ref())).unwrap();
    assert!(collection.is_whole, "{name}: {:?}", collection.notes);
    (bytes, collection)
}

#[test]
fn each_file_comes_back_byte_for_byte() {
    for name in
        ["sgf", "lib", "pos", "psq", "txt"].map(|extension| format!("own-0.1.0.{extension}"))
    {
        let (bytes, collection) = sample(&name);
        assert_eq!(written(&collection, collection.format), bytes, "{name}");
    }
    let (bytes, tree) = sample("database-0.1.0.sgf");
    assert_eq!(written(&tree, Format::Sgf), bytes);
    let third = tree.records[0].main_line().nth(2).unwrap();
    assert_eq!(tree.records[0].property(third, "DB").as_deref(), Some("-1 -117 4 3"));
}

#[test]
fn our_own_properties_keep_their_meaning() {
    let tree = "(:Two lines\nof 文字(h8(h9'a(i8!(i9(g7:kept(j9)(pass'waits)))))))";
    assert_eq!(outline(&sample("own-0.1.0.lib").1.records[0]), tree);
    let record = sample("own-0.1.0.sgf").1.records.remove(0);
    assert_eq!((outline(&record).as_str(), record.rows()), (tree, Rows::Bottom));
    let times = Vec::from_iter(record.main_line().map(|node| record.node(node).millis));
    assert_eq!(times, [0, 0, 0, 0, 1200, 340]);
    let seated = record.seated(&replay(&record).game).unwrap();
    assert_eq!(
        (format_cells(&seated.offers(), ""), seated.seat_of(Colour::Black)),
        ("g8g7".into(), 1)
    );
}

#[test]
fn a_link_to_our_board_keeps_its_set_up() {
    let (link, collection) = sample("link-set-up.txt");
    let record = &collection.records[0];
    let game = replay(record).game;
    assert_eq!(
        (game.start().to_move(), game.len(), moves(record).as_str()),
        (Colour::White, 5, "t15d4")
    );
    let fragment = link_fragment(&game.into(), record.rows());
    assert!(link.trim_ascii_end().ends_with(fragment.as_bytes()), "{fragment}");
}
