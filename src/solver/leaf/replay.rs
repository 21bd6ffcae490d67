//! Plays a suggested win against every defence, and so turns it into a proof with a zone.
//!
//! The winner's moves come from hints or from the engine, and nothing rests on their being right. The
//! proof rests on `board` and `tactics` alone, which list the defences and find the wins by fours.

use super::hints::Hints;
use super::known_wins::{Defenders, KnownWins};
use super::zone::Win;
use crate::board::{
    Board, DIRECTIONS, FoulRisk, MAX_PLY, Rules, Square, SquareSet, Threat, foul_risk, stone_key,
};
use crate::engine::{Engine, Limits, RootMoves, SearchInfo};
use crate::eval::Evaluator;
use crate::game::{Cell, Colour, Position, Stone};
use crate::simd::Simd;
use crate::solver::until_won::UntilWon;
use crate::tactics::{Effort, Vcf, answers_to_four, defences, evident_win};

/// Each search counts as at least this many nodes, for the cost of starting it.
const SEARCH_OVERHEAD: u64 = 100;

pub type ShouldStop<'a> = &'a (dyn Fn() -> bool + Sync);

/// What one thread keeps from proof to proof.
pub struct Memory<'a> {
    pub engine: Engine,
    pub vcf: Vcf,
    pub hints: Hints,
    pub wins: KnownWins,
    pub should_stop: ShouldStop<'a>,
}

impl Memory<'_> {
    /// The best line that begins with none of `banned`. The search ends as soon as it finds a win.
    pub fn search(
        &mut self,
        position: &Position,
        nodes: u64,
        banned: &[Cell],
    ) -> Option<SearchInfo> {
        let root_moves = RootMoves { seeks_cheap_proof: true, ..RootMoves::BEST_MOVE }
            .excluding(banned.iter().copied());
        let mut listener = UntilWon::new(self.should_stop);
        // On a nearly full board, deeper iterations would only spend the nodes on the same tree again.
        let empty = position.size().area() - position.stones().len();
        let limits = Limits::nodes(nodes.max(1)).with_depth(empty as u32);
        self.engine.search_lines(position, limits, &root_moves, &mut listener).pop()
    }
}

/// The defender's moves that need an answer of their own.
pub struct Replies {
    pub squares: SquareSet,
    /// How every other move, and a pass, loses. It is `None` if the attacker threatens no win by fours,
    /// and then `squares` holds every legal move.
    pub others: Option<Win>,
}

impl Replies {
    /// `None` if the side to move has a five to make, or the board is full.
    pub fn of<R: Rules>(board: &mut Board<R, impl Simd>, vcf: &mut Vcf) -> Option<Replies> {
        board.simd.run(
            #[inline(always)]
            || Replies::list(board, vcf),
        )
    }

    #[inline(always)]
    fn list<R: Rules>(board: &mut Board<R, impl Simd>, vcf: &mut Vcf) -> Option<Replies> {
        let defender = board.to_move();
        if board.threats(defender).has(Threat::Five) || board.empty().len() == 0 {
            return None;
        }
        let (squares, others) = if board.threats(!defender).has(Threat::Five) {
            let zone =
                board.squares(!defender, Threat::Five) | board.squares(defender, Threat::Four);
            (answers_to_four(board), Some(Win::new(2, zone)))
        } else {
            vcf.wide_zone = Some(SquareSet::default());
            match defences(board, vcf).zip(vcf.wide_zone.take()) {
                Some((defences, zone)) => {
                    // A stone that makes a three gives the defender a four to play.
                    let zone = zone | board.squares(defender, Threat::ClosedThree);
                    (defences.squares, Some(Win::new(defences.plies as u32, zone)))
                }
                None => (*board.empty(), None),
            }
        };
        Some(Replies { squares: board.allowed(squares), others })
    }
}

/// Where the attacker's moves may come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Hints,
    /// The engine, which has announced this win.
    Engine,
}

/// What a replay may still spend.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// The attacker's turns that it visits.
    pub turns: u64,
    pub nodes: u64,
}

pub struct Replay<'a, 'b, R, S> {
    board: Board<'a, R, S>,
    /// These two are kept level with the board.
    position: Position,
    defenders: Defenders,
    memory: &'a mut Memory<'b>,
    allowance: Allowance,
}

