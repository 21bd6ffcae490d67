//! Makes a step, or refuses it and changes nothing. Undo and redo are steps too.

use anyhow::{Context, Result, bail, ensure};

use super::document::{Decision, Node, Patch};
use super::request::{Edit, EditStep, Source};
use super::state::{ChangeKind, Session, StoredReview};
use super::turn::Turn;
use crate::game::Choice;

/// What an edit did: the nodes that were shown before and after it, and how the history names it.
struct Done {
    shown: [Node; 2],
    words: String,
}

impl Session {
    /// Makes the step, and moves the cursor to where it leads.
    pub fn apply(&mut self, step: EditStep) -> Result<()> {
        self.skip();
        if let Edit::Encoding(encoding) = step.edit {
            return self.read_again(encoding);
        }
        match step.edit {
            Edit::Tick { .. } => {}
            // The person did not ask for these, so the message about their own last step stays.
            Edit::EngineChooses(_) | Edit::Reviewed(_) | Edit::Saved { .. } => {
                self.play.on_clock = None
            }
            _ => (self.play.on_clock, self.messages) = (None, Vec::new()),
        }
        let kind = match &step.edit {
            Edit::Comment(typing) => ChangeKind::Typing(typing.run),
            Edit::TakeBack => ChangeKind::TakeBack,
            _ => ChangeKind::Other,
        };
        let live = self.play.live;
        match self.edit(&step) {
            Ok(None) => {}
            Ok(Some(Done { shown, words })) => {
                self.commit(words, kind, shown, live);
                self.show(shown[1]);
            }
            Err(refusal) => {
                let patches = std::mem::take(&mut self.document.reverts);
                self.document.revert(patches);
                return Err(refusal);
            }
        }
        *self.steps.last_mut().expect("it has been counted") = Some(step);
        Ok(())
    }

    /// Counts a step that was refused or superseded, so that each of the others keeps its revision.
    pub(super) fn skip(&mut self) {
        self.steps.push(None);
        self.revision += 1;
    }

    fn read_again(&mut self, encoding: Option<String>) -> Result<()> {
        let mut source = self.source.clone().context("only a file can be read again")?;
        match &mut source {
            Source::File(file) => file.encoding = encoding,
            Source::Version1 { source, .. } if source["file"].is_object() => {
                source["file"]["encoding"] = encoding.into();
            }
            _ => bail!("only a file can be read again"),
        }
        let mut again = Session::open(source)?;
        for step in &self.steps {
            match step.clone() {
                None => again.skip(),
                Some(step) => {
                    again.apply(step).context("an edit would be lost in that encoding")?
                }
            }
        }
        (again.cursor, again.messages) = (self.cursor.clone(), Vec::new());
        *self = again;
        Ok(())
    }

    /// Returns `None` for an edit that cannot be undone.
    fn edit(&mut self, EditStep { at, edit }: &EditStep) -> Result<Option<Done>> {
        match edit {
            Edit::Undo => self.undo()?,
            Edit::Redo => self.redo()?,
            Edit::Level(level) => self.play.seats.level = *level,
            Edit::Saved { checksum, revision } => {
                self.checksums.push(*checksum);
                self.saved = revision.unwrap_or(self.saved);
            }
            Edit::Tick { from, to } => {
                let (shown, words) = ([self.play.live; 2], "the loss on time".to_owned());
                return Ok(self.tick(*from, *to)?.then_some(Done { shown, words }));
            }
            Edit::SetUp(edit) => {
                let from = self.document.nearest(at).0;
                let words = "the position that was set up".to_owned();
                return Ok(self
                    .edit_set_up(at, *edit)?
                    .map(|root| Done { shown: [from, root], words }));
            }
            Edit::Train(edit) => self.train(at.game, edit)?,
            Edit::AddPuzzles(sgf) => {
                let from = self.document.nearest(at).0;
                let words = "adding the puzzles".to_owned();
                return Ok(self.add_puzzles(sgf)?.map(|root| Done { shown: [from, root], words }));
            }
            Edit::Restore => {
                let from = self.document.nearest(at).0;
                let (node, words) = self.document.restore(at)?;
                self.messages.push(format!("restored {words}"));
                return Ok(Some(Done { shown: [from, node], words: format!("restoring {words}") }));
            }
            // If another tab has deleted the move meanwhile, it is added again, so that this work is not lost.
            Edit::Moves(_)
            | Edit::AddPass
            | Edit::Comment(_)
            | Edit::Label { .. }
            | Edit::Point(_) => {
                let node = self.document.reach(at)?;
                return self.edit_node(node, edit);
            }
            _ => {
                let node = self.document.find(at)?;
                return self.edit_node(node, edit);
            }
        }
        Ok(None)
    }

