//! Self-play files: a header, then whole games with each move's score. See `docs/training.md`.

#[cfg(feature = "tools")]
pub mod file;

use anyhow::{Context, Result, anyhow};

use crate::engine::Score;
use crate::error::Error;
use crate::game::{Cell, Colour, Game, Position, Rule, Size};
#[cfg(feature = "tools")]
use crate::io::binary::sealed;
use crate::io::binary::{Format, take, take_rule};

const FORMAT: Format = Format { magic: *b"5FSLFPLY", name: "self-play file", newest: 1 };

/// Everything that decides which game a number stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SelfPlaySettings {
    pub rule: Rule,
    pub size: Size,
    pub nodes: u64,
    pub seed: u64,
    pub weights_checksum: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedGame {
    pub number: u64,
    pub winner: Option<Colour>,
    pub opening: Vec<Cell>,
    pub moves: Vec<Turn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub played: Cell,
    /// The search's choice, and its score for the side to move.
    pub best: Cell,
    pub score: i16,
}

impl SelfPlaySettings {
    #[cfg(feature = "tools")]
    pub fn to_bytes(self) -> Vec<u8> {
        let small = [self.rule.number(), self.size.width() as u8, self.size.height() as u8];
        [
            &FORMAT.header(FORMAT.newest)[..],
            &small,
            &self.nodes.to_le_bytes(),
            &self.seed.to_le_bytes(),
            &self.weights_checksum.to_le_bytes(),
        ]
        .concat()
    }

    fn read(bytes: &mut &[u8]) -> Result<SelfPlaySettings> {
        FORMAT.read_header(bytes)?;
        let (rule, [width, height]) = (take_rule(bytes)?, take(bytes)?);
        Ok(SelfPlaySettings {
            rule,
            size: Size::new(width.into(), height.into())?,
            nodes: u64::from_le_bytes(take(bytes)?),
            seed: u64::from_le_bytes(take(bytes)?),
            weights_checksum: u32::from_le_bytes(take(bytes)?),
        })
    }
}

impl PlayedGame {
    #[cfg(feature = "tools")]
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.number.to_le_bytes().to_vec();
        bytes.extend([self.winner.map_or(0, |winner| 1 + winner as u8), self.opening.len() as u8]);
        bytes.extend((self.moves.len() as u16).to_le_bytes());
        bytes.extend(self.opening.iter().flat_map(|cell| [cell.x, cell.y]));
        for Turn { played, best, score } in &self.moves {
            bytes.extend(
                [[played.x, played.y], [best.x, best.y], score.to_le_bytes()].as_flattened(),
            );
        }
        sealed(bytes)
    }

    /// `None` if the bytes end inside the game, as they do when its writer was killed.
    fn read(bytes: &mut &[u8]) -> Option<Result<PlayedGame>> {
        let whole = *bytes;
        let number = u64::from_le_bytes(take(bytes).ok()?);
        let [result, opening] = take(bytes).ok()?;
        let moves = u16::from_le_bytes(take(bytes).ok()?);
        if usize::from(moves) > Size::MAX_AREA {
            return Some(Err(anyhow!("it has too many moves")));
        }
        let cell = |bytes: &mut &[u8]| take(bytes).ok().map(|[x, y]| Cell { x, y });
        let game = PlayedGame {
            number,
            winner: Colour::BOTH.get(usize::from(result).wrapping_sub(1)).copied(),
            opening: (0..opening).map(|_| cell(bytes)).collect::<Option<_>>()?,
            moves: (0..moves)
                .map(|_| {
                    Some(Turn {
                        played: cell(bytes)?,
                        best: cell(bytes)?,
                        score: i16::from_le_bytes(take(bytes).ok()?),
                    })
                })
                .collect::<Option<_>>()?,
        };
        let checksum = crc32fast::hash(&whole[..whole.len() - bytes.len()]);
        // A fuzzer could never guess one.
        Some(if take(bytes).ok()? == checksum.to_le_bytes() || cfg!(fuzzing) {
            Ok(game)
        } else {
            Err(anyhow!("its checksum is wrong"))
        })
    }
}

/// The settings, the games, and how many bytes they fill.
pub fn parse(mut bytes: &[u8]) -> Result<(SelfPlaySettings, Vec<PlayedGame>, usize)> {
    let length = bytes.len();
    let settings = SelfPlaySettings::read(&mut bytes)?;
    let mut games = Vec::new();
    loop {
        let whole = length - bytes.len();
        match PlayedGame::read(&mut bytes) {
            Some(game) => {
                games.push(game.with_context(|| format!("the game at byte {whole} is damaged"))?)
            }
            None => return Ok((settings, games, whole)),
        }
    }
}

/// The games of a file from `fivefold train selfplay`, for learning from.
pub struct SelfPlay {
    settings: SelfPlaySettings,
    games: Vec<PlayedGame>,
}

/// One position of [`SelfPlay`] that was searched.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SelfPlayPosition {
    /// The number of its game.
    pub game: u64,
    /// The stones, and the side to move.
    pub position: Position,
    /// The search's choice.
    pub best: Cell,
    /// Its score.
    pub score: Score,
    /// The move that was made, which may have been an exploration move.
    pub played: Cell,
    /// `None` for a draw.
    pub winner: Option<Colour>,
}

impl SelfPlay {
    /// A last game that was cut short is left out, and other damage is an error.
    pub fn read(bytes: &[u8]) -> Result<SelfPlay, Error> {
        let (settings, mut games, _) =
            parse(bytes).map_err(|error| Error::Record(format!("{error:#}")))?;
        games.sort_by_key(|game| game.number);
        for PlayedGame { opening, moves, .. } in &games {
            let cells =
                Vec::from_iter(opening.iter().copied().chain(moves.iter().map(|turn| turn.played)));
            Game::from_moves(settings.rule, settings.size, &cells)?;
            moves.iter().try_for_each(|turn| settings.size.ensure_contains(turn.best))?;
        }
        Ok(SelfPlay { settings, games })
    }

    /// The rule and the board of all its games.
    pub fn board(&self) -> (Rule, Size) {
        (self.settings.rule, self.settings.size)
    }

    /// Game by game, and move by move.
    pub fn positions(&self) -> impl Iterator<Item = SelfPlayPosition> {
        self.games.iter().flat_map(|&PlayedGame { number, winner, ref opening, ref moves }| {
            let mut next = Position::new(self.settings.rule, self.settings.size);
            opening.iter().for_each(|&cell| next.play(cell).expect("it was checked"));
            moves.iter().map(move |&Turn { played, best, score }| {
                let position = next.clone();
                next.play(played).expect("it was checked");
                SelfPlayPosition {
                    game: number,
                    position,
                    best,
                    score: Score(score.into()),
                    played,
                    winner,
                }
            })
        })
    }
}