/// A position's name among the hints.
#[derive(Clone, Copy)]
struct Place {
    /// A hash of the attacker's stones, and of the defences that shaped the win.
    key: u64,
    /// A hash of the defender's fours and their blocks, after which the attack usually goes on as before.
    detours: u64,
}

impl<'a, 'b, R: Rules, S: Simd> Replay<'a, 'b, R, S> {
    pub fn new(
        position: &Position,
        evaluator: &'a Evaluator,
        memory: &'a mut Memory<'b>,
        allowance: Allowance,
        simd: S,
    ) -> Replay<'a, 'b, R, S> {
        let board = Board::new(position, evaluator.tallies(), simd);
        let defenders = Defenders::of(position);
        Replay { board, position: position.clone(), defenders, memory, allowance }
    }

    /// The win of the side to move, if it can be proved. `first` is the engine's move here, if it has one.
    pub fn prove(&mut self, source: Source, first: Option<Square>) -> Option<Win> {
        // The defender's stones are left out of the key, so that all replies share their hints.
        let own = self.position.cells_of(self.board.to_move()).into_iter().map(Square::from_cell);
        let place = Place { key: own.fold(0, |key, square| key ^ self.key_of(square)), detours: 0 };
        match first {
            Some(square) => self.try_move(square, place, source),
            None => self.attack(place, source),
        }
    }

    /// The hash of a stone that the side to move would put on `square`.
    fn key_of(&self, square: Square) -> u64 {
        stone_key(square, Stone::Live(self.board.to_move()))
    }

    fn squares(&self, colour: Colour, threat: Threat) -> SquareSet {
        self.board.simd.run(
            #[inline(always)]
            || self.board.squares(colour, threat),
        )
    }

    /// A win that needs no more moves to be tried. Without a `zone`, any stone might spoil it.
    fn settled(&self, plies: i32, zone: Option<SquareSet>) -> Win {
        // Where a far stone can decide whether a block is forbidden, or a five counts, no zone is safe.
        let is_unsafe = R::CARO || R::RENJU && self.defenders.colour == Colour::Black;
        Win::new(plies as u32, zone.filter(|_| !is_unsafe).unwrap_or(*self.board.empty()))
    }

    /// The attacker is to move.
    fn attack(&mut self, place: Place, source: Source) -> Option<Win> {
        let attacker = self.board.to_move();
        let (own, enemy) = (self.board.threats(attacker), self.board.threats(!attacker));
        if own.has(Threat::Five) {
            return Some(self.settled(1, Some(self.squares(attacker, Threat::Five))));
        }
        self.allowance.turns = self.allowance.turns.checked_sub(1)?;
        if self.board.ply() + 2 >= MAX_PLY {
            return None;
        }
        if enemy.has(Threat::Five) {
            let board = &mut self.board;
            let blocks = board.simd.run(
                #[inline(always)]
                || board.allowed(answers_to_four(board)),
            );
            return blocks.iter().find_map(|square| {
                let detours = place.detours ^ self.key_of(square);
                self.after_attack(square, Place { detours, ..place }, source)
            });
        }
        if evident_win(own, enemy).is_some() && !own.has(Threat::OpenFour) {
            return Some(self.win_by_two_threes());
        }
        self.win_by_fours(Effort::Quick).or_else(|| self.choose(place, source))
    }

    fn win_by_two_threes(&self) -> Win {
        let (attacker, lines) = (self.board.to_move(), &self.board.lines);
        let is_double =
            |&square: &Square| !self.board.shape(square, attacker).at_least(Threat::Four);
        let square = self.squares(attacker, Threat::TwoThrees).iter().find(is_double);
        let square = square.expect("the tally has counted one");
        let (cross, mut zone) =
            (lines.cross(square, attacker), self.squares(!attacker, Threat::ClosedThree));
        zone.insert(square);
        for direction in (0..DIRECTIONS).filter(|&line| cross.classes[line].is_open_three()) {
            zone.extend(square.along(direction, lines.gaps(&cross, direction)));
        }
        self.settled(5, Some(zone))
    }

    fn win_by_fours(&mut self, effort: Effort) -> Option<Win> {
        let (plies, zone) = self.memory.vcf.find_win_with_zone(&mut self.board, effort)?;
        let fours = self.squares(self.defenders.colour, Threat::Four);
        Some(self.settled(plies, zone.map(|zone| zone | fours)))
    }