    fn edit_node(&mut self, node: Node, edit: &Edit) -> Result<Option<Done>> {
        let document = &mut self.document;
        let name = document.describe(node);
        let (next, words) = match edit {
            Edit::Moves(cells) => {
                let end =
                    document.add_moves(node, &Vec::from_iter(cells.iter().copied().map(Some)))?;
                let line = if cells.len() > 1 { "the line to " } else { "" };
                (end, format!("{line}{}", document.describe(end)))
            }
            Edit::AddPass => {
                let end = document.add_moves(node, &[None])?;
                (end, document.describe(end))
            }
            Edit::Comment(typing) => {
                self.type_comment(node, typing)?;
                (node, format!("the comment on {name}"))
            }
            Edit::Label { cell, text } => {
                document.set_label(node, *cell, text.trim())?;
                (node, format!("the label on {cell}"))
            }
            Edit::Promote => {
                document.promote(node)?;
                self.messages.push(format!("{name} is now in the main line"));
                (node, format!("making {name} the main line"))
            }
            Edit::Delete => {
                let deleted = document.cut(node)?;
                let words = format!("deleting {}", deleted.words);
                self.messages.push(format!("deleted {}", deleted.words));
                document.change(Patch::Deleted(document.deleted.len(), Some(deleted)));
                (document.parent(node).unwrap_or(node), words)
            }
            Edit::Rule(rule) => {
                document.set_rule(node.game, *rule)?;
                (node, format!("the change of the rule to {rule}"))
            }
            Edit::Reviewed(found) => {
                let end = document.place_of(node);
                let rule = document.record(node.game).rule().unwrap_or_default();
                self.reviews.retain(|review| review.end != end);
                self.reviews.push(StoredReview { end, rule, found: found.clone() });
                return Ok(None);
            }
            _ => return self.edit_play(node, edit),
        };
        Ok(Some(Done { shown: [node, next], words }))
    }

    fn edit_play(&mut self, node: Node, edit: &Edit) -> Result<Option<Done>> {
        let choose = |session: &mut Session, turn: Turn, choices: &[Choice]| {
            let next = session.choose(node, &turn, choices)?;
            let words = match choices {
                [] | [Choice::Place(_)] => session.document.describe(next),
                _ => format!("the choice to {}", turn.seated.in_words(choices, "")),
            };
            anyhow::Ok(Some(Done { shown: [node, next], words }))
        };
        let agree_draw = |session: &mut Session| {
            session.decide(node, Decision::DrawAgreed);
            Ok(Some(Done { shown: [node; 2], words: "the draw".to_owned() }))
        };
        match *edit {
            Edit::Point(cell) => {
                let turn = self.persons_turn(node)?;
                let choice = turn.seated.choice_at(cell);
                return choose(self, turn, &[choice]);
            }
            Edit::Take(colour) => {
                let turn = self.persons_turn(node)?;
                let stays = colour == turn.seated.acting_colour();
                return choose(self, turn, &[if stays { Choice::Stay } else { Choice::Swap }]);
            }
            Edit::Choose(choice) => return choose(self, self.persons_turn(node)?, &[choice]),
            Edit::Pass => return choose(self, self.persons_turn(node)?, &[]),
            Edit::EngineChooses(ref choices) => {
                // Two tabs may both have been thinking, and then the later answer is not wanted.
                let turn = self.document.turn(node)?;
                let is_due =
                    node == self.play.live && self.is_engines(&turn) && !choices.is_empty();
                ensure!(is_due, "it is no longer fivefold's turn there");
                let message = format!("fivefold {}", turn.seated.in_words(choices, "s"));
                return choose(self, turn, choices).inspect(|_| self.messages.push(message));
            }
            Edit::OfferDraw => {
                self.persons_turn(node)?;
                self.play_from(node);
                if self.play.seats.engine.is_none() {
                    return agree_draw(self);
                }
                self.play.is_draw_offered = true;
            }
            Edit::EngineAcceptsDraw(accepts) => {
                ensure!(self.play.is_draw_offered && node == self.play.live, "no draw is offered");
                self.play.is_draw_offered = false;
                self.messages.push(format!(
                    "fivefold {} the draw",
                    if accepts { "accepts" } else { "declines" }
                ));
                if accepts {
                    return agree_draw(self);
                }
            }
            Edit::TakeBack => {
                let (next, words) = self.take_back(node)?;
                self.messages.push(format!("took back {words}"));
                return Ok(Some(Done { shown: [node, next], words }));
            }
            Edit::ChangeSides => {
                let acting = self.document.turn(node)?.seat();
                self.play.seats.engine =
                    Some(self.play.seats.engine.map_or(acting, |seat| seat ^ 1));
                self.play_from(node);
            }
            Edit::TryAgain => {
                self.play.seats.engine = Some(self.document.turn(node)?.seat() ^ 1);
                self.play.clock = None;
                self.play_from(node);
            }
            Edit::PlayOn => self.play_from(node),
            _ => unreachable!("the other edits are not part of play"),
        }
        Ok(None)
    }
}
