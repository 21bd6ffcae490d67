//! Gathers the lines of pasted text into games.

use anyhow::{Error, Result, bail, ensure};

use super::lines::{Shape, beginnings};
use super::seats::{Tags, Turns};
use super::titles::split_title;
use super::words::{
    Word, has_bracketed_moves, hidden_moves, label_warning, normalised_moves, words,
};
use crate::error::start_of;
use crate::game::Size;
use crate::record::note::Note;
use crate::record::reading::{Reading, on_line};
use crate::record::tree::Outcome;

/// No game has more rows, so a longer stretch of plain lines is decided in parts.
const MAX_WAITING_LINES: usize = 4 * Size::MAX_AREA;

/// A line's moves, with the titles and remarks that came since the line of moves before it.
struct Line {
    number: usize,
    remarks: Vec<String>,
    moves: String,
}

pub struct List<'a, 'b> {
    reading: &'a mut Reading<'b>,
    /// The whole text is one line, so errors need no line number.
    is_one_line: bool,
    last_line: usize,
    /// Titles and remarks that no line of moves has followed yet.
    remarks: Vec<String>,
    /// Lines of moves without numbers, which wait until it is clear where their games begin.
    waiting: (Vec<Line>, Vec<Shape>),
    /// The number that the last line of moves began with, if it had no other.
    leading_number: Option<usize>,
    game: Game,
}

/// The game that is being read.
#[derive(Default)]
struct Game {
    tags: Tags,
    turns: Turns,
    first_line: usize,
    /// A result has come, so any further move begins another game.
    has_ended: bool,
    /// Its first error, with the line of that. The rest is read only to find where it ends.
    damage: Option<(Error, usize)>,
}

impl Game {
    fn has_begun(&self) -> bool {
        self.turns.count > 0 || self.damage.is_some()
    }
}

fn count_cells(words: &[Word]) -> usize {
    words.iter().map(|word| if let Word::Cells(run) = word { run.len() } else { 0 }).sum()
}

/// The shape of a line that has moves, and no numbers or choices of colour to place them by.
fn shape_of(words: &[Word], width: usize, follows_gap: bool) -> Option<Shape> {
    let (mut moves, is_numbered) = (Vec::new(), has_numbers(words));
    for (index, word) in words.iter().enumerate() {
        match word {
            Word::Cells(run) => moves.extend(run.iter().copied().map(Some)),
            Word::Pass => moves.push(None),
            Word::Number(_) if index > 0 && words.len() > 2 && !is_numbered => {}
            Word::Choice(_) if index + 1 == words.len() => {}
            Word::Number(_) | Word::Skip | Word::Choice(_) => return None,
            _ => {}
        }
    }
    let mut runs = words.iter().filter(|word| matches!(word, Word::Cells(_)));
    let is_run = moves.len() > 2 && runs.nth(1).is_none() && !moves.contains(&None);
    (!moves.is_empty()).then_some(Shape { moves, width, is_run, follows_gap })
}

/// A single number among the moves is a typing error, not a way to count them.
fn has_numbers(words: &[Word]) -> bool {
    words.iter().filter(|word| matches!(word, Word::Number(_))).nth(1).is_some()
}

fn is_result(word: &Word) -> bool {
    matches!(word, Word::Score(_) | Word::Verdict(_))
}

impl<'a, 'b> List<'a, 'b> {
    pub fn new(reading: &'a mut Reading<'b>, is_one_line: bool) -> Self {
        let (remarks, waiting, game) = Default::default();
        List { reading, is_one_line, last_line: 0, remarks, waiting, leading_number: None, game }
    }