    /// Tries the moves that have won here or in a similar position, and then the engine's.
    fn choose(&mut self, place: Place, source: Source) -> Option<Win> {
        let hash = self.board.hash();
        let nearest = match self.memory.wins.find(hash, &self.defenders) {
            Ok(win) => return Some(win),
            Err(None) if place.detours != 0 => {
                self.memory.wins.first_move(hash ^ place.detours, &self.defenders)
            }
            Err(nearest) => nearest,
        };
        let announced = self.memory.engine.known_win(hash).filter(|_| source == Source::Engine);
        if let Some(win) = announced.and_then(|square| self.try_move(square, place, source)) {
            return Some(win);
        }
        let others = self.memory.hints.moves(place.key).filter(|&square| Some(square) != nearest);
        let mut hints = nearest.into_iter().chain(others);
        let win = hints.find_map(|square| self.try_move(square, place, Source::Hints));
        if win.is_some() || source == Source::Hints {
            return win;
        }
        self.win_by_fours(Effort::Thorough).or_else(|| {
            let square = self.search().filter(|&square| Some(square) != announced)?;
            self.try_move(square, place, Source::Engine)
        })
    }

    /// The first move of a win that the engine announces.
    fn search(&mut self) -> Option<Square> {
        let nodes = &mut self.allowance.nodes;
        *nodes = nodes.checked_sub(SEARCH_OVERHEAD)?;
        let line = self.memory.search(&self.position, *nodes, &[])?;
        *nodes = nodes.saturating_sub(line.nodes);
        line.score.is_win().then(|| Square::from_cell(line.pv[0]))
    }

    fn try_move(&mut self, square: Square, place: Place, source: Source) -> Option<Win> {
        if !self.board.empty().contains(square) || self.board.is_forbidden(square) {
            return None;
        }
        if self.board.shape(square, self.board.to_move()).at_least(Threat::Five) {
            return Some(self.settled(1, Some(SquareSet::from_iter([square]))));
        }
        let win = self.after_attack(
            square,
            Place { key: place.key ^ self.key_of(square), ..place },
            source,
        )?;
        self.memory.hints.add(place.key, square);
        self.memory.wins.add(self.board.hash(), win);
        Some(win)
    }

    fn after_attack(&mut self, square: Square, place: Place, source: Source) -> Option<Win> {
        // Whether such a move is legal depends on whether its threes are real, which a far stone can change.
        let is_fragile = R::RENJU
            && foul_risk(self.board.lines.cross(square, Colour::Black).classes) != FoulRisk::None;
        let Win { plies, zone, .. } = self.after(square, |next| next.defend(place, source))?;
        Some(Win {
            first_move: Some(square),
            ..self.settled(plies as i32, (!is_fragile).then_some(zone))
        })
    }

    /// The defender is to move. A quiet move of the attacker's is no part of a leaf.
    fn defend(&mut self, place: Place, source: Source) -> Option<Win> {
        let Replies { squares, others } = Replies::of(&mut self.board, &mut self.memory.vcf)?;
        let mut whole = others?;
        for square in squares.iter() {
            let (mut place, key) = (place, self.key_of(square));
            if self.board.shape(square, self.defenders.colour).at_least(Threat::Four) {
                place.detours ^= key;
            } else {
                place.key ^= key;
            }
            self.defenders.all.insert(square);
            let win = self.after(square, |next| next.attack(place, source));
            self.defenders.all.remove(square);
            let Win { plies, zone, .. } = win?;
            whole = Win::new(whole.plies.max(plies), whole.zone | zone);
        }
        Some(whole)
    }

    /// The win that `then` finds after a move on `square`, with that move counted.
    fn after(
        &mut self,
        square: Square,
        then: impl FnOnce(&mut Self) -> Option<Win>,
    ) -> Option<Win> {
        self.board.make(square);
        self.position.play(square.cell()).expect("the board plays on empty cells");
        let win = then(self);
        self.position.take_back();
        self.board.undo();
        let Win { plies, mut zone, .. } = win?;
        zone.insert(square);
        Some(Win::new(plies + 1, zone))
    }
}
