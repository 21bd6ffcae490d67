//! Processor time, and `cores`.

use super::*;

/// In the first game: the processor time of the engine that ponders, on the opponent's turn, and the
/// length of those turns.
fn pondering(folder: &Folder) -> [u64; 2] {
    let game: Value =
        serde_json::from_str(folder.read("out/games.jsonl").lines().next().unwrap()).unwrap();
    let waited = game["times"].as_array().unwrap().iter().skip(1).step_by(2);
    let waited = waited.map(|millis| millis.as_u64().unwrap()).sum();
    [game["cpu"][0]["opponents_turn"].as_u64().unwrap(), waited]
}

#[test]
fn thinking_on_the_opponents_time_is_recorded_and_cores_stops_it() {
    // The opponent takes half a second for each move.
    let engines = mock("a", "ponder") + "[[engine]]\nname = 'b'\ncommand = 'sh'\nargs = ['b.sh']\n";
    let script = "x=0; while read word rest; do case $word in
        START) echo OK;; DONE|TURN) sleep 0.5; echo $((x += 1)),9;; END) exit;; esac; done";
    let [free, held] = ["", "cores = 1"].map(|setting| {
        let folder = Folder::with(&format!("{setting}\nturn = '1m'\ndraw_after = 6\n{engines}"));
        folder.write("b.sh", script);
        assert!(folder.play().contains("CPU, opponent's"));
        pondering(&folder)
    });
    assert!(held[1] >= 1500 && held[0] < held[1] / 10, "{held:?}");
    assert!(free[0] > 2 * held[0], "{free:?} beside {held:?}");
}

#[test]
fn cores_holds_an_engine_and_its_children_to_so_many_processors() {
    let engine = "[[engine]]\nname = 'a'\ncommand = 'sh'\nargs = ['a.sh']\ncores = 1\n";
    let folder =
        Folder::with(&format!("turn = '1m'\ndraw_after = 4\n{engine}{}", mock("b", "plain")));
    folder.write("a.sh", &format!("nproc >processors\n{:?}", mock_program()));
    folder.play();
    assert_eq!(folder.read("processors"), "1\n");
    assert_eq!(folder.games(&["reason"]), ["limit"; 2]);
}
