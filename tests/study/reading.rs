//! What the commands make of other programs' files, and that they never garble one.

use super::*;

/// Black's f3 would make six in a row.
const BEFORE_OVERLINE: &str = "c3a15d3c15e3e15g3g15h3i15";

impl Folder {
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// What a command that succeeds says on stderr.
    pub fn notes(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        let said = String::from_utf8(output.stderr.clone()).unwrap();
        stdout_of(output);
        said
    }
}

#[test]
fn a_library_is_under_renju_and_stays_so_in_sgf() {
    let folder = Folder::new();
    folder.text(&format!("convert {BEFORE_OVERLINE} --out six.lib"));
    folder.text("convert six.lib --out six.sgf");
    folder.text(&format!("convert {BEFORE_OVERLINE} --rule renju --out pasted.sgf"));
    for name in ["six.lib", "six.sgf", "pasted.sgf"] {
        assert_eq!(folder.json(&format!("solve {name} --vcf"))["result"], "none", "{name}");
        assert_eq!(folder.json(&format!("solve {name} --vcf --rule freestyle"))["line"], "f3");
    }
    assert_eq!(folder.json("show ｈ８ｉ９ pass pass --rule renju")["result"], "draw");
}

#[test]
fn text_in_a_code_page_is_kept_or_refused_with_the_flag_that_helps() {
    let folder = Folder::new();
    folder.text("convert h8i9{花月} --out gbk.lib --out-encoding gbk");
    for arguments in ["", "--encoding gbk"] {
        folder.text(&format!("convert gbk.lib {arguments} --out copy.lib --force"));
        assert_eq!(folder.bytes("copy.lib"), folder.bytes("gbk.lib"));
    }
    folder.fail("convert gbk.lib --out no.sgf", "--encoding names another");
    folder.fail("review gbk.lib --time 10m --out no.sgf", "--encoding names another");
    assert!(!folder.0.path().join("no.sgf").exists());
    folder.text("convert gbk.lib --encoding gbk --out yes.sgf");
    assert_eq!(folder.json("show yes.sgf")["comment"], "花月");
    assert!(folder.notes("convert yes.sgf --out utf8.lib").contains("--out-encoding"));
}

#[test]
fn a_game_keeps_its_number_after_a_damaged_one() {
    let folder = Folder::new();
    folder.write("g.sgf", "(;B[zz])(;B[aa])(;B[hh]LB[aa:x];W[ii])");
    assert_eq!(folder.json("show g.sgf --game 3")["moves"], "h8i9");
    assert_eq!(
        folder.json("show g.sgf --game 3 --move 1")["labels"],
        json!([{ "cell": "a1", "label": "x" }])
    );
    assert!(folder.text("show g.sgf").contains("This is game 2 of 3"));
    assert!(folder.notes("show g.sgf").contains("1 game is damaged and left out: game 1: line 1"));
    folder.fail("show g.sgf --game 1", "game 1 is damaged");
    let notes = folder.notes("review g.sgf --game 3 --nodes 50 --out one.psq");
    assert!(notes.contains("only game 3 of 3 is written"), "{notes}");
    assert_eq!(folder.json("show one.psq")["moves"], "h8i9");
}

#[test]
fn a_review_does_not_judge_the_stones_before_a_swap_or_the_passes() {
    let folder = Folder::new();
    folder.write("g.txt", "[GameType \"61,15\"]\n\n1. a1 h8 2. o1 white 3. -- h9 4. h10 1-0\n");
    folder.text("convert g.txt --out g.sgf");
    let verdicts = |arguments: &str| {
        let review = folder.json(&format!("review {arguments} --nodes 2000"));
        let moves = review["moves"].as_array().unwrap().iter();
        Vec::from_iter(moves.map(|reviewed| !reviewed["verdict"].is_null()))
    };
    assert!(verdicts("g.txt --opening 0")[..3].contains(&true));
    assert_eq!([&verdicts("g.txt")[..3], &verdicts("g.sgf")[..3]], [[false; 3]; 2]);

    assert_eq!(verdicts("h8 h9 i8 pass pass --out drawn.sgf"), verdicts("h8 h9 i8"));
    assert_eq!(folder.json("show drawn.sgf")["result"], "draw");
    assert_eq!(verdicts("h8 h9 pass i8 pass pass").len(), 2);
}