    pub fn take_line(&mut self, number: usize, line: &str) -> Result<()> {
        self.reading.count(1 + line.len() / 3)?;
        let follows_blank = number > std::mem::replace(&mut self.last_line, number) + 1;
        if let Some(tag) = Tags::parse(line) {
            self.settle_waiting_lines()?;
            // A result may follow the moves. Any other tag begins a game.
            if tag.0 != "result" || self.game.has_ended {
                self.finish_game()?;
            }
            self.game.tags.0.push(tag);
            return Ok(());
        }
        let is_between_games = !self.game.has_begun() || self.game.has_ended;
        let plain = normalised_moves(line);
        if let Some(hidden) = hidden_moves(&plain) {
            self.reading.note(Note::Remark(number, start_of(hidden)));
        }
        let is_before_moves = is_between_games && self.waiting.0.is_empty();
        let (title, moves) = split_title(&plain, self.is_one_line, is_before_moves);
        if !title.is_empty() {
            // A line of words alone is kept as it was typed, with its full-width punctuation.
            let title = if moves.is_empty() { line } else { title };
            self.reading.note(Note::Remark(number, start_of(title)));
            self.remarks.push(title.to_owned());
        }
        let words = Vec::from_iter(words(moves));
        if words.is_empty() {
            return Ok(());
        }
        let shape = shape_of(&words, moves.len(), follows_blank || !self.remarks.is_empty());
        let line = Line { number, remarks: std::mem::take(&mut self.remarks), moves: moves.into() };
        let Some(shape) = shape.filter(|_| is_between_games) else {
            self.settle_waiting_lines()?;
            return self.take_moves(line);
        };
        let begins_game = shape.follows_gap
            || self.waiting.1.first().is_some_and(|first| first.moves[0] == shape.moves[0]);
        if self.waiting.0.len() >= MAX_WAITING_LINES / if begins_game { 2 } else { 1 } {
            self.settle_waiting_lines()?;
            self.finish_game()?;
        }
        self.waiting.0.push(line);
        self.waiting.1.push(shape);
        if words.iter().any(is_result) {
            self.settle_waiting_lines()?;
        }
        Ok(())
    }

    /// A line that is too long to read costs the game that it is in.
    pub fn take_bad_line(&mut self, number: usize, error: Error) -> Result<()> {
        let is_among_games = self.settle_waiting_lines()?;
        if is_among_games || self.game.has_ended {
            self.finish_game()?;
        }
        self.game.damage.get_or_insert((error, number));
        self.game.has_ended = self.game.turns.count == 0;
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.settle_waiting_lines()?;
        let remarks = std::mem::take(&mut self.remarks);
        self.place_remarks(remarks);
        self.finish_game()
    }

    /// Returns whether each of them was a game of its own.
    fn settle_waiting_lines(&mut self) -> Result<bool> {
        let (lines, shapes) = std::mem::take(&mut self.waiting);
        let beginnings = beginnings(&shapes);
        let could_be_games = shapes.iter().filter(|shape| shape.moves.len() > 1).count() > 1;
        let are_games = !beginnings.contains(&false);
        if could_be_games && !shapes.iter().all(|shape| shape.is_run)
            || are_games && lines.len() > 1
        {
            self.reading.note(if are_games { Note::LinesAreGames } else { Note::LinesAreRows });
        }
        let is_among_games = are_games && shapes.iter().any(|shape| shape.moves.len() > 2);
        for (line, begins_game) in lines.into_iter().zip(beginnings) {
            if begins_game {
                self.finish_game()?;
            }
            self.take_moves(line)?;
        }
        Ok(is_among_games)
    }

    fn take_moves(&mut self, Line { number, mut remarks, moves }: Line) -> Result<()> {
        let words = Vec::from_iter(words(&moves));
        let words = self.begin_listed_game(&words)?;
        self.warn_of_doubtful_moves(number, &moves, words);
        if !self.game.has_begun() && words.iter().all(|word| *word == Word::Skip) {
            // A line of dashes only underlines a title.
            self.remarks.append(&mut remarks);
            return Ok(());
        }
        for (index, word) in words.iter().enumerate() {
            let begins_game = match word {
                Word::Number(1) => self.game.has_begun(),
                Word::Cells(_) | Word::Pass => self.game.has_ended,
                _ => false,
            };
            if begins_game {
                self.finish_game()?;
            }
            if !self.game.has_begun() {
                self.game.first_line = number;
            }
            if matches!(word, Word::Cells(_)) {
                self.place_remarks(std::mem::take(&mut remarks));
            }
            if let Err(error) = self.take_word(word.clone(), index + 1 == words.len()) {
                self.game.damage.get_or_insert((error, number));
            }
        }
        self.place_remarks(remarks);
        Ok(())
    }

