//! Records of two seats that choose their colours, as PlayOK writes them.

use super::words::{Word, words};
use crate::error::Result;
use crate::game::{Cell, Choice, Colour, OpeningRule, Rule, SeatedGame, Size};
use crate::record::opening::STONES_BEFORE_SWAP;
use crate::record::tree::{NodeId, Outcome, Record, Rows};

/// In renju, the two fifth moves that are offered follow so many stones, and then the one that is kept.
const BEFORE_OFFERS: usize = 4;

/// PGN's tags. `Black`, `White` and `Result` describe the first seat and the second, not the colours.
#[derive(Default)]
pub struct Tags(pub Vec<(String, String)>);

impl Tags {
    /// A line such as `[Black "Ada"]`, with the name in lower case.
    pub fn parse(line: &str) -> Option<(String, String)> {
        let (name, value) = line.strip_prefix('[')?.strip_suffix(']')?.split_once('"')?;
        let (name, value) = (name.trim(), value.trim_end().strip_suffix('"')?);
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic());
        is_name.then(|| (name.to_ascii_lowercase(), value.replace("\\\"", "\"")))
    }

    pub fn get(&self, name: &str) -> &str {
        let tag = self.0.iter().find(|tag| tag.0 == name).map_or("", |tag| &tag.1);
        if ["?", "-"].contains(&tag) { "" } else { tag }
    }

    /// PlayOK's number for gomoku under Swap2 is 61.
    fn is_swap2(&self) -> bool {
        self.get("gametype").split(',').next() == Some("61")
    }

    pub fn size(&self) -> Option<Size> {
        self.get("gametype").split(',').nth(1)?.parse().ok()
    }
}

/// What the seats did in turn, and what came of it.
#[derive(Default)]
pub struct Turns {
    /// `None` is a pass.
    pub moves: Vec<Option<Cell>>,
    /// Each with the number of moves before it.
    pub comments: Vec<(usize, String)>,
    pub score: Option<Outcome>,
    pub verdict: Option<Outcome>,
    /// Moves, skips and choices, which is what move numbers count.
    pub count: usize,
    /// The colour of the first seat, once a seat has chosen.
    first_seat: Option<Colour>,
    /// How many stones there were at that choice.
    stones_at_choice: usize,
    /// The second seat skipped its first turn, so the first lays out a renju opening.
    is_renju: bool,
}

impl Turns {
    pub fn push(&mut self, cell: Option<Cell>) {
        self.moves.push(cell);
        self.count += 1;
    }

    /// Outside an opening, the turn that goes by is a pass.
    pub fn skip(&mut self) {
        self.is_renju |= self.count == 1;
        let is_opening = match self.moves.len() {
            stones if self.is_renju => stones <= BEFORE_OFFERS + 3,
            3 => self.first_seat.is_some(),
            stones => stones == 5 && self.count <= 7,
        };
        if is_opening { self.count += 1 } else { self.push(None) }
    }

    /// False if there is no choice to make.
    pub fn choose(&mut self, colour: Colour) -> bool {
        let may_choose = self.first_seat.is_none() && [3, 5].contains(&self.moves.len());
        if may_choose {
            self.first_seat = Some(if self.count.is_multiple_of(2) { colour } else { !colour });
            self.stones_at_choice = self.moves.len();
            self.count += 1;
        }
        may_choose
    }

