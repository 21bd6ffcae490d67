//! Runs any bytes through the brain, and panics unless every request gets one legal answer.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::book::Book;
use super::brain::Brain;
use super::command::{Command, Commands, Point, Yixin};
use super::inbox::{QueuedCommand, Signals};
use super::settings::Settings;
use super::stones::point_of;
use crate::database::Database;
use crate::database::store::Store;
use crate::engine::{Engine, system_clock};
use crate::game::{Size, Verdict};

struct Transcript<'a>(&'a RefCell<Vec<u8>>);

impl Write for Transcript<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The occupied cells, followed from the dialogue alone.
#[derive(Clone, Default)]
struct Model {
    size: Option<Size>,
    taken: HashSet<Point>,
}

impl Model {
    fn add(mut self, points: impl IntoIterator<Item = Point>) -> Option<Model> {
        let size = self.size?;
        let fits =
            points.into_iter().all(|(x, y)| size.cell(x, y).is_some() && self.taken.insert((x, y)));
        fits.then_some(self)
    }

    /// Before the brain's own moves. `None` if the command must be refused.
    fn after(&self, command: &Command, for_yixin: bool) -> Option<Model> {
        let (empty, mut same) = (Model { size: self.size, taken: HashSet::new() }, self.clone());
        match command {
            Command::Start(size) => Some(Model { size: Some(*size), ..empty }),
            Command::StartBothSides(size) if for_yixin => {
                Some(Model { size: Some(size.transposed()), ..empty })
            }
            Command::StartBothSides(size) => Some(Model { size: Some(*size), ..empty }),
            Command::Restart => empty.add([]),
            Command::Turn(point) => same.add([*point]),
            Command::Play(point) => same.clone().add([*point]).map(|_| same),
            Command::Board(list) | Command::Yixin(Yixin::Board(list)) => {
                empty.add(list.iter().map(|stone| stone.0))
            }
            Command::Swap2(moves) => {
                empty.add(moves.clone()).filter(|_| [0, 3, 5].contains(&moves.len()))
            }
            Command::Takeback(point) => same.taken.remove(point).then_some(same),
            Command::Invalid(_) => None,
            command if command.starts_search() => same.add([]),
            _ => Some(same),
        }
    }
}

fn points(reply: &str) -> Option<Vec<Point>> {
    let point =
        |text: &str| text.split_once(',').and_then(|(x, y)| x.parse().ok().zip(y.parse().ok()));
    reply.split(' ').map(point).collect()
}

