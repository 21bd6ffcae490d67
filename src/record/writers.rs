//! psq for Piskvork, SGF, and the PGN tags that rating programs read.

use super::Export;
use crate::game::{Cell, Colour};

/// Puts a backslash before each backslash and each `special`.
fn escape(text: &str, special: char) -> String {
    text.replace('\\', "\\\\").replace(special, &format!("\\{special}"))
}

impl Export<'_> {
    fn timed_moves(&self) -> impl Iterator<Item = (Cell, Option<u64>)> {
        let untimed = std::iter::repeat_n(None, self.moves.len().saturating_sub(self.times.len()));
        self.moves.iter().copied().zip(untimed.chain(self.times.iter().copied().map(Some)))
    }

    pub fn psq(&self) -> String {
        let mut lines = vec![format!("Piskvorky {}, 11:11, 0", self.size)];
        lines
            .extend(self.timed_moves().map(|(cell, time)| {
                format!("{},{},{}", cell.x + 1, cell.y + 1, time.unwrap_or(0))
            }));
        // The names follow the moves with nothing between, so one must not read as a move.
        let looks_numeric = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c)) && name.contains(',')
        };
        lines.extend(
            self.names.map(
                |name| {
                    if looks_numeric(name) { format!("_{name}") } else { name.to_owned() }
                },
            ),
        );
        lines.join("\r\n") + "\r\n-1\r\n"
    }

    pub fn sgf(&self) -> String {
        let (width, height) = (self.size.width(), self.size.height());
        let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
        let [black, white] = self.names.map(|name| escape(name, ']'));
        let result = self.winner.map_or("0", |winner| ["B+1", "W+1"][winner.index()]);
        let mut text = format!(
            "(;FF[4]GM[4]CA[UTF-8]GN[{}]RU[{}]SZ[{size}]PB[{black}]PW[{white}]{}\n",
            self.number,
            self.rule.number(),
            self.reason.map(|reason| format!("RE[{result}]GC[{reason}]")).unwrap_or_default()
        );
        for (index, (cell, time)) in self.timed_moves().enumerate() {
            let [x, y] = [cell.x, cell.y].map(|coordinate| char::from(b'a' + coordinate));
            text += &format!(";{}[{x}{y}]", ["B", "W"][Colour::after(index).index()]);
            if !self.times.is_empty() {
                text += &time.map_or("C[opening]".to_owned(), |time| format!("C[{time}ms]"));
            }
        }
        text + ")\n"
    }

    /// The colours are the real ones, so Black's win is `0-1`. There are no moves: these are not chess.
    pub fn pgn(&self) -> String {
        let [black, white] = self.names.map(|name| escape(name, '"'));
        let result = self.winner.map_or("1/2-1/2", |winner| ["0-1", "1-0"][winner.index()]);
        let (Export { number, rule, size, .. }, reason) = (self, self.reason.unwrap_or_default());
        format!(
            "[Event \"{rule} {size}\"]\n[Round \"{number}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\
             [Result \"{result}\"]\n[Termination \"{reason}\"]\n[PlyCount \"{}\"]\n\n{result}\n\n",
            self.moves.len()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, Size, parse_cells};

    #[test]
    fn names_stay_text_in_every_format() {
        let record = Export {
            number: 3,
            rule: Rule::Caro,
            size: Size::new(20, 15).unwrap(),
            names: ["7,7", r#"a"]\"#],
            moves: &parse_cells("t1b15").unwrap(),
            times: &[42],
            winner: Some(Colour::Black),
            reason: Some("crash"),
        };
        assert_eq!(
            record.psq(),
            "Piskvorky 20x15, 11:11, 0\r\n20,1,0\r\n2,15,42\r\n_7,7\r\na\"]\\\r\n-1\r\n"
        );
        assert!(record.sgf().ends_with(
            "RU[9]SZ[20:15]PB[7,7]PW[a\"\\]\\\\]RE[B+1]GC[crash]\n;B[ta]C[opening];W[bo]C[42ms])\n"
        ));
        assert!(
            record.pgn().contains("[White \"a\\\"]\\\\\"]\n[Black \"7,7\"]\n[Result \"0-1\"]\n")
        );
    }
}
