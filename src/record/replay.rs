//! A game as people hand it in: a psq file, an SGF file's main line, or a position.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::{psq, sgf};
use crate::error::Error;
use crate::game::{Cell, Colour, Game, Position, Rule, Size, parse_cells};
use crate::text;

const MAX_FILE_BYTES: u64 = 32 << 20;
/// Piskvork, and the Judge in renju, call a draw when this many cells are empty.
const EMPTY_AT_DRAW: usize = 25;

/// What a game record says, before any of it is judged.
///
/// ```
/// use fivefold::{Colour, Record, Rule, Size};
///
/// let record = Record::from_text("(;GM[4]SZ[15]RU[renju]PB[Ada];B[hh];W[ii])")?;
/// assert_eq!(record.player(Colour::Black), "Ada");
/// let game = record.game(Rule::Freestyle, Size::DEFAULT)?;
/// assert_eq!((game.position().rule(), game.moves().len()), (Rule::Renju, 2));
/// # Ok::<(), fivefold::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub(crate) size: Option<Size>,
    pub(crate) rule: Option<Rule>,
    pub(crate) names: [String; 2],
    /// Black's and White's stones before the first move.
    pub(crate) set_up: [Vec<Cell>; 2],
    pub(crate) first: Option<Colour>,
    /// Counted from 0, and perhaps off the board.
    pub(crate) moves: Vec<(i64, i64)>,
    /// A manager kept it, so an illegal move is how the game was lost, not a slip of the pen.
    pub(crate) is_refereed: bool,
    pub(crate) notes: Vec<String>,
}

/// A record, replayed as far as it goes.
pub struct Replay {
    pub start: Position,
    pub moves: Vec<Cell>,
    pub game: Game,
    pub names: [String; 2],
    /// An end that the stones alone do not show: the winner, if any, and why.
    pub ruling: Option<(Option<Colour>, String)>,
    pub notes: Vec<String>,
}

impl Record {
    /// Reads psq, SGF or a list of moves. The content tells which it is.
    pub fn from_text(text: &str) -> Result<Record, Error> {
        Record::parse(text).map_err(|error| Error::Record(format!("{error:#}")))
    }

    /// The name of the player of `colour`, or an empty string.
    pub fn player(&self, colour: Colour) -> &str {
        &self.names[colour.index()]
    }

    /// The game, judged move by move. `rule` and `size` are for a record that states none.
    pub fn game(&self, rule: Rule, size: Size) -> Result<Game, Error> {
        let replay = self.clone().judge(rule, size, None);
        replay.map(|replay| replay.game).map_err(|error| Error::Record(format!("{error:#}")))
    }

    pub(crate) fn read(path: &Path) -> Result<Record> {
        Record::parse(&text::read_file(path, MAX_FILE_BYTES)?)
            .with_context(|| format!("cannot read the game in {}", path.display()))
    }

    /// The content tells the format, whatever the file is called.
    pub(crate) fn parse(text: &str) -> Result<Record> {
        let mut lines = text::lines(text).map(str::trim).filter(|line| !line.is_empty());
        let first = lines.clone().next().context("it is empty")?;
        if first.starts_with('(') {
            sgf::parse(text)
        } else if first.to_ascii_lowercase().contains("piskvorky") {
            psq::parse(text)
        } else {
            let record = Record::of_position(text).context("it is not psq, SGF or a position")?;
            let count = lines.clone().count();
            ensure!(
                count == 1
                    || lines.all(|line| parse_cells(line).is_ok_and(|cells| cells.len() <= 2)),
                "its {count} lines may be as many positions: give one position, on one line"
            );
            Ok(record)
        }
    }

    pub(crate) fn of_position(text: &str) -> Result<Record> {
        let moves = parse_cells(text)?.iter().map(|cell| (cell.x.into(), cell.y.into())).collect();
        Ok(Record { moves, ..Record::default() })
    }

    /// Replays all the moves, or the first `count`. `rule` and `size` are for a record that has none.
    pub(crate) fn judge(mut self, rule: Rule, size: Size, count: Option<usize>) -> Result<Replay> {
        let (rule, size) = (self.rule.unwrap_or(rule), self.size.unwrap_or(size));
        let total = self.moves.len();
        let count = count.unwrap_or(total);
        ensure!(count <= total, "there is no move {count}: the game has {total}");
        let [black, white] = &self.set_up;
        let first = match (self.first, black.len().checked_sub(white.len())) {
            (Some(colour), _) => colour,
            (None, Some(extra @ 0..=1)) => Colour::after(extra),
            _ => bail!(
                "with {} black and {} white stones, say who is to move",
                black.len(),
                white.len()
            ),
        };
        let start = Position::set_up(rule, size, [black, white], first)?;

        let (mut game, mut ruling) = (Game::set_up(start.clone()), None);
        for (number, &(x, y)) in (1..).zip(&self.moves[..count]) {
            let (mover, was_over) = (game.position().to_move, game.ending().is_some());
            let cell = Cell::at(x, y)
                .with_context(|| format!("{},{} is off the {size} board", x + 1, y + 1));
            match cell.and_then(|cell| Ok(game.play(cell)?)) {
                Ok(()) => continue,
                Err(error) if !self.is_refereed => {
                    return Err(error.context(format!("move {number}")));
                }
                Err(_) if was_over => self.notes.push(format!(
                    "under {rule} the game ends at move {} of {total}; --rule names another rule",
                    number - 1
                )),
                Err(error) => {
                    let why = format!("{} won: move {number} is illegal, since {error}", !mover);
                    ruling = Some((Some(!mover), why));
                }
            }
            break;
        }
        let is_stopped = self.is_refereed && count == total && count > 0 && game.ending().is_none();
        if is_stopped && ruling.is_none() && size.area() - game.len() == EMPTY_AT_DRAW {
            ruling = Some((None, format!("A draw: only {EMPTY_AT_DRAW} cells are empty")));
        }
        let moves = game.moves();
        Ok(Replay { start, moves, game, names: self.names, ruling, notes: self.notes })
    }
}

