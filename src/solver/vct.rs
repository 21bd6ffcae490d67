//! Depth-first proof-number search over threats, led by the learned move scores.
//!
//! Every attacking move is listed, and is only tested for a threat when the search first comes to
//! it. The defences are exactly the moves after which the threatened win no longer replays.

use std::collections::HashMap;
use std::rc::Rc;

use super::plan::Plan;
use super::vcf::{Finding, VcfSearch};
use crate::board::{Board, MAX_PLY, Rules, Square, SquareSet, Threat};
use crate::eval::{Evaluator, SCORE_PER_BIT, ThreatState};
use crate::simd::Scalar;
use crate::tactics::answers_to_four;

const MAX_BYTES: usize = 1 << 30;
const NEVER: u32 = u32::MAX;
const UNVISITED: u32 = u32::MAX;
/// What a search for a win by fours may take at first, and its growth each time that was too few.
const FIRST_STEPS: u64 = 40;
const STEPS_GROWTH: u64 = 32;
/// The guide's nodes for each node of the tree, which gives the two about the same time.
const GUIDE_NODES: u64 = 30;

/// Costs before a visit: of proving a position, and of making a defence good.
const PROOF: u32 = 16;
const ESCAPE: u32 = 100;
/// The penalty for each bit by which a move scores below the best, for an attack and for a defence.
const ATTACK_PENALTY: i32 = 48;
const DEFENCE_PENALTY: i32 = 8;
/// A four has only one answer, so it looks cheaper than it is. A move weaker than a three is seldom
/// a threat at all.
const FOUR_PENALTY: i32 = 20;
const QUIET_PENALTY: i32 = 60;
const UNLISTED_PENALTY: u16 = 1000;

/// The proof and disproof numbers, seen from the side to move: estimates of the work left to show
/// that it succeeds, and that it fails.
#[derive(Clone, Copy)]
struct Costs {
    success: u32,
    failure: u32,
}

impl Costs {
    const SUCCEEDED: Costs = Costs { success: 0, failure: NEVER };
    const FAILED: Costs = Costs { success: NEVER, failure: 0 };
}

/// A number of nodes to add.
#[derive(Clone, Copy)]
pub struct NodeBudget(pub usize);

struct Node {
    costs: Costs,
    moves: Vec<Move>,
    /// The attacker's win by fours: the one in hand, or the one that the defender faces.
    by_fours: Option<Rc<Plan>>,
}

#[derive(Clone, Copy)]
struct Move {
    /// `Square::NONE` stands for all the unlikely attacks that are not listed yet.
    square: Square,
    /// Added to the cost of succeeding by this move: the less likely, the more.
    penalty: u16,
    /// The cost of refuting it, until it is visited.
    weight: u16,
    child: u32,
}

pub struct VctSearch<'a, R> {
    pub board: Board<'a, R, Scalar>,
    evaluator: &'a Evaluator,
    fours: VcfSearch<'a>,
    /// What each search for a win by fours may take.
    steps: u64,
    /// A move was dismissed without proof, so finding no win shows nothing.
    has_guessed: bool,
    nodes: Vec<Node>,
    known: HashMap<u64, u32>,
    bytes: usize,
    pause_at: usize,
    /// The attack that last won at each ply, which often wins against the next defence too.
    killers: [Square; MAX_PLY],
}

