//! `fivefold tune`, on a mock that plays best when `x` is 60.

use super::*;

fn tuner() -> Folder {
    let engine = format!("[[engine]]\ncommand = {:?}\nargs = ['peak']\n", mock_program());
    Folder::with(&format!("turn = '1m'\nreuse = true\n{engine}"))
}

#[test]
fn it_finds_the_optimum_from_either_side() {
    for start in [10, 110] {
        let tuned = tuner().json(&format!("tune t.toml --parameter x={start}:0:120 --pairs 600"));
        let x = tuned["values"]["x"].as_i64().unwrap();
        assert!((54..=66).contains(&x), "{x} from {start}");
    }
}

#[test]
fn it_resumes_where_it_stopped_and_plots_each_path() {
    let (folder, tune) =
        (tuner(), "tune t.toml --parameter x=10:0:120 --parameter y=.5:0:1 --pairs 40");
    let whole = folder.json(tune);
    let journal = folder.read("tuning/tuning.jsonl");
    folder.write("tuning/tuning.jsonl", &journal[..journal.len() / 2]);
    assert_eq!(folder.json(tune), whole);
    assert_eq!(folder.read("tuning/tuning.jsonl").lines().count(), 40);
    assert_eq!(folder.read("tuning/report.html").matches("<polyline").count(), 2);

    folder.fail("tune t.toml --parameter x=10:0:99 --pairs 50", "cannot resume");
    folder.fail("tune --engine nowhere --parameter x=1:0:9 --pairs 5 --out other", "cannot start");
}
