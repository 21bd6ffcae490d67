//! How a recorded game began: the choices under its opening rule, or the stones that a book gave.

use super::{NodeId, Record};
use crate::game::{Choice, Game, SeatedGame, Step};

/// What runners write as the comment of a stone from their book.
const BOOK_COMMENTS: [&str; 4] = ["opening", "opening move", "book", "book move"];

impl Record {
    /// Keeps the opening rule of `seated`, with its swaps and offers. SGF can hold them.
    pub fn set_opening(&mut self, seated: &SeatedGame) {
        self.opening = seated.opening_rule().map(|rule| (rule, seated.choices().to_vec()));
    }

    /// `game`, which is one of this record's lines, with the seats and choices of its opening.
    /// `None` if the record has no opening rule, or if those choices do not lead to that game.
    pub fn seated(&self, game: &Game) -> Option<SeatedGame> {
        let (opening_rule, choices) = self.opening.as_ref()?;
        let (position, moves) = (game.position(), game.moves());
        let mut seated = SeatedGame::new(*opening_rule, position.rule, position.size()).ok()?;
        for &choice in choices {
            let next = seated.clone().after([choice]).ok()?;
            if next.game().len() > moves.len() {
                break;
            }
            seated = next;
        }
        let rest = &moves[seated.game().len()..];
        (rest.is_empty() || seated.step() == Step::Play).then_some(())?;
        seated
            .after(rest.iter().copied().map(Choice::Place))
            .ok()
            .filter(|seated| seated.game() == game)
    }

    /// Such as `swap2: h8, i9, j7, swap`.
    pub(crate) fn opening_in_words(&self) -> Option<String> {
        let (rule, choices) = self.opening.as_ref()?;
        Some(format!(
            "{rule}: {}",
            Vec::from_iter(choices.iter().map(Choice::to_string)).join(", ")
        ))
    }

    /// Whether `words` are of that form.
    pub(super) fn read_opening(&mut self, words: &str) -> bool {
        self.opening = words.split_once(':').and_then(|(rule, choices)| {
            let choices = choices.trim().split_terminator(',').map(|choice| choice.parse().ok());
            Some((rule.parse().ok()?, choices.collect::<Option<_>>()?))
        });
        self.opening.is_some()
    }

    /// How many of the moves up to `end` were not a player's own free choice: those of an opening
    /// rule, those that a comment calls a book's, or those that took no time in a timed game.
    pub(crate) fn given_stones(&self, end: NodeId) -> usize {
        let mut nodes = self.path_to(end);
        nodes.retain(|&node| self.move_at(node).is_some());
        let placed = self.opening.iter().flat_map(|(_, choices)| choices);
        let placed = placed.filter(|choice| matches!(choice, Choice::Place(_) | Choice::Keep(_)));
        let is_from_book = |&&node: &&NodeId| {
            BOOK_COMMENTS.iter().any(|words| self.comment(node).eq_ignore_ascii_case(words))
        };
        let untimed = nodes.iter().position(|&node| self.node(node).millis > 0).unwrap_or(0);
        untimed.max(nodes.iter().take_while(is_from_book).count()).max(placed.count())
    }
}
