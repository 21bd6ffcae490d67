//! How a recorded game began: the choices under its opening rule, or the stones that a book gave.

use super::rule_names::opening_rule_called;
use super::tree::{NodeId, Record};
use crate::game::{Choice, Game, OpeningRule, SeatedGame, Step};

/// What tournament runners write as the comment of a stone from their opening book.
const BOOK_COMMENTS: [&str; 4] = ["opening", "opening move", "book", "book move"];

/// The stones that are placed before the first swap, and up to the fifth move that is kept.
pub const STONES_BEFORE_SWAP: usize = 3;
const STONES_WITH_FIFTH: usize = 5;

impl Record {
    /// The opening rule, and all that was chosen under it.
    #[cfg(feature = "session")]
    pub(crate) fn opening(&self) -> Option<&(OpeningRule, Vec<Choice>)> {
        self.opening.as_ref()
    }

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

    /// The opening rule that the record's choices are under, or else the one that its rule's name holds.
    pub(super) fn opening_rule(&self) -> Option<OpeningRule> {
        let of_choices = self.opening.as_ref().map(|&(rule, _)| rule);
        of_choices.or_else(|| opening_rule_called(&self.rule_words))
    }

    /// Keeps what another program says of an opening's swaps and offers. `swaps` has an `R` for each
    /// swap, and a `-` for each that was declined. Its words go into the comment.
    pub(super) fn note_opening(&mut self, swaps: &str, offers: &str) {
        if swaps.contains(['R', 'r']) {
            self.add_comment(NodeId::ROOT, &format!("Swaps: {swaps}"));
            // Only renju's opening rules have more than one chance to swap.
            let is_renju = swaps.trim().len() > 1;
            self.swap_stones = if is_renju { STONES_WITH_FIFTH } else { STONES_BEFORE_SWAP };
        }
        if !offers.trim_matches(['-', ' ']).is_empty() {
            self.add_comment(NodeId::ROOT, &format!("Fifth moves also offered: {offers}"));
            self.swap_stones = STONES_WITH_FIFTH;
        }
    }

    /// How many stones come before the last swap or offer, by what a record says besides its choices.
    pub(super) fn stones_before_swap(&self) -> usize {
        use OpeningRule::*;
        let named = self.opening.is_none().then(|| opening_rule_called(&self.rule_words));
        self.swap_stones.max(match named.flatten() {
            None | Some(Pro | LongPro) => 0,
            Some(SwapFirst) => 1,
            Some(Swap | Swap2) => STONES_BEFORE_SWAP,
            Some(Rif | Yamaguchi | Soosorv8 | Taraguchi10) => STONES_WITH_FIFTH,
        })
    }

    /// How many of the moves up to `end` were not a player's own free choice, and so are not judged
    /// in a review: those before a swap or an offer, those that a comment calls a book's, or those
    /// that took no time in a timed game.
    pub fn given_stones(&self, end: NodeId) -> usize {
        let mut nodes = self.path_to(end);
        nodes.retain(|&node| self.move_at(node).is_some());
        let placed = self.opening.iter().flat_map(|(_, choices)| choices);
        let placed = placed.filter(|choice| matches!(choice, Choice::Place(_) | Choice::Keep(_)));
        let is_from_book = |&&node: &&NodeId| {
            BOOK_COMMENTS.iter().any(|words| self.comment(node).eq_ignore_ascii_case(words))
        };
        let untimed = nodes.iter().position(|&node| self.node(node).millis > 0).unwrap_or(0);
        let from_book = nodes.iter().take_while(is_from_book).count();
        untimed.max(from_book).max(placed.count()).max(self.stones_before_swap())
    }
}
