//! Each opening rule as a list of stages.

use std::fmt;
use std::str::FromStr;

use self::Stage::{Declare, Keep, MaySwap, Move, Offer, Opener};
use super::choice::Choice;
use super::choice::Zone::{self, Anywhere, Inside, Outside};
use crate::error::{Error, Result};
use crate::terms::Rule;

/// How the first stones are placed and the colours are decided. It parses from its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OpeningRule {
    /// `pro`: Black starts in the centre, and plays move 3 outside the central 5x5.
    Pro,
    /// `long-pro`: the same, outside the central 7x7.
    LongPro,
    /// `swap`: one seat places three stones, and the other picks a colour.
    Swap,
    /// `swap2`: the same, but the other may instead add two stones and pass the choice back.
    Swap2,
    /// `swap-first`: a swap may follow the first stone.
    SwapFirst,
    /// `rif`: one of the 26 openings, a swap, and two fifth moves.
    Rif,
    /// `yamaguchi`: the same, but the opener declares the number of fifth moves.
    Yamaguchi,
    /// `soosorv-8`: White declares that number with move 4, and a second swap may follow.
    Soosorv8,
    /// `taraguchi-10`: a swap may follow each of five stones, unless Black offers ten fifth moves.
    Taraguchi10,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// A stone of the colour that is due, placed by the seat that holds Black.
    Opener(Zone),
    /// A stone of the colour that is due, placed by the seat that holds that colour.
    Move(Zone),
    /// That seat may swap, or make another choice, whose stages then replace all the rest.
    MaySwap(Option<(Choice, &'static [Stage])>),
    /// The seat that placed the last stone names a number up to this one.
    Declare(u8),
    Offer,
    Keep,
}

const CENTRE: Zone = Inside(1);
const SWAP: Stage = MaySwap(None);
const FREE: Stage = Opener(Anywhere);
/// The three stones of these stages make one of the 26 openings of renju.
const FIRST: Stage = Opener(CENTRE);
const SECOND: Stage = Opener(Inside(3));
const THIRD: Stage = Opener(Inside(5));
/// The rule's text sets no limit, but no opening has so many good fifth moves.
const MOST_IN_YAMAGUCHI: u8 = 12;

impl OpeningRule {
    /// Every one, in the order of their declaration.
    pub const ALL: &[OpeningRule] = {
        use OpeningRule::*;
        &[Pro, LongPro, Swap, Swap2, SwapFirst, Rif, Yamaguchi, Soosorv8, Taraguchi10]
    };
    const NAMES: &str =
        "pro, long-pro, swap, swap2, swap-first, rif, yamaguchi, soosorv-8, taraguchi-10";

    pub(super) fn stages(self) -> &'static [Stage] {
        match self {
            OpeningRule::Pro => &[Move(CENTRE), Move(Anywhere), Move(Outside(5))],
            OpeningRule::LongPro => &[Move(CENTRE), Move(Anywhere), Move(Outside(7))],
            OpeningRule::Swap => &[FREE, FREE, FREE, SWAP],
            OpeningRule::Swap2 => {
                &[FREE, FREE, FREE, MaySwap(Some((Choice::AddTwo, &[FREE, FREE, SWAP])))]
            }
            OpeningRule::SwapFirst => &[FREE, SWAP],
            OpeningRule::Rif => &[FIRST, SECOND, THIRD, SWAP, Move(Anywhere), Offer, Keep],
            OpeningRule::Yamaguchi => &[
                FIRST,
                SECOND,
                THIRD,
                Declare(MOST_IN_YAMAGUCHI),
                SWAP,
                Move(Anywhere),
                Offer,
                Keep,
            ],
            OpeningRule::Soosorv8 => {
                &[FIRST, SECOND, THIRD, SWAP, Move(Anywhere), Declare(8), SWAP, Offer, Keep]
            }
            OpeningRule::Taraguchi10 => &[
                Move(CENTRE),
                SWAP,
                Move(Inside(3)),
                SWAP,
                Move(Inside(5)),
                SWAP,
                Move(Inside(7)),
                MaySwap(Some((Choice::Declare(10), &[Offer, Keep]))),
                Move(Inside(9)),
                SWAP,
            ],
        }
    }

    /// The number of fifth moves where nobody declares one.
    pub(super) fn fixed_offers(self) -> u8 {
        if self == OpeningRule::Rif { 2 } else { 0 }
    }

    /// The most fifth moves that can be asked for.
    pub(crate) fn most_offers(self) -> u8 {
        let most = |stage: &Stage| if let &Declare(most) = stage { Some(most) } else { None };
        self.stages().iter().find_map(most).unwrap_or(self.fixed_offers())
    }

    /// On such a board every zone has room, and there are always enough fifth moves.
    pub(super) fn least_side(self) -> usize {
        if self.stages()[0] == FREE { 5 } else { 9 }
    }

    /// The rule that it is played with.
    pub fn usual_rule(self) -> Rule {
        use OpeningRule::*;
        match self {
            Pro | LongPro | Swap | Swap2 => Rule::Standard,
            SwapFirst => Rule::Freestyle,
            Rif | Yamaguchi | Soosorv8 | Taraguchi10 => Rule::Renju,
        }
    }

    fn name(self) -> &'static str {
        OpeningRule::NAMES.split(", ").nth(self as usize).expect("each has a name")
    }
}

impl FromStr for OpeningRule {
    type Err = Error;

    /// Letter case and separators do not count, and neither does Soosõrv's spelling.
    fn from_str(text: &str) -> Result<OpeningRule> {
        let bare = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
        let wanted = bare(text.trim()).replace("soosyrv", "soosorv").replace('õ', "o");
        let is_called = |rule: &&OpeningRule| {
            let name = rule.name();
            bare(name) == wanted || name.trim_end_matches(['-', '8', '1', '0']) == wanted
        };
        let known = OpeningRule::ALL.iter().find(is_called).copied();
        known.ok_or_else(|| Error::syntax(OpeningRule::NAMES, text))
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