impl<'a, R: Rules> VctSearch<'a, R> {
    pub fn new(
        board: Board<'a, R, Scalar>,
        evaluator: &'a Evaluator,
        fours: VcfSearch<'a>,
    ) -> VctSearch<'a, R> {
        VctSearch {
            board,
            evaluator,
            fours,
            steps: FIRST_STEPS,
            has_guessed: false,
            nodes: Vec::new(),
            known: HashMap::new(),
            bytes: 0,
            pause_at: 0,
            killers: [Square::NONE; MAX_PLY],
        }
    }

    /// Takes turns with `guide`, which is given the tree, its root, and the nodes that it may search.
    pub fn search(mut self, mut guide: impl FnMut(&mut Self, u32, u64)) -> Finding {
        let mut budget = NodeBudget(1000);
        loop {
            let root = self.find_or_add(false);
            self.work(root, budget);
            guide(&mut self, root, budget.0 as u64 * GUIDE_NODES);
            budget.0 = (budget.0 * 2).min(MAX_BYTES);
            match self.outcome(root) {
                Some(true) => return Finding::Win(self.plan(root, &mut HashMap::new())),
                _ if self.is_spent() => return Finding::Unfinished,
                Some(false) if !self.has_guessed => return Finding::NoWin,
                Some(false) => {
                    (self.steps, self.has_guessed, self.bytes) =
                        (self.steps.saturating_mul(STEPS_GROWTH), false, 0);
                    self.nodes.clear();
                    self.known.clear();
                }
                None => {}
            }
        }
    }

    /// Whether the side to move at `node` succeeds, by winning or by escaping. It is `None` while
    /// that is unknown.
    pub fn outcome(&self, node: u32) -> Option<bool> {
        let Costs { success, failure } = self.nodes[node as usize].costs;
        (success == 0 || failure == 0).then_some(success == 0)
    }

    /// `node` must be the board's position. With a budget of zero, this only brings the node's
    /// costs up to date.
    pub fn work(&mut self, node: u32, budget: NodeBudget) {
        self.pause_at = self.nodes.len() + budget.0;
        self.develop(node, Costs { success: NEVER, failure: NEVER });
    }

    /// The listed moves of `node` that are not known to fail, the likeliest first, with their nodes.
    pub fn open_moves(&mut self, node: u32) -> Vec<(Square, u32)> {
        self.nodes[node as usize].moves.sort_by_key(|choice| choice.penalty);
        let mut open = Vec::new();
        for index in 0..self.nodes[node as usize].moves.len() {
            let square = self.nodes[node as usize].moves[index].square;
            if square != Square::NONE {
                let child = self.visit(node, index);
                open.extend((self.outcome(child) != Some(true)).then_some((square, child)));
            }
        }
        self.work(node, NodeBudget(0));
        open
    }

    fn visit(&mut self, node: u32, index: usize) -> u32 {
        let Move { square, mut child, .. } = self.nodes[node as usize].moves[index];
        if child == UNVISITED {
            let was_forced =
                self.is_attacking() && self.board.threats(!self.board.to_move()).has(Threat::Five);
            self.board.make(square);
            child = self.find_or_add(was_forced);
            self.board.undo();
            self.nodes[node as usize].moves[index].child = child;
        }
        child
    }

    fn is_spent(&self) -> bool {
        self.fours.is_stopped || self.bytes > MAX_BYTES
    }

    fn is_attacking(&self) -> bool {
        self.board.ply().is_multiple_of(2)
    }

    /// Works on the most promising move of a node until one of its costs reaches its bound.
    fn develop(&mut self, node: u32, bounds: Costs) {
        while !self.nodes[node as usize].moves.is_empty() {
            let (costs, best, runner_up) = self.assess(node);
            self.nodes[node as usize].costs = costs;
            let chosen = self.nodes[node as usize].moves[best];
            if costs.success == 0 {
                self.killers[self.board.ply()] = chosen.square;
            }
            if costs.success >= bounds.success || costs.failure >= bounds.failure || self.is_spent()
            {
                return;
            }
            if self.nodes.len() >= self.pause_at {
                return;
            } else if chosen.square == Square::NONE {
                self.list_unlikely_attacks(node, best);
            } else if chosen.child == UNVISITED {
                self.visit(node, best);
            } else {
                // Some slack keeps the search from swinging between two close moves.
                let switch_at = runner_up.saturating_add(runner_up / 4 + 1);
                let refuting = self.nodes[chosen.child as usize].costs.success;
                let bounds = Costs {
                    success: (bounds.failure - costs.failure).saturating_add(refuting),
                    failure: bounds.success.min(switch_at) - u32::from(chosen.penalty),
                };
                self.board.make(chosen.square);
                self.develop(chosen.child, bounds);
                self.board.undo();
            }
        }
    }

    /// The node's costs, its cheapest move, and the cost of the next cheapest.
    fn assess(&self, node: u32) -> (Costs, usize, u32) {
        let (mut cheapest, mut best, mut runner_up) = (NEVER, 0, NEVER);
        let unvisited = if self.is_attacking() { PROOF } else { ESCAPE };
        let (mut sum, mut hardest) = (0_u64, 0);
        for (index, choice) in self.nodes[node as usize].moves.iter().enumerate() {
            let reply = match self.nodes.get(choice.child as usize) {
                Some(child) => child.costs,
                None => Costs { success: choice.weight.into(), failure: unvisited },
            };
            if reply.failure == 0 {
                return (Costs::SUCCEEDED, index, NEVER);
            }
            let cost = reply.failure.saturating_add(choice.penalty.into());
            if cost < cheapest {
                (runner_up, cheapest, best) = (cheapest, cost, index);
            } else {
                runner_up = runner_up.min(cost);
            }
            sum += u64::from(reply.success);
            hardest = hardest.max(u64::from(reply.success));
        }
        // Branches share much of their work, so all but the hardest count half.
        let failure = (hardest + (sum - hardest).div_ceil(2)).min(u64::from(NEVER / 2)) as u32;
        (Costs { success: cheapest, failure }, best, runner_up)
    }

    /// The node of the board's position. A forced block need not be a threat, so whether the last
    /// move was forced is part of the key.
    fn find_or_add(&mut self, was_forced: bool) -> u32 {
        let (key, fresh) = (self.board.hash() ^ u64::from(was_forced), self.nodes.len() as u32);
        let node = *self.known.entry(key).or_insert(fresh);
        if node == fresh {
            let added = if self.is_attacking() {
                self.attacker_node()
            } else {
                self.defender_node(was_forced)
            };
            self.bytes += 3 * size_of::<Node>() + size_of_val(&added.moves[..]);
            self.bytes +=
                added.by_fours.as_ref().map_or(0, |plan| 128 * (plan.length as usize + 1));
            self.nodes.push(added);
            if !self.nodes[node as usize].moves.is_empty() {
                self.nodes[node as usize].costs = self.assess(node).0;
            }
        }
        node
    }

    fn attacker_node(&mut self) -> Node {
        let colour = self.board.to_move();
        // A four that this misses is among the moves below.
        if let Finding::Win(plan) = self.fours.search(&mut self.board, self.steps) {
            return Node { costs: Costs::SUCCEEDED, moves: Vec::new(), by_fours: Some(plan) };
        }
        let moves = if self.board.ply() + 2 >= MAX_PLY {
            self.has_guessed = true;
            Vec::new()
        } else if self.board.threats(!colour).has(Threat::Five) {
            self.list(answers_to_four(&self.board))
        } else if self.board.threats(colour).at_least(Threat::Four) {
            // With a four to make, a stone anywhere might be what a win by fours lacks.
            let mut moves = self.list(self.board.squares(colour, Threat::ClosedTwo));
            moves.push(Move {
                square: Square::NONE,
                penalty: UNLISTED_PENALTY,
                weight: 1,
                child: UNVISITED,
            });
            moves
        } else {
            self.list(self.board.squares(colour, Threat::ClosedThree))
        };
        Node { costs: Costs::FAILED, moves, by_fours: None }
    }

    fn list_unlikely_attacks(&mut self, node: u32, index: usize) {
        let rest =
            *self.board.empty() - self.board.squares(self.board.to_move(), Threat::ClosedTwo);
        let stand_in = self.nodes[node as usize].moves.swap_remove(index);
        let allowed = self.board.allowed(rest);
        let node = &mut self.nodes[node as usize];
        node.moves.extend(allowed.iter().map(|square| Move { square, ..stand_in }));
        self.bytes += size_of_val(&node.moves[..]);
        if node.moves.is_empty() {
            node.costs = Costs::FAILED;
        }
    }

    fn defender_node(&mut self, was_forced: bool) -> Node {
        let escaped = Node { costs: Costs::SUCCEEDED, moves: Vec::new(), by_fours: None };
        if self.board.threats(!self.board.to_move()).has(Threat::Five) {
            let moves = self.list(answers_to_four(&self.board));
            return Node { costs: Costs::FAILED, moves, by_fours: None };
        }
        match self.fours.search(&mut self.board, self.steps) {
            Finding::Win(plan) => {
                let empty = *self.board.empty();
                let defences = empty
                    .iter()
                    .filter(|&square| !self.fours.survives(&mut self.board.lines, &plan, square))
                    .collect();
                Node { costs: Costs::FAILED, moves: self.list(defences), by_fours: Some(plan) }
            }
            _ if was_forced => Node { moves: self.list(*self.board.empty()), ..escaped },
            Finding::Unfinished => {
                self.has_guessed = true;
                escaped
            }
            Finding::NoWin => escaped,
        }
    }

    /// The allowed ones of `squares`, priced by how far each scores below the best.
    fn list(&mut self, squares: SquareSet) -> Vec<Move> {
        let allowed = self.board.allowed(squares);
        let (board, colour, attacks) = (&self.board, self.board.to_move(), self.is_attacking());
        let threat_state = ThreatState::new(board.threats(!colour), !attacks);
        let scorer = self.evaluator.move_scorer(board, threat_state);
        let best = allowed.iter().map(|square| scorer.score(square)).max().unwrap_or(0);
        let price = |square| {
            let gap = (best - scorer.score(square)).min(16 * SCORE_PER_BIT);
            let (penalty, weight) = if attacks {
                let gap = if square == self.killers[board.ply()] { gap / 3 } else { gap };
                let kind = match board.shape(square, colour) {
                    shape if shape.at_least(Threat::Four) => FOUR_PENALTY,
                    shape if shape.at_least(Threat::Three) => 0,
                    _ => QUIET_PENALTY,
                };
                (kind + gap * ATTACK_PENALTY / SCORE_PER_BIT, PROOF >> (gap / (2 * SCORE_PER_BIT)))
            } else {
                (
                    gap * DEFENCE_PENALTY / SCORE_PER_BIT,
                    2 * PROOF / (2 + (gap / SCORE_PER_BIT) as u32),
                )
            };
            Move { square, penalty: penalty as u16, weight: weight as u16 + 1, child: UNVISITED }
        };
        let mut moves = Vec::with_capacity(allowed.len() + usize::from(attacks));
        moves.extend(allowed.iter().map(price));
        moves
    }

    /// For an attacker's node that has succeeded.
    fn plan(&self, node: u32, made: &mut HashMap<u32, Rc<Plan>>) -> Rc<Plan> {
        let Node { moves, by_fours, .. } = &self.nodes[node as usize];
        if let Some(plan) = by_fours.as_ref().or(made.get(&node)) {
            return Rc::clone(plan);
        }
        let (attack, defence) = moves
            .iter()
            .filter_map(|attack| Some((attack.square, self.nodes.get(attack.child as usize)?)))
            .find(|(_, defence)| defence.costs.failure == 0)
            .expect("the node has succeeded");
        let replies =
            defence.moves.iter().map(|reply| (reply.square, self.plan(reply.child, made)));
        let plan = Plan::new(attack, replies.collect(), defence.by_fours.clone());
        made.insert(node, Rc::clone(&plan));
        plan
    }
}