impl Replay {
    /// `None` while the game is open; otherwise the winner, if any, and why.
    pub fn outcome(&self) -> Option<(Option<Colour>, String)> {
        let ending = self.game.ending().map(|ending| (ending.winner(), ending.to_string()));
        ending.or_else(|| self.ruling.clone())
    }

    pub fn is_from_empty_board(&self) -> bool {
        self.start.stones().is_empty() && self.start.to_move == Colour::Black
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::format_cells;

    fn judge(text: &str) -> Result<Replay> {
        Record::parse(text)?.judge(Rule::Freestyle, Size::DEFAULT, None)
    }

    #[test]
    fn every_format_reads_as_people_save_it() {
        for text in [
            "h8 i9\r\nG7\r\n",
            "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,9,120\r\n7,7,3\r\nA.zip\r\nB.zip\r\n-1\r\n1,2024\r\n",
            "\nPISKVORKY 15X15;0:0;1\r\r8, 8\r\"9\";\"9\" \r7\t7\t5\r-1",
            "(;FF[4]GM[4]SZ[15]C[a ) or \\] or ;B[aa\\]];B[hh]LB[aa:x][bb:y];W[ii](;B[gg])(;B[aa];W[bb]))",
            "\r\n(\r\n ;sz[ 15 ] ;b [HH] ;w[II]\r\n;B[gg]\r\n;)(;B[aa])",
        ] {
            assert_eq!(format_cells(&judge(text).unwrap().moves, ""), "h8i9g7", "{text:?}");
        }
    }

    #[test]
    fn a_file_states_its_size_and_rule_and_may_set_stones_up() {
        let replay = judge("(;SZ[20:16]RU[Renju]PB[a\\]b]AB[aa:ab][tp]AW[cc]PL[W];W[dd])").unwrap();
        let position = replay.game.position();
        assert_eq!((position.rule, position.size().to_string()), (Rule::Renju, "20x16".to_owned()));
        assert_eq!(format_cells(&position.cells_of(Colour::Black), ""), "a1a2t16");
        assert_eq!((position.to_move, replay.names[0].as_str()), (Colour::Black, "a]b"));
    }

    #[test]
    fn a_managers_record_is_judged_as_the_manager_did() {
        let outcome = |moves: &str| {
            judge(&format!("Piskvorky 6x5, 1:1, 0\n{}", moves.replace(' ', "\n")))
                .unwrap()
                .outcome()
        };
        let (winner, why) = outcome("1,1 2,2 1,1 3,3").unwrap();
        assert!(
            winner == Some(Colour::White) && why.contains("move 3") && why.contains("a1"),
            "{why}"
        );
        assert_eq!(outcome("1,1 0,0").unwrap().0, Some(Colour::Black));
        assert_eq!(outcome("1,1 2,1 3,1 4,1 5,1").unwrap().0, None);
        assert_eq!(outcome("1,1 2,1 3,1 4,1"), None);
        assert_eq!(
            outcome("1,1 2,1 1,2 2,2 1,3 2,3 1,4 2,4 1,5 2,5").unwrap().0,
            Some(Colour::Black)
        );
    }

    #[test]
    fn what_cannot_be_read_names_its_cause() {
        for (text, cause) in [
            (" \n", "empty"),
            ("h8i9h8", "move 3: h8 is occupied"),
            ("h8i9g7\nh7i8g6", "2 lines"),
            ("Piskvorky 30x30, 1:1, 0", "unsupported board size"),
            ("Piskvorky 15x15, 1:1, 0\n8,8,0\n9.9,0\n7,7,0\n", "line 3"),
            ("(;SZ[15];B[hh];B[ii])", "move 2"),
            ("(;SZ[15];B[hh];W[])", "move 2 is a pass"),
            ("(;SZ[15];B[hh];W[tt])", "move 2: t20 is off"),
            ("(;SZ[15];B[hh];W[ii]", "cut short"),
            ("(;B[hh];AW[ii])", "after the first move"),
        ] {
            let error = format!("{:#}", judge(text).err().unwrap());
            assert!(error.contains(cause), "{text:?}: {error}");
        }
    }
}
