//! A plan as a file. The format is in `docs/study.md`.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::error::{Error, Result};
use crate::game::{Cell, Colour, Moves, Position, Rule, Size};

const VERSION: u32 = 1;

/// A win against every defence, which the referee alone can check.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Proof {
    version: u32,
    rule: Rule,
    size: Size,
    black: Moves,
    white: Moves,
    to_move: Colour,
    /// The first is the root.
    pub(super) steps: Vec<ProofStep>,
}

/// Numbers are places in the list of steps.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct ProofStep {
    pub play: Cell,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub replies: BTreeMap<Cell, usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub otherwise: Option<usize>,
}

/// Numbers the distinct steps of a plan, each after those that it leads to.
#[derive(Default)]
struct Numbering {
    by_plan: HashMap<*const Plan, usize>,
    by_step: HashMap<ProofStep, usize>,
}

impl Numbering {
    fn number(&mut self, plan: &Plan) -> usize {
        if let Some(&number) = self.by_plan.get(&std::ptr::from_ref(plan)) {
            return number;
        }
        let replies = plan.replies.iter().map(|(reply, next)| (reply.cell(), self.number(next)));
        let step = ProofStep {
            play: plan.attack.cell(),
            replies: replies.collect(),
            otherwise: plan.otherwise.as_ref().map(|next| self.number(next)),
        };
        let fresh = self.by_step.len();
        let number = *self.by_step.entry(step).or_insert(fresh);
        self.by_plan.insert(plan, number);
        number
    }

    /// The root first.
    fn steps(root: &Plan) -> Vec<ProofStep> {
        let mut numbering = Numbering::default();
        let last = numbering.number(root);
        let mut numbered = Vec::from_iter(numbering.by_step);
        numbered.sort_unstable_by_key(|&(_, number)| last - number);
        let mut steps = Vec::from_iter(numbered.into_iter().map(|(step, _)| step));
        for ProofStep { replies, otherwise, .. } in &mut steps {
            replies.values_mut().chain(otherwise).for_each(|number| *number = last - *number);
        }
        steps
    }
}

impl Proof {
    pub(super) fn new(position: &Position, plan: &Plan) -> Proof {
        Proof {
            version: VERSION,
            rule: position.rule,
            size: position.size(),
            black: Moves(position.cells_of(Colour::Black)),
            white: Moves(position.cells_of(Colour::White)),
            to_move: position.to_move,
            steps: Numbering::steps(plan),
        }
    }

    /// The position that it wins. It fails if a file's stones do not fit its board.
    pub fn position(&self) -> Result<Position> {
        Position::set_up(self.rule, self.size, [&self.black.0, &self.white.0], self.to_move)
    }

    /// The text of a proof file, with a step on each line.
    pub fn to_json(&self) -> String {
        let json = serde_json::to_string(self).expect("every key is a cell's name");
        json.replace(r#"{"play""#, "\n{\"play\"") + "\n"
    }

    /// Reads the text of a proof file. Only [`check`](Proof::check) says whether it holds.
    pub fn from_json(text: &str) -> Result<Proof> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        let unreadable = |error: serde_json::Error| Error::Proof(error.to_string());
        let Versioned { version } = serde_json::from_str(text).map_err(unreadable)?;
        if version != VERSION {
            let cause =
                format!("it has format version {version}, and this program reads {VERSION}");
            return Err(Error::Proof(cause));
        }
        serde_json::from_str(text).map_err(unreadable)
    }
}