    /// Ends the game before a line that is clearly another one. Returns the words without the number
    /// that the line may have in a list of games.
    fn begin_listed_game<'w>(&mut self, words: &'w [Word<'w>]) -> Result<&'w [Word<'w>]> {
        let is_long = count_cells(words) > 2;
        let leading = match words {
            [Word::Number(number), ..] if is_long && !has_numbers(words) => Some(*number),
            _ => None,
        };
        let before = std::mem::replace(&mut self.leading_number, leading);
        let is_next_in_list = before.zip(leading).is_some_and(|(a, b)| b.checked_sub(a) == Some(1));
        let (begins_game, words) = match words {
            [Word::Number(_), Word::Cells(_)] if is_long => (true, &words[1..]),
            _ if is_next_in_list => (true, &words[1..]),
            [Word::Cells(run), ..] => {
                let begins_again = self.game.turns.moves.first() == Some(&Some(run[0]));
                (is_long && (begins_again || run.len() == count_cells(words)), words)
            }
            _ => (false, words),
        };
        if begins_game && self.game.has_begun() {
            if !self.game.has_ended {
                self.reading.note(Note::LinesAreGames);
            }
            self.finish_game()?;
        }
        Ok(words)
    }

    fn warn_of_doubtful_moves(&mut self, number: usize, moves: &str, words: &[Word]) {
        let after_lone_cell = match self.game.turns.moves[..] {
            [Some(first)] if count_cells(words) > 2 && !self.game.has_ended => {
                Some(Note::LooksLikeLabel(first))
            }
            _ => None,
        };
        if let Some(warning) = after_lone_cell.or_else(|| label_warning(moves)) {
            self.reading.note(warning);
        }
        if has_bracketed_moves(moves) {
            self.reading.note_oddity(format!(
                "line {number}: the moves in brackets are played, not taken as a variation"
            ));
        }
    }

    /// The first remark before a game's moves is its title, and any other is a comment.
    fn place_remarks(&mut self, remarks: Vec<String>) {
        let Game { tags, turns, .. } = &mut self.game;
        for remark in remarks {
            match turns.count {
                0 if tags.get("title").is_empty() => tags.0.push(("title".to_owned(), remark)),
                _ => turns.comments.push((turns.moves.len(), remark)),
            }
        }
    }

    fn take_word(&mut self, word: Word, ends_line: bool) -> Result<()> {
        let has_begun = self.game.has_begun();
        let Game { turns, has_ended, .. } = &mut self.game;
        let next = turns.moves.len() + 1;
        match word {
            Word::Score(score) => (turns.score, *has_ended) = (score, has_begun),
            Word::Verdict(verdict) => (turns.verdict, *has_ended) = (Some(verdict), has_begun),
            _ if turns.count > 2 * Size::MAX_AREA => {
                bail!("a game has more moves than any board holds")
            }
            Word::Cells(cells) => cells.into_iter().for_each(|cell| turns.push(Some(cell))),
            Word::Pass => turns.push(None),
            Word::Skip => turns.skip(),
            Word::Choice(colour) if turns.choose(colour) => {}
            // A colour after a game's last move is its winner.
            Word::Choice(winner) if ends_line && turns.moves.len() > 5 => {
                (turns.verdict, *has_ended) = (Some(Outcome::Win(winner)), true)
            }
            Word::Choice(_) => bail!("move {next}: there is no colour to choose here"),
            // A number counts either moves or pairs of them.
            Word::Number(number) => ensure!(
                [turns.count + 1, turns.count / 2 + 1].contains(&number),
                "move {next}: expected a cell such as h8, found the number {number}, which does not count the moves so far"
            ),
            Word::Comment(comment) => turns.comments.push((next - 1, comment.to_owned())),
            Word::Other(crate::error::Error::AtMove { number, cause }) => {
                bail!(cause.at_move(next - 1 + number))
            }
            Word::Other(error) => bail!(error),
        }
        ensure!(turns.count <= 2 * Size::MAX_AREA, "a game has more moves than any board holds");
        Ok(())
    }

    fn finish_game(&mut self) -> Result<()> {
        if !self.game.has_begun() {
            return Ok(());
        }
        let Game { tags, turns, first_line, has_ended, damage } = std::mem::take(&mut self.game);
        if let Some((error, line)) = damage {
            return self
                .reading
                .add_or_skip(Err(error), || on_line(line).filter(|_| !self.is_one_line));
        }
        if !has_ended && !tags.get("gametype").is_empty() {
            self.reading.note_loss(format!(
                "the game from line {first_line} ends without its result, so it may be cut short"
            ));
        }
        let game = turns.into_record(&tags, self.reading.options.size_or_default());
        let place = || (first_line > 1).then(|| format!("the game from line {first_line}"));
        self.reading.add_or_skip(game.map_err(Error::from), place)
    }
}
