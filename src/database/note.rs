//! What a database has to tell its user, as data. Each front end has its own names for settings.

use std::fmt;

use super::entry::MAX_TEXT_BYTES;
use super::label::Label;
use crate::engine::Score;
use crate::error::Setting;
use crate::game::{Cell, Colour, Position, Rule, format_cells};
use crate::io::text::counted;
use crate::record::Content;

/// A note names so many of its positions, and counts the others.
const NAMED_PLACES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// The text of so many records is not in this encoding, and keeps its bytes.
    Undecoded {
        records: usize,
        encoding: &'static str,
    },
    /// So many records are left out, since they are of another rule or board.
    OtherBoards {
        records: usize,
    },
    /// So many records are left out, since they have a pass, or a rule or board that we do not play.
    Unplayable {
        records: usize,
    },
    /// So many positions are left out, since the sides have not taken turns on empty cells.
    OutOfTurn {
        positions: usize,
    },
    /// A game that states no rule goes in under this one.
    RuleAssumed(Rule),
    /// The games have these, and a database has no place for them.
    NotInDatabase(Vec<Content>),
    /// So many labels have been read as results.
    LabelsAsResults {
        count: usize,
    },
    /// So many labels could be results, and have become board texts.
    LabelsAsTexts {
        count: usize,
    },
    /// Outside SGF a tree has only labels, which cannot say this of so many records.
    NotInLabels {
        field: Field,
        records: usize,
    },
    LabelsDisagree(Places),
    BoardTextsDisagree(Places),
    /// So many values have given way to a more reliable one.
    ValuesDisagree {
        count: usize,
    },
    /// These positions have more text than a record holds.
    TextCut(Places),
    #[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "only the programs search"))]
    Contradicted(Contradiction),
    /// Another program had changed the file, and its work has been taken in.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only the programs share a file")
    )]
    OtherWriter,
}

/// A part of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Label,
    Value,
    Depth,
}

/// A number of positions, and the moves to the first few.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Places {
    pub count: usize,
    pub named: Vec<Vec<Cell>>,
}

/// A search's `score`, for the side to move after these moves, speaks against the label there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contradiction {
    pub moves: Vec<Cell>,
    pub rule: Rule,
    pub label: Label,
    pub score: Score,
    pub is_replaced: bool,
}

/// An order of moves that makes `position`. If it comes from a game, that is the game's own order.
pub fn move_order(position: &Position) -> Vec<Cell> {
    let mut sides = Colour::BOTH.map(|colour| position.cells_of(colour).into_iter());
    (0..).map_while(|number| sides[number % 2].next()).collect()
}

impl Places {
    pub fn add(&mut self, position: Option<&Position>) {
        self.count += 1;
        if self.named.len() < NAMED_PLACES {
            self.named.extend(position.map(move_order));
        }
    }
}

pub fn name_of_line(moves: &[Cell]) -> String {
    if moves.is_empty() { "the empty board".to_owned() } else { format_cells(moves, "") }
}

impl fmt::Display for Places {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names = Vec::from_iter(self.named.iter().map(|moves| name_of_line(moves)));
        names.extend((self.count > names.len()).then(|| "...".to_owned()));
        write!(f, "{} ({})", counted(self.count, "position"), names.join(", "))
    }
}

impl fmt::Display for Contradiction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let to_move = Colour::after(self.moves.len());
        let claim = match self.label {
            Label::Won => format!("a win for {}", !to_move),
            Label::Lost => format!("a win for {to_move}"),
            Label::Drawn => "a draw".to_owned(),
            Label::Always => "a move that is always to be played".to_owned(),
            other => String::from_iter(other.letter()),
        };
        let chance = self.score.win_chance(self.rule);
        let (leader, chance) =
            if chance < 0.5 { (!to_move, 1.0 - chance) } else { (to_move, chance) };
        let finding = match self.score.is_proven() {
            true => format!("proves a win for {leader}"),
            false => format!("gives {:.0}% for {leader}", 100.0 * chance),
        };
        let fate = if self.is_replaced { "is replaced" } else { "stays" };
        let place = name_of_line(&self.moves);
        write!(f, "{place} is labelled {claim}, but a search {finding}; the label {fate}")
    }
}

