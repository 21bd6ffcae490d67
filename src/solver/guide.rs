//! Lets the engine's search pick the attacks. It sees deep wins far sooner than proof numbers do,
//! but it is only advice: what it suggests is proved like any other move.

use super::until_won::UntilWon;
use super::vct::{NodeBudget, VctSearch};
use crate::board::{Rules, Square};
use crate::engine::{Engine, Limits, RootMoves};
use crate::game::Position;

const TABLE_BYTES: u64 = 64 << 20;
/// Most defences are refuted by this little work, without the cost of a search.
const GLANCE: NodeBudget = NodeBudget(40);
/// What starting a search costs, in nodes.
const SEARCH_OVERHEAD: u64 = 300;

pub struct Guide<'a> {
    engine: Engine,
    /// Kept level with the tree's board.
    position: Position,
    should_stop: &'a dyn Fn() -> bool,
    nodes_left: u64,
}

impl<'a> Guide<'a> {
    pub fn new(
        mut engine: Engine,
        position: &Position,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Guide<'a> {
        (engine.keeps_table, engine.memory.table) = (true, Some(TABLE_BYTES));
        Guide { engine, position: position.clone(), should_stop, nodes_left: 0 }
    }

    /// Spends about `nodes` of search on the root.
    pub fn lead<R: Rules>(&mut self, tree: &mut VctSearch<R>, root: u32, nodes: u64) {
        self.nodes_left = nodes;
        self.attack(tree, root);
    }

    /// Whether the attacker's `node` is proved.
    fn attack<R: Rules>(&mut self, tree: &mut VctSearch<R>, node: u32) -> bool {
        tree.work(node, GLANCE);
        if let Some(is_won) = tree.outcome(node) {
            return is_won;
        }
        let mut threats = tree.open_moves(node);
        while tree.outcome(node).is_none()
            && let Some((square, child)) = self.suggest(&threats)
        {
            threats.retain(|&(threat, _)| threat != square);
            self.after(tree, square, |guide, tree| guide.refute_defences(tree, child));
            tree.work(node, NodeBudget(0));
        }
        tree.outcome(node) == Some(true)
    }

    fn refute_defences<R: Rules>(&mut self, tree: &mut VctSearch<R>, node: u32) -> bool {
        let defences = tree.open_moves(node);
        let all = defences.into_iter().all(|(square, child)| {
            self.after(tree, square, |guide, tree| guide.attack(tree, child))
        });
        tree.work(node, NodeBudget(0));
        all
    }

    fn after<R: Rules>(
        &mut self,
        tree: &mut VctSearch<R>,
        square: Square,
        then: impl FnOnce(&mut Self, &mut VctSearch<R>) -> bool,
    ) -> bool {
        tree.board.make(square);
        self.position.play(square.cell()).expect("the tree's moves are on empty cells");
        let result = then(self, tree);
        self.position.take_back();
        tree.board.undo();
        result
    }

    /// The one of `threats` that the search finds a win with.
    fn suggest(&mut self, threats: &[(Square, u32)]) -> Option<(Square, u32)> {
        self.nodes_left = self.nodes_left.checked_sub(SEARCH_OVERHEAD)?;
        if (self.should_stop)() {
            return None;
        }
        let find = |cell| threats.iter().copied().find(|(square, _)| square.cell() == cell);
        let banned = self.position.empty_cells().filter(|&cell| find(cell).is_none()).collect();
        let (limits, root_moves) =
            (Limits::nodes(self.nodes_left / 2 + 1), RootMoves { banned, ..RootMoves::BEST_MOVE });
        let mut listener = UntilWon::new(self.should_stop);
        let best =
            self.engine.search_lines(&self.position, limits, &root_moves, &mut listener).pop()?;
        self.nodes_left = self.nodes_left.saturating_sub(best.nodes);
        find(best.pv[0]).filter(|_| best.score.is_win())
    }
}
