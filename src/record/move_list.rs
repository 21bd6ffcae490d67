//! Moves by name, as people type and paste them: with any separator, move numbers, a title and a result.

use anyhow::{Context, Result, bail, ensure};

use super::reading::Reading;
use super::seats::{Tags, Turns};
use super::words::{Word, has_bracketed_moves, label_warning, like_a_label, words};
use super::{Record, merge};
use crate::error::Error;
use crate::game::Size;
use crate::io::text::{self, excerpt};

/// A line holds one game at most, so a longer one is no list of moves.
const MAX_LINE_BYTES: usize = 1 << 16;

pub fn read(text: &str, reading: &mut Reading) -> Result<()> {
    let lines = || (1..).zip(text::lines(text).map(str::trim)).filter(|(_, line)| !line.is_empty());
    let is_one_line = lines().nth(1).is_none();
    ensure!(lines().next().is_some(), "it is empty");
    let (tags, turns, remarks) = Default::default();
    let mut list = List { reading, tags, turns, remarks, runs: 0, has_ended: false, first_line: 1 };
    let mut lines = lines();
    while let Some((number, line)) = lines.next() {
        let taken = with_rest_of_comment(line, &mut lines)
            .and_then(|line| list.take_line(number, &line, is_one_line));
        if is_one_line { taken? } else { taken.with_context(|| format!("line {number}"))? }
    }
    list.place_remarks();
    list.finish_game()?;
    ensure!(
        !list.reading.records.is_empty(),
        "it holds no moves, and is in no format that can be read"
    );
    Ok(())
}

/// `line`, and as many more as it takes to close a `{` in it.
fn with_rest_of_comment<'a>(
    line: &str,
    more: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<String> {
    let is_open = |line: &str, was_open: bool| {
        let mut is_open = was_open;
        for character in line.chars() {
            match character {
                '#' if !is_open => break,
                '{' | '}' => is_open = character == '{',
                _ => {}
            }
        }
        is_open
    };
    let (mut whole, mut goes_on) = (String::new(), false);
    let mut next = Some(line);
    while let Some(line) = next {
        ensure!(
            whole.len() + line.len() <= MAX_LINE_BYTES,
            "it has more than {MAX_LINE_BYTES} bytes"
        );
        whole += line;
        goes_on = Tags::parse(line).is_none() && is_open(line, goes_on);
        next = goes_on.then(|| more.next()).flatten().map(|(_, line)| line);
        whole.extend(next.map(|_| ' '));
    }
    ensure!(!goes_on, "a comment's closing }} is missing");
    Ok(whole)
}

struct List<'a, 'b> {
    reading: &'a mut Reading<'b>,
    tags: Tags,
    turns: Turns,
    /// Words that are no moves. The next move shows whether they are a title or a comment.
    remarks: Vec<String>,
    /// The lines of the current game that were one run of cells, as a position is written.
    runs: usize,
    /// A result has come, so any further move begins another game.
    has_ended: bool,
    first_line: usize,
}

impl List<'_, '_> {
    fn take_line(&mut self, number: usize, line: &str, is_alone: bool) -> Result<()> {
        self.reading.count(1 + line.len() / 3)?;
        if let Some(tag) = Tags::parse(line) {
            // A result may follow the moves. Any other tag begins a game.
            if tag.0 != "result" || self.has_ended {
                self.finish_game()?;
            }
            self.tags.0.push(tag);
            return Ok(());
        }
        let is_between_games = self.turns.count == 0 || self.has_ended;
        let (title, moves) = split_title(line, is_alone, is_between_games);
        if !title.is_empty() {
            self.reading.note(format!(
                "line {number}: {} is taken as a title or a remark, not as moves",
                excerpt(title)
            ));
            self.remarks.push(title.to_owned());
        }
        let words = Vec::from_iter(words(moves));
        self.warn_of_doubtful_moves(number, moves, &words);
        let words = match &words[..] {
            // One of a numbered list of games.
            [Word::Number(_), Word::Cells(run)] if run.len() > 2 => &words[1..],
            all if self.turns.count == 0 && all.iter().all(|word| *word == Word::Skip) => &[],
            all => all,
        };
        self.part_from_line_before(words)?;
        if self.turns.count == 0 {
            self.first_line = number;
        }
        words.iter().try_for_each(|word| self.take_word(word.clone()))
    }

    fn warn_of_doubtful_moves(&mut self, number: usize, moves: &str, words: &[Word]) {
        let cells: usize =
            words.iter().map(|word| if let Word::Cells(run) = word { run.len() } else { 0 }).sum();
        let after_lone_cell = match self.turns.moves[..] {
            [Some(first)] if cells > 2 => Some(like_a_label(first)),
            _ => None,
        };
        after_lone_cell
            .or_else(|| label_warning(moves))
            .into_iter()
            .for_each(|warning| self.reading.note(warning));
        if has_bracketed_moves(moves) {
            self.reading.note(format!(
                "line {number}: the moves in brackets are played, not taken as a variation"
            ));
        }
    }

    fn place_remarks(&mut self) {
        for remark in self.remarks.drain(..) {
            match self.turns.count {
                0 if self.tags.get("title").is_empty() => {
                    self.tags.0.push(("title".to_owned(), remark))
                }
                _ => self.turns.comments.push((self.turns.moves.len(), remark)),
            }
        }
    }