/// Returns how many moves the brain made.
pub fn run(input: &[u8]) -> usize {
    let (signals, written) = (Signals::new(system_clock), RefCell::default());
    let (mut settings, mut transcript) = (Settings::default(), Transcript(&written));
    settings.set("hash_size", "256").expect("the key exists");
    let mut brain = Brain::new(Engine::new(), settings, &signals, &mut transcript);
    brain.book = Book::Open(Store { path: PathBuf::new(), database: Database::new() });
    let (mut model, mut moves) = (Model::default(), 0);
    for command in Commands::new(input).take_while(|command| *command != Command::End) {
        // These would write files.
        if matches!(command, Command::Yixin(Yixin::WithFile(..) | Yixin::SaveDatabase)) {
            continue;
        }
        if command.is_from_yixin() && !brain.settings.for_yixin {
            brain.handle(QueuedCommand {
                command: Command::Yixin(Yixin::Ignored),
                arrived: Duration::ZERO,
                request: 0,
            });
            model.size = model.size.map(|_| brain.size());
        }
        let (what, expected) =
            (format!("{command:?}"), model.after(&command, brain.settings.for_yixin));
        let opens =
            matches!(command, Command::Yixin(Yixin::Swap2(1) | Yixin::Soosorv { step: 1, .. }));
        let is_yixin = matches!(command, Command::Yixin(_));
        let must_move = matches!(
            command,
            Command::Begin
                | Command::Turn(_)
                | Command::Board(_)
                | Command::Yixin(Yixin::Best(_) | Yixin::Defences | Yixin::Balance { .. })
        );
        let must_answer = must_move || !is_yixin && !matches!(command, Command::Info { .. });
        let is_full =
            |model: &Model| model.size.is_some_and(|size| model.taken.len() == size.area());
        let expected = expected.filter(|model| !must_move || !is_full(model));
        // Request 0 counts as stopped from the start, so that no limit can make a search long.
        brain.handle(QueuedCommand { command, arrived: Duration::ZERO, request: 0 });

        let text = String::from_utf8(written.take()).expect("the brain writes text");
        // A comment comes last, and may take several lines.
        let text = text.split("MESSAGE DATABASE TEXT ").next().unwrap_or_default();
        let is_aside = |line: &str| {
            line.starts_with("MESSAGE ") || brain.settings.for_yixin && line.starts_with("INFO ")
        };
        let replies: Vec<&str> = text.lines().filter(|line| !is_aside(line)).collect();
        assert!(
            replies.len() == usize::from(must_answer)
                || is_yixin && !must_move && replies.len() == 1,
            "{what}: {text}"
        );
        let is_refused = replies.first().is_some_and(|reply| reply.starts_with("ERROR "));
        assert!(
            is_refused == expected.is_none() || is_yixin && !must_answer && is_refused,
            "{what}: {text}"
        );
        model = expected.unwrap_or(model);
        if opens && !is_refused {
            let cells = brain.stones().expect("it has opened").cells();
            let empty = Model { size: Some(brain.size()), taken: HashSet::new() };
            model = empty.add(cells.into_iter().map(point_of)).expect("its stones fit");
        }

        let played = replies.first().and_then(|reply| points(reply));
        assert!(played.is_some() || !must_move || is_refused, "{what}: {text}");
        let Some(played) = played else { continue };
        if must_move && played.len() == 1 {
            let stones = brain.stones().expect("there was a move").for_side_to_move();
            let mut position = stones.position(brain.settings.rule()).expect("its stones fit");
            let cell = stones.cell(played[0]).expect("the move is on the board");
            position.take_back();
            let is_forbidden =
                |cell| position.verdict(cell, position.to_move) == Verdict::Forbidden;
            assert!(
                !is_forbidden(cell) || position.empty_cells().all(is_forbidden),
                "{what}: {text}"
            );
        }
        model = model.add(played).unwrap_or_else(|| panic!("{what} got an illegal move: {text}"));
        moves += 1;
    }
    moves
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    /// `#` stands for a number near the board's size, `@` for a point, and `*` for a block's stones.
    const LINES: &str = "START #|RECTSTART #,#|START 6|RESTART|BEGIN|BEGIN|TURN @|TURN @|TURN @|turn @|TAKEBACK @|\
        PLAY @|BOARD\n*DONE|board\n*done|SWAP2BOARD\nDONE|SWAP2BOARD\n@\n@\n@\nDONE|ABOUT|INFO rule #|INFO rule 4|\
        INFO level #|INFO max_node #|INFO max_depth #|INFO thread_num #|INFO time_left #|INFO timeout_turn #|\
        INFO max_memory #|INFO show_detail #|INFO|TURN|TURN #|DONE|nonsense @|yxboard\n*done|yxnbest #|yxstop|\
        yxsearchdefend|yxshowforbid|yxblock\n@\n@\ndone|yxblockreset|yxbalanceone #|yxbalancetwo #|yxswap2step2|\
        yxswap2step1|yxsoosorvstep2\n@\n@\n@\ndone|yxquerydatabaseallt\n@\ndone|yxdeletedatabaseall wl\ndone|\
        yxedittvddatabase 7 119 -29999 #\n@\ndone|yxsetbestmovedatabase\n@\ndone|yxeditlabeldatabase @ A\ndone|\
        yxdeletedatabaseone\n@\ndone|START # #";

    fn fill(rng: &mut StdRng, template: &str) -> String {
        let expand = |symbol| match symbol {
            '#' => rng.random_range(-1..=10).to_string(),
            '@' => format!("{},{}", rng.random_range(0..6), rng.random_range(0..6)),
            '*' => {
                let count = rng.random_range(0..=36);
                let stone = |cell: usize| {
                    format!(
                        "{},{},{}\n",
                        cell % 6,
                        cell / 6,
                        [1, 2, 1, 2, 3][rng.random_range(0..5)]
                    )
                };
                (0..36)
                    .sample(&mut StdRng::seed_from_u64(count as u64), count)
                    .into_iter()
                    .map(stone)
                    .collect()
            }
            other => other.to_string(),
        };
        template.chars().map(expand).collect()
    }

    #[test]
    fn any_sequence_of_commands_gets_one_legal_reply_a_request() {
        let mut rng = StdRng::seed_from_u64(9);
        let lines: Vec<&str> = LINES.split('|').collect();
        let dialogue = |_| {
            let template: Vec<&str> = (0..150).map(|_| *lines.choose(&mut rng).unwrap()).collect();
            super::run(fill(&mut rng, &template.join("\r\n")).as_bytes())
        };
        assert!((0..40).map(dialogue).sum::<usize>() > 500);
    }
}