    /// What the seats did under their opening rule, if they played by one.
    fn choices(&self, tags: &Tags) -> Option<(OpeningRule, Vec<Choice>)> {
        let cells = Vec::from_iter(self.moves.iter().map_while(|&cell| cell));
        let stones = |from: usize, to| cells.iter().take(to).skip(from).copied().map(Choice::Place);
        let swap_for = |colour| {
            self.first_seat.map(|own| if own == colour { Choice::Swap } else { Choice::Stay })
        };
        let mut choices = Vec::from_iter(stones(0, STONES_BEFORE_SWAP));
        if self.is_renju {
            choices.push(swap_for(Colour::White).unwrap_or(Choice::Stay));
            choices.extend(stones(STONES_BEFORE_SWAP, BEFORE_OFFERS));
            let &[a, b, kept] = cells.get(BEFORE_OFFERS..BEFORE_OFFERS + 3)? else { return None };
            choices.extend([Choice::Offer(a), Choice::Offer(b), Choice::Keep(kept)]);
            return Some((OpeningRule::Rif, choices));
        }
        // A game may be given up before anyone has chosen a colour.
        let is_cut_short = tags.is_swap2() && self.first_seat.is_none() && cells.len() <= 5;
        match if is_cut_short { cells.len().max(1) } else { self.stones_at_choice } {
            0 => return None,
            1..=STONES_BEFORE_SWAP => choices.extend(swap_for(Colour::White)),
            last => {
                choices.push(Choice::AddTwo);
                choices.extend(stones(STONES_BEFORE_SWAP, last).chain(swap_for(Colour::Black)));
            }
        }
        Some((OpeningRule::Swap2, choices))
    }

    pub fn into_record(mut self, tags: &Tags, size: Size) -> Result<Record> {
        let mut record = Record::new(tags.size().unwrap_or(size));
        let is_playok =
            !tags.get("gametype").is_empty() || tags.get("site").eq_ignore_ascii_case("playok");
        if is_playok || self.is_renju || self.first_seat.is_some() {
            record.rows = Rows::Bottom;
            record.rule = Some(if self.is_renju { Rule::Renju } else { Rule::Standard });
        }
        let seated = self.choices(tags).and_then(|(opening_rule, choices)| {
            SeatedGame::new(opening_rule, record.rule?, record.size).ok()?.after(choices).ok()
        });
        match &seated {
            Some(seated) => record.set_opening(seated),
            None => record.swap_stones = self.stones_at_choice,
        }
        if let Some(&[a, b, kept]) = self.moves.get(BEFORE_OFFERS..BEFORE_OFFERS + 3)
            && self.is_renju
            && [a, b].contains(&kept)
        {
            let refused = if kept == a { b } else { a };
            if seated.is_none() {
                record.note_opening("", &refused.map(|cell| cell.to_string()).unwrap_or_default());
            }
            self.moves.drain(BEFORE_OFFERS..BEFORE_OFFERS + 2);
        }
        // On PlayOK, a last turn without a stone is how a draw is offered or a game given up.
        while is_playok && self.moves.pop_if(|last| last.is_none()).is_some() {}
        record.push_line(self.moves)?;
        let nodes = Vec::from_iter(std::iter::once(NodeId::ROOT).chain(record.main_line()));
        for (moves, comment) in &self.comments {
            record.add_comment(nodes[(*moves).min(nodes.len() - 1)], comment);
        }

        let first_seat = self.first_seat.unwrap_or(Colour::Black);
        let seated = |seat: Colour| if seat == Colour::Black { first_seat } else { !first_seat };
        for (seat, name) in Colour::BOTH.into_iter().zip(["black", "white"]) {
            record.set_player(seated(seat), tags.get(name));
            let rating = tags.get(&format!("{name}elo"));
            record.add_property(NodeId::ROOT, ["BR", "WR"][seated(seat).index()], rating);
        }
        for (property, name) in
            [("GN", "title"), ("EV", "event"), ("PC", "site"), ("DT", "date"), ("RO", "round")]
        {
            record.add_property(NodeId::ROOT, property, tags.get(name));
        }
        let tagged = words(tags.get("result")).find_map(|word| match word {
            Word::Score(score) => score,
            _ => None,
        });
        record.result = self.verdict.or(self.score.or(tagged).map(|score| match score {
            Outcome::Win(seat) => Outcome::Win(seated(seat)),
            draw => draw,
        }));
        Ok(record)
    }
}