    /// Lines without numbers may be one wrapped game or a game each. They are a game each if they
    /// are runs such as `h8i9g7`, or if a line of several moves begins on a cell that is taken.
    fn part_from_line_before(&mut self, words: &[Word]) -> Result<()> {
        let Some(Word::Cells(first)) = words.first() else { return Ok(()) };
        if self.has_ended {
            self.finish_game()?;
        }
        let is_run =
            first.len() > 2 && !words[1..].iter().any(|word| matches!(word, Word::Cells(_)));
        let is_long = words.len() + first.len() > 3;
        let repeats = is_long && self.turns.moves.first() == Some(&Some(first[0]));
        if self.turns.count > 0 && (is_run || self.runs > 0 || repeats) {
            self.reading.note("each of its lines is read as a game of its own");
            self.finish_game()?;
        }
        self.runs += usize::from(is_run);
        Ok(())
    }

    fn take_word(&mut self, word: Word) -> Result<()> {
        let begins_game = match word {
            Word::Number(1) => self.turns.count > 0,
            Word::Cells(_) | Word::Pass => self.has_ended,
            _ => false,
        };
        if begins_game {
            self.finish_game()?;
        }
        if matches!(word, Word::Cells(_)) {
            self.place_remarks();
        }
        let turns = &mut self.turns;
        let next = turns.moves.len() + 1;
        match word {
            Word::Cells(cells) => cells.into_iter().for_each(|cell| turns.push(Some(cell))),
            Word::Pass => turns.push(None),
            Word::Skip => turns.skip(),
            Word::Choice(colour) => {
                ensure!(turns.choose(colour), "move {next}: there is no colour to choose here")
            }
            // A number counts either moves or pairs of them.
            Word::Number(number) => ensure!(
                [turns.count + 1, turns.count / 2 + 1].contains(&number),
                "move {next}: expected a cell such as h8, found the number {number}, which does not count the moves so far"
            ),
            Word::Score(score) => (turns.score, self.has_ended) = (score, turns.count > 0),
            Word::Verdict(verdict) => {
                (turns.verdict, self.has_ended) = (Some(verdict), turns.count > 0)
            }
            Word::Comment(comment) => turns.comments.push((next - 1, comment.to_owned())),
            Word::Other(Error::AtMove { number, cause }) => bail!(cause.at_move(next - 1 + number)),
            Word::Other(error) => bail!(error),
        }
        ensure!(turns.count <= 2 * Size::MAX_AREA, "a game has more moves than any board holds");
        Ok(())
    }

    fn finish_game(&mut self) -> Result<()> {
        if self.turns.count == 0 {
            return Ok(());
        }
        let (turns, tags) = (std::mem::take(&mut self.turns), std::mem::take(&mut self.tags));
        if !self.has_ended && !tags.get("gametype").is_empty() {
            self.reading.note_loss(format!(
                "the game from line {} ends without its result, so it may be cut short",
                self.first_line
            ));
        }
        (self.runs, self.has_ended) = (0, false);
        match turns.into_record(&tags, self.reading.options.size) {
            Ok(record) => self.reading.add(record),
            Err(error) if self.first_line == 1 => Err(error.into()),
            Err(error) => Err(error).context(format!("the game from line {}", self.first_line)),
        }
    }
}

/// Parts what is no moves from the moves of a line. A line that is mostly cells is never a title,
/// since a slip in it would then cost moves in silence.
fn split_title(line: &str, is_alone: bool, is_between_games: bool) -> (&str, &str) {
    let count = |text: &str| {
        words(text).fold((0, 0), |(cells, others), word| match word {
            Word::Cells(run) => (cells + run.len(), others),
            Word::Other(_) => (cells, others + 1),
            _ => (cells, others),
        })
    };
    let (cells, others) = count(line);
    let is_date =
        cells == 0 && words(line).filter(|word| matches!(word, Word::Number(_))).count() > 1;
    if is_date && is_between_games && !is_alone {
        return (line, "");
    } else if others == 0 {
        return ("", line);
    }
    let after_colon = line.match_indices(':').map(|(at, _)| at + 1);
    let first_number = line.match_indices(" 1.").map(|(at, _)| at);
    let is_split =
        |&at: &usize| count(&line[..at]).0 <= 1 && matches!(count(&line[at..]), (1.., 0));
    let begins_with_move = words(line).find(|word| !matches!(word, Word::Number(_)));
    let begins_with_move = matches!(
        begins_with_move,
        Some(Word::Cells(_) | Word::Other(Error::AtMove { number: 2.., .. }))
    );
    match after_colon.chain(first_number).take(8).find(is_split) {
        Some(at) => (line[..at].trim_end_matches(':'), &line[at..]),
        None if !is_alone
            && !begins_with_move
            && (cells < others || cells == 1 && is_between_games) =>
        {
            (line, "")
        }
        None => ("", line),
    }
}

/// Each game's main line, on a line of its own.
pub fn write(records: &[Record]) -> Result<String> {
    let line = |record: &Record| {
        let cells = Vec::from_iter(merge::turns(record)?.into_iter().map(|(cell, _)| cell));
        let has_pass = cells.contains(&None);
        let names =
            cells.iter().map(|cell| cell.map_or("pass".to_owned(), |cell| cell.to_string()));
        // Only a run of several cells is a whole game without saying so.
        let end = if records.len() > 1 && (has_pass || cells.len() <= 2) { " *" } else { "" };
        Ok(Vec::from_iter(names).join(if has_pass { " " } else { "" }) + end + "\n")
    };
    records.iter().map(line).collect()
}
