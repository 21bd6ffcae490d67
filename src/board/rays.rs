//! What a new stone changes along each of its eight rays, in one lookup a ray and colour.
//!
//! The class of a cell in reach depends on the ray out to twice the reach, and on the opposite ray
//! to one short of the reach. As everywhere, nothing past a colour's first obstacle matters.

use super::class::{Class, Half, Line};
use super::line_code::{first_code, half_lines, read_half};
use super::rules::Rules;
use super::square::{DIRECTIONS, PAD};
use super::table::filled;
use crate::game::Colour;

/// What the cells of a ray within reach of the stone add to the lookup. Each field holds Black's
/// value in its low 16 bits, and White's in its high 16.
#[derive(Clone, Copy, Default)]
struct Inner {
    /// What these cells add to the code of their own ray.
    ahead: u32,
    /// A mask for the code of the cells further out. It is zero if an obstacle here hides them.
    sees_further: u32,
    /// The code of these cells, for the lookup of the ray on the other side of the stone.
    behind: u32,
}

/// A nibble for each cell in reach, to XOR into its class.
pub type Change = u32;

/// Two for each direction: the side before the stone, then the side after it.
pub const RAYS: usize = 2 * DIRECTIONS;
const WINDOWS: usize = 1 << (2 * PAD);
const ENTRIES: usize = 1 << 18;

pub struct Rays {
    /// By side (before the stone, after it) and the contents of the cells.
    inner: Box<[[Inner; WINDOWS]; 2]>,
    outer: Box<[[u32; WINDOWS]; 2]>,
    /// Indexed by the codes of a ray and of its opposite. It holds the change for the stone's own
    /// colour, and that for its enemy.
    changes: Box<[[Change; 2]; ENTRIES]>,
}

/// Halves of a `u32` hold one thing for each colour, Black's in the low half.
#[inline(always)]
fn half(pair: u32, colour: Colour) -> u16 {
    (pair >> (16 * colour.index())) as u16
}

/// A half line of at most `length` cells as a number below `codes(length)`.
fn code(half: Half, length: usize) -> usize {
    usize::from(half.blocked) << (length + 1) | 1 << half.room | usize::from(half.stones)
}

const fn codes<R: Rules>(length: usize) -> usize {
    1 << (length + 1 + R::CARO as usize)
}

impl Rays {
    /// The changes of each ray, for `mover` and for its enemy. Each window starts `2 * REACH` cells
    /// before the new stone.
    #[inline(always)]
    pub fn changes<R: Rules>(
        &self,
        windows: [u64; DIRECTIONS],
        mover: Colour,
    ) -> [[Change; RAYS]; 2] {
        let (mut ahead, mut behind) = ([0; RAYS], [0; RAYS]);
        for (direction, window) in windows.into_iter().enumerate() {
            let cells = |from: usize| (window >> (2 * from)) as usize & ((1 << (2 * R::REACH)) - 1);
            let starts = [[R::REACH, 0], [2 * R::REACH + 1, 3 * R::REACH + 1]];
            for (side, [inner, outer]) in starts.into_iter().enumerate() {
                let (inner, ray) = (&self.inner[side][cells(inner)], 2 * direction + side);
                ahead[ray] = inner.ahead | self.outer[side][cells(outer)] & inner.sees_further;
                behind[ray ^ 1] = inner.behind;
            }
        }
        let mut changes = [[0; RAYS]; 2];
        for (role, colour) in [mover, !mover].into_iter().enumerate() {
            for ray in 0..RAYS {
                let index = Rays::index::<R>(
                    half(behind[ray], colour).into(),
                    half(ahead[ray], colour).into(),
                );
                changes[role][ray] = self.changes[index][role];
            }
        }
        changes
    }

    #[inline(always)]
    fn index<R: Rules>(behind: usize, ahead: usize) -> usize {
        (behind * codes::<R>(2 * R::REACH) + ahead) % ENTRIES
    }

    fn behind_code<R: Rules>(behind: Half, colour: Colour) -> usize {
        usize::from(R::RENJU) * colour.index() * codes::<R>(R::REACH - 1)
            + code(behind, R::REACH - 1)
    }

    pub fn build<R: Rules>(classes: &[Class]) -> Rays {
        let mut rays = Rays {
            inner: filled([Inner::default(); WINDOWS]),
            outer: filled([0; WINDOWS]),
            changes: filled([0; 2]),
        };
        for colour in Colour::BOTH {
            rays.fill_codes::<R>(colour);
            if R::RENJU || colour == Colour::Black {
                rays.fill_changes::<R>(colour, &classes[first_code::<R>(colour)..]);
            }
        }
        rays
    }

    fn fill_codes<R: Rules>(&mut self, colour: Colour) {
        let for_colour = |code: usize| (code as u32) << (16 * colour.index());
        for side in 0..2 {
            for cells in 0..1 << (2 * R::REACH) {
                let seen = read_half::<R>(cells, side, colour);
                let is_open = usize::from(seen.room) == R::REACH;
                let inner = &mut self.inner[side][cells];
                inner.ahead |=
                    for_colour(if is_open { seen.stones.into() } else { code(seen, 2 * R::REACH) });
                inner.sees_further |= for_colour(if is_open { 0xffff } else { 0 });
                inner.behind |=
                    for_colour(Rays::behind_code::<R>(seen.within(R::REACH - 1), colour));
                self.outer[side][cells] |= for_colour(code(seen, R::REACH) << R::REACH);
            }
        }
    }

    fn fill_changes<R: Rules>(&mut self, colour: Colour, classes: &[Class]) {
        let behinds: Vec<Half> = half_lines::<R>(R::REACH - 1).collect();
        for ahead in half_lines::<R>(2 * R::REACH) {
            for cell in
                (0..ahead.room.min(R::REACH as u8)).filter(|cell| ahead.stones >> cell & 1 == 0)
            {
                // The line as that cell sees it: outwards, and back through the new stone.
                let outwards = Half {
                    stones: ahead.stones >> (cell + 1),
                    room: ahead.room - cell - 1,
                    ..ahead
                };
                let class = |back: Half| {
                    classes[Line([outwards.within(R::REACH), back.within(R::REACH)]).code()] as u32
                };
                let between = (u32::from(ahead.stones.reverse_bits()) >> (16 - cell)) as u16;
                let cut_off = class(Half { stones: between, room: cell, blocked: R::CARO });
                for &behind in &behinds {
                    let back = Half {
                        stones: between | behind.stones << (cell + 1),
                        room: cell + 1 + behind.room,
                        ..behind
                    };
                    let (before, joined) =
                        (class(back), class(Half { stones: back.stones | 1 << cell, ..back }));
                    let index = Rays::index::<R>(
                        Rays::behind_code::<R>(behind, colour),
                        code(ahead, 2 * R::REACH),
                    );
                    for (change, after) in self.changes[index].iter_mut().zip([joined, cut_off]) {
                        *change |= (before ^ after) << (4 * cell);
                    }
                }
            }
        }
    }
}
