//! Takes games into the explorer.

use super::Explorer;
use super::games::{Day, StoredGame, TextId};
use crate::error::{Error, Result};
use crate::game::{Cell, Colour, Position, Rule, Size, Verdict};
use crate::io::text::counted;
use crate::record::{Collection, Move, NodeId, Note, Outcome, ReadOptions, Record};

/// A text that many games may share is cut to this many characters.
const MAX_TEXT: usize = 200;

/// The games of one file, until it is known to be readable.
struct Batch {
    file: TextId,
    first_game: usize,
    first_move: usize,
    records: u32,
    damaged: usize,
    /// The index of the first damaged record, and the cause.
    first_damage: Option<(u32, Error)>,
    /// Set-up positions and empty records.
    not_games: usize,
    with_variations: usize,
}

impl Explorer {
    /// Adds the games of a file of any format, which are listed under the name `file`. It never holds
    /// more than one of them as a record. The notes say what was left out. After an error nothing is added.
    pub fn read(&mut self, file: &str, bytes: &[u8], options: &ReadOptions) -> Result<Vec<Note>> {
        let mut batch = self.batch(file);
        match Collection::read_into(bytes, options, &mut |record| self.take(&record, &mut batch)) {
            Ok(collection) => {
                let notes = self.finish(batch, &collection);
                Ok([collection.typed_notes, notes].concat())
            }
            Err(error) => {
                self.games.truncate(batch.first_game);
                self.moves.truncate(batch.first_move);
                Err(error)
            }
        }
    }

    /// As [`read`](Explorer::read), for games that have been read already.
    pub fn add(&mut self, file: &str, collection: &Collection) -> Vec<Note> {
        let mut batch = self.batch(file);
        collection.records.iter().for_each(|record| self.take(record, &mut batch));
        self.finish(batch, collection)
    }

    fn batch(&mut self, file: &str) -> Batch {
        Batch {
            file: self.texts.id(file),
            first_game: self.games.len(),
            first_move: self.moves.len(),
            records: 0,
            damaged: 0,
            first_damage: None,
            not_games: 0,
            with_variations: 0,
        }
    }

    fn take(&mut self, record: &Record, batch: &mut Batch) {
        let (start, index) = (self.moves.len(), batch.records);
        batch.records += 1;
        let line = match MainLine::push(record, &mut self.moves) {
            Ok(line) if self.moves.len() > start + line.set_up => line,
            other => {
                match other {
                    Ok(_) => batch.not_games += 1,
                    Err(error) => {
                        batch.damaged += 1;
                        batch.first_damage.get_or_insert((index, error));
                    }
                }
                return self.moves.truncate(start);
            }
        };
        batch.with_variations += usize::from(line.has_variations);
        let (rule, size) = (record.rule().unwrap_or(self.default_rule), record.size());
        let [date, event, site] =
            ["DT", "EV", "PC"].map(|name| record.property(record.root(), name));
        // PGN writes what it does not know as question marks.
        let known = |text: Option<String>| text.filter(|text| text.contains(char::is_alphanumeric));
        let (date, event) = (known(date), known(event).or(known(site)));
        let [date, event] = [date, event].map(Option::unwrap_or_default);
        let mut text = |text: &str| {
            let end = text.char_indices().nth(MAX_TEXT).map_or(text.len(), |(at, _)| at);
            self.texts.id(text[..end].trim())
        };
        self.games.push(StoredGame {
            start,
            len: (self.moves.len() - start) as u16,
            set_up: line.set_up as u16,
            given: (line.set_up + record.given_stones(line.end)).min(self.moves.len() - start)
                as u16,
            rule,
            states_rule: record.rule().is_some() && !record.is_rule_assumed(),
            size,
            rows: record.rows(),
            result: record
                .result()
                .or(line.forfeit)
                .or_else(|| shown_result(rule, size, &self.moves[start..])),
            players: Colour::BOTH.map(|colour| text(record.player(colour))),
            date: text(&date),
            day: Day::of(&date),
            event: text(&event),
            file: batch.file,
            number: index,
        });
    }

    fn finish(&mut self, batch: Batch, collection: &Collection) -> Vec<Note> {
        let number = |index: u32| collection.number_of(index as usize);
        for game in &mut self.games[batch.first_game..] {
            game.number = number(game.number) as u32;
        }
        self.drop_duplicates(batch.first_game, batch.first_move);
        let damaged = batch.first_damage.map(|(index, error)| Note::Damaged {
            games: batch.damaged,
            variations: 0,
            first: format!("game {}: {error}", number(index)),
        });
        let not_games = (batch.not_games > 0).then(|| {
            let records = counted(batch.not_games, "record");
            Note::Lost(format!(
                "the explorer leaves out {records} in which the sides make no moves in turn"
            ))
        });
        let variations = (batch.with_variations > 0).then(|| {
            let games = counted(batch.with_variations, "game");
            Note::Other(format!("only the main line counts in the {games} with variations"))
        });
        [damaged, not_games, variations].into_iter().flatten().collect()
    }
}

struct MainLine {
    end: NodeId,
    set_up: usize,
    has_variations: bool,
    forfeit: Option<Outcome>,
}

impl MainLine {
    /// Adds the stones of `record` to `moves`, for as long as the sides place them in turn.
    fn push(record: &Record, moves: &mut Vec<Cell>) -> Result<MainLine> {
        let (mut line, start) = (
            MainLine { end: record.root(), set_up: 0, has_variations: false, forfeit: None },
            moves.len(),
        );
        let mut is_taken = [false; Size::MAX_AREA];
        for node in std::iter::once(record.root()).chain(record.main_line()) {
            line.has_variations |= record.children(node).nth(1).is_some();
            let mut set_up = Vec::new();
            if !record.set_up(node).is_empty() {
                if moves.len() > start {
                    break;
                }
                set_up = record.set_up_as_moves(node, Colour::Black);
                line.set_up = set_up.len();
            }
            for played in set_up.into_iter().chain(record.move_at(node)) {
                let ply = moves.len() - start;
                let cell = match played {
                    Move::Stone(colour, cell) if colour == Colour::after(ply) => cell,
                    _ => return Ok(line),
                };
                if std::mem::replace(&mut is_taken[super::query::slot(cell)], true) {
                    line.forfeit = Some(Outcome::Win(!played.colour()));
                    return record
                        .is_refereed()
                        .then_some(line)
                        .ok_or(Error::Occupied(cell).at_move(ply + 1));
                }
                moves.push(cell);
                line.end = node;
            }
        }
        Ok(line)
    }
}

/// The end that the last of `moves` brings about, if any.
fn shown_result(rule: Rule, size: Size, moves: &[Cell]) -> Option<Outcome> {
    let mut position = Position::new(rule, size);
    moves.iter().try_for_each(|&cell| position.play(cell)).ok()?;
    let mover = !position.to_move;
    match position.verdict(*moves.last()?, mover) {
        Verdict::Five => Some(Outcome::Win(mover)),
        Verdict::Forbidden => Some(Outcome::Win(!mover)),
        Verdict::Ordinary => position.is_full().then_some(Outcome::Draw),
    }
}