/// This form names no setting; see [`Note::worded`].
impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let are = |count: &usize| if *count == 1 { "is" } else { "are" };
        match self {
            Note::Undecoded { records, encoding } => {
                write!(
                    f,
                    "the text of {} is not {encoding}, and keeps its bytes",
                    counted(*records, "record")
                )
            }
            Note::OtherBoards { records } => {
                write!(
                    f,
                    "{} of other rules or boards {} left out",
                    counted(*records, "record"),
                    are(records)
                )
            }
            Note::Unplayable { records } => write!(
                f,
                "{} with passes, or of rules or boards that fivefold does not play, {} left out",
                counted(*records, "record"),
                are(records)
            ),
            Note::OutOfTurn { positions } => write!(
                f,
                "{} {} left out, with any comments and labels: a database cannot hold a pass, a move out of turn or onto a stone, an uneven set-up, or what follows them",
                counted(*positions, "position"),
                are(positions)
            ),
            Note::RuleAssumed(rule) => write!(f, "it states no rule, so it goes in as {rule}"),
            Note::NotInDatabase(contents) => {
                let contents = Vec::from_iter(contents.iter().map(Content::to_string));
                write!(f, "a database cannot hold {}", contents.join("; "))
            }
            Note::LabelsAsResults { count } => {
                write!(
                    f,
                    "{} such as a, c or W21 {} read as a result",
                    counted(*count, "label"),
                    are(count)
                )
            }
            Note::LabelsAsTexts { count } => write!(
                f,
                "{} such as a, c or W21 {} kept as text on the board, and not read as a result",
                counted(*count, "label"),
                are(count)
            ),
            Note::NotInLabels { field, records } => {
                let field = ["label", "value", "depth or bound"][*field as usize];
                write!(
                    f,
                    "the {field} of {} is left out, since only SGF and a database can hold it",
                    counted(*records, "record")
                )
            }
            Note::LabelsDisagree(places) => {
                write!(f, "the labels disagree at {places}; a proof's is kept, or else the first")
            }
            Note::BoardTextsDisagree(places) => {
                write!(f, "the board texts on a cell disagree at {places}; the first is kept")
            }
            Note::ValuesDisagree { count } => {
                write!(
                    f,
                    "{} {} dropped for a proof, or for a search that is at least as deep",
                    counted(*count, "value"),
                    are(count)
                )
            }
            Note::TextCut(places) => {
                write!(
                    f,
                    "the text is cut at {places}, since a record holds at most {MAX_TEXT_BYTES} bytes"
                )
            }
            Note::Contradicted(contradiction) => contradiction.fmt(f),
            Note::OtherWriter => {
                f.write_str("another program had changed the database; its work is kept too")
            }
        }
    }
}

impl Note {
    /// The setting that would change what it tells of.
    pub fn setting(&self) -> Option<Setting> {
        match self {
            Note::Undecoded { .. } => Some(Setting::Encoding),
            Note::RuleAssumed(_) => Some(Setting::Rule),
            Note::LabelsAsResults { .. } | Note::LabelsAsTexts { .. } => Some(Setting::Labels),
            _ => None,
        }
    }

    /// Whether something that went in is missing from what came out.
    pub fn is_loss(&self) -> bool {
        !matches!(
            self,
            Note::Undecoded { .. }
                | Note::RuleAssumed(_)
                | Note::LabelsAsResults { .. }
                | Note::LabelsAsTexts { .. }
                | Note::Contradicted(_)
                | Note::OtherWriter
        )
    }

    /// With advice on its setting, by the front end's own name for that.
    pub fn worded(&self, names: impl Fn(Setting) -> &'static str) -> String {
        let Some(setting) = self.setting() else { return self.to_string() };
        let name = names(setting);
        match self {
            Note::LabelsAsResults { .. } => {
                format!("{self}; {name} texts changes that")
            }
            Note::LabelsAsTexts { .. } => format!("{self}; {name} results changes that"),
            _ => format!("{self}; {}", setting.advice(name)),
        }
    }
}
