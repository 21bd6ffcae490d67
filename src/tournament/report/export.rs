//! A journal's game as psq for Piskvork, as SGF, and as the PGN tags that rating programs read.

use anyhow::Result;

use crate::game::Colour;
use crate::record::{Collection, Format, Move, NodeId, Outcome, Record};
use crate::tournament::journal::entry::Entry;

impl Entry {
    /// `note_time` is given each move, and its time in milliseconds unless it is of the opening.
    fn write(
        &self,
        format: Format,
        note_time: fn(&mut Record, NodeId, Option<u64>),
    ) -> Result<Vec<u8>> {
        let mut record = Record::new(self.tournament.terms.size);
        record.set_rule(Some(self.tournament.terms.rule));
        record.set_result(Some(Outcome::of(self.result.winner())));
        for (colour, name) in Colour::BOTH.into_iter().zip(self.names()) {
            record.set_player(colour, name);
        }
        let mut node = record.root();
        record.add_property(node, "GN", &self.game.to_string());
        record.add_property(node, "GC", self.reason.name());
        let opening = self.moves.0.len().saturating_sub(self.times.len());
        for (index, &cell) in self.moves.0.iter().enumerate() {
            node = record.play(node, Move::Stone(Colour::after(index), cell))?;
            note_time(&mut record, node, index.checked_sub(opening).map(|index| self.times[index]));
        }
        Ok(Collection::new(vec![record]).write(format, None)?.bytes)
    }

    pub fn psq(&self) -> Result<Vec<u8>> {
        self.write(Format::Psq, |record, node, time| record.set_millis(node, time.unwrap_or(0)))
    }

    /// The times are comments, which every viewer shows.
    pub fn sgf(&self) -> Result<Vec<u8>> {
        self.write(Format::Sgf, |record, node, time| {
            record
                .set_comment(node, &time.map_or("opening".to_owned(), |time| format!("{time}ms")));
        })
    }

    /// The colours are the real ones, so Black's win is `0-1`. There are no moves: these are not chess.
    pub fn pgn(&self) -> String {
        let [black, white] =
            self.names().map(|name| name.replace('\\', "\\\\").replace('"', "\\\""));
        let result =
            self.result.winner().map_or("1/2-1/2", |winner| ["0-1", "1-0"][winner.index()]);
        let (rule, size) = (self.tournament.terms.rule, self.tournament.terms.size);
        let (number, reason) = (self.game, self.reason.name());
        format!(
            "[Event \"{rule} {size}\"]\n[Round \"{number}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\
             [Result \"{result}\"]\n[Termination \"{reason}\"]\n[PlyCount \"{}\"]\n\n{result}\n\n",
            self.moves.0.len()
        )
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn names_stay_text_in_every_format() {
        let sample = include_str!("../../../tests/samples/journal/version-1.jsonl");
        let mut game: Value = serde_json::from_str(sample.lines().next().unwrap()).unwrap();
        let changes = json!({
            "game": 3, "black": "7,7", "white": r#"a"]\"#, "result": "black", "reason": "crash",
            "moves": "t1b15", "times": [42],
        });
        game.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        (game["tournament"]["rule"], game["tournament"]["size"]) = (json!("caro"), json!("20x15"));
        let entry: Entry = serde_json::from_value(game).unwrap();
        assert_eq!(
            entry.psq().unwrap(),
            b"Piskvorky 20x15, 11:11, 0\r\n20,1,0\r\n2,15,42\r\n_7,7\r\na\"]\\\r\n-1\r\n"
        );
        assert!(entry.sgf().unwrap().ends_with(
            b"RU[9]SZ[20:15]PB[7,7]PW[a\"\\]\\\\]RE[B+1]GN[3]GC[crash]\n;B[ta]C[opening];W[bo]C[42ms])\n"
        ));
        assert!(
            entry.pgn().contains("[White \"a\\\"]\\\\\"]\n[Black \"7,7\"]\n[Result \"0-1\"]\n")
        );
    }
}
