//! A plan as a file. The format is in `docs/study.md`.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use crate::game::{Cell, Colour, Moves, Position, Rule, Size};
use crate::text;

const VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 256 << 20;

#[derive(Clone, Deserialize, Serialize)]
pub struct Proof {
    version: u32,
    rule: Rule,
    size: Size,
    black: Moves,
    white: Moves,
    to_move: Colour,
    /// The first is the root.
    pub steps: Vec<Step>,
}

/// Numbers are places in the list of steps.
#[derive(Clone, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Step {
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
    by_step: HashMap<Step, usize>,
}

impl Numbering {
    fn number(&mut self, plan: &Plan) -> usize {
        if let Some(&number) = self.by_plan.get(&std::ptr::from_ref(plan)) {
            return number;
        }
        let replies = plan.replies.iter().map(|(reply, next)| (reply.cell(), self.number(next)));
        let step = Step {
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
    fn steps(root: &Plan) -> Vec<Step> {
        let mut numbering = Numbering::default();
        let last = numbering.number(root);
        let mut numbered = Vec::from_iter(numbering.by_step);
        numbered.sort_unstable_by_key(|&(_, number)| last - number);
        let mut steps = Vec::from_iter(numbered.into_iter().map(|(step, _)| step));
        for Step { replies, otherwise, .. } in &mut steps {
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

    pub fn position(&self) -> Result<Position> {
        Position::set_up(self.rule, self.size, [&self.black.0, &self.white.0], self.to_move)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let text = serde_json::to_string(self)?.replace(r#"{"play""#, "\n{\"play\"") + "\n";
        std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn load(path: &Path) -> Result<Proof> {
        Proof::parse(&text::read_file(path, MAX_FILE_BYTES)?)
            .with_context(|| format!("{} is not a proof that can be read", path.display()))
    }

    pub fn parse(text: &str) -> Result<Proof> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        let Versioned { version } = serde_json::from_str(text)?;
        ensure!(
            version == VERSION,
            "it has format version {version}, and this program reads {VERSION}"
        );
        Ok(serde_json::from_str(text)?)
    }
}
