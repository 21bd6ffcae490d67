//! Play on the whole terminal: the board, a panel with buttons beside it, and a line to type on.

use std::io::{Write, stdout};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::time::Duration;

use anyhow::Result;
use crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEvent, KeyEventKind,
    KeyModifiers, MouseButton, MouseEventKind,
};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::console::Console;
use super::files::keep_unsaved;
use crate::game::{Cell, Choice};
use crate::job::interrupt;
use crate::session::Task;
use crate::terminal::board::wants_colour;
use crate::terminal::wrap;

const TICK: Duration = Duration::from_millis(30);
const PANEL_GAP: usize = 2;
const PANEL_WIDTH: usize = 30;
const LEAST_ROWS: usize = 20;
const BUTTON_WIDTH: usize = PANEL_WIDTH / 2;
/// The panel's rows above the buttons.
const BUTTONS_FROM: usize = 3;
const MAX_TYPED_BYTES: usize = 1024;

/// A label, the key that goes with Ctrl, and the words that it stands for. Words that end in a
/// space are left on the line to be finished.
type Button = (&'static str, char, &'static str);

/// Ctrl-C or the Quit button. Unlike the word `quit`, these may be a slip, so the game is first saved.
const LEAVE: &str = "\u{3}";

const BUTTONS: [Button; 14] = [
    ("Undo", 'u', "undo"),
    ("Redo", 'r', "redo"),
    ("Hint", 't', "hint"),
    ("Move now", 'g', "go"),
    ("Pass", 'p', "pass"),
    ("Draw", 'x', "draw"),
    ("Swap", 'w', "sides"),
    ("New game", 'n', "new"),
    ("Level", 'l', "level "),
    ("Save", 's', "save "),
    ("Load", 'o', "load "),
    ("Flip", 'f', "flip"),
    ("Help", 'k', "help"),
    ("Quit", 'c', LEAVE),
];
const COLOURS: [Button; 2] = [("Take Black", 'b', "black"), ("Take White", 'e', "white")];

/// Puts the terminal back when dropped.
struct Takeover;

impl Takeover {
    fn begin() -> Result<Takeover> {
        // A panic's message would vanish with the alternate screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            drop(Takeover);
            interrupt::flag().store(true, Relaxed);
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        let takeover = Takeover;
        execute!(
            stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            EnableMouseCapture
        )?;
        Ok(takeover)
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        // An error means that the terminal has gone.
        let _ = execute!(
            stdout(),
            DisableMouseCapture,
            terminal::EnableLineWrap,
            terminal::LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}

struct Screen<'a> {
    console: &'a mut Console,
    cursor: Cell,
    typed: String,
    /// The window is too small for the board, so all input but quitting is ignored.
    is_hidden: bool,
}

pub fn run(mut console: Console) -> Result<()> {
    let has_quit = play(&mut console);
    if !matches!(has_quit, Ok(true)) {
        keep_unsaved(console.session())?;
    } else if console.view.summary.is_unsaved {
        let link = &console.view.link;
        writeln!(
            stdout(),
            "The game is not saved. To play on, type: load fivefold://board/{link}"
        )?;
    }
    has_quit.map(drop)
}

/// Returns whether the player typed `quit`.
fn play(console: &mut Console) -> Result<bool> {
    let _takeover = Takeover::begin()?;
    // Once the terminal has closed, a wait for its input never returns, so that has a thread of its own.
    let (sender, events) = sync_channel(0);
    std::thread::Builder::new().spawn(move || while sender.send(event::read()).is_ok() {})?;
    let cursor = console.view.board.size.centre();
    let mut screen = Screen { console, cursor, typed: String::new(), is_hidden: false };
    let mut has_changed = true;
    while !interrupt::has_come() {
        while screen.console.listen(Duration::ZERO)? {
            has_changed = true;
        }
        if std::mem::take(&mut has_changed) {
            screen.draw()?;
        }
        let event = match events.recv_timeout(TICK) {
            Err(RecvTimeoutError::Timeout) => continue,
            event => event??,
        };
        let words = match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => screen.press(key),
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                screen.click(mouse.column.into(), mouse.row.into())
            }
            Event::Resize(..) => None,
            _ => continue,
        };
        match words.filter(|words| !screen.is_hidden || words == "quit" || words == LEAVE) {
            Some(words) if words == LEAVE => break,
            Some(words) if words.ends_with(' ') => screen.typed = words,
            Some(words) if !screen.console.obey(&words)? => return Ok(true),
            _ => {}
        }
        has_changed = true;
    }
    Ok(false)
}

impl Screen<'_> {
    fn buttons(&self) -> Vec<Button> {
        let play = &self.console.view.play;
        let choices = match (play.task, play.buttons.get(2)) {
            (Some(Task::TakeColour), None) => COLOURS.to_vec(),
            (Some(Task::TakeColour), Some((Choice::AddTwo, _))) => {
                [&COLOURS[..], &[("Add two", 'a', "two")]].concat()
            }
            (Some(Task::TakeColour), _) => {
                [&COLOURS[..], &[("Offer ten", 'a', "declare 10")]].concat()
            }
            (Some(Task::Declare), _) => vec![("Declare", 'a', "declare ")],
            _ => Vec::new(),
        };
        [&BUTTONS[..], &choices].concat()
    }

    /// The words that a key stands for, if it finishes an action.
    fn press(&mut self, key: KeyEvent) -> Option<String> {
        let up = if self.console.flipped { 1 } else { -1 };
        match key.code {
            // AltGr arrives as Ctrl with Alt.
            KeyCode::Char(letter) if key.modifiers == KeyModifiers::CONTROL => {
                let letter = if "dq".contains(letter) { 'c' } else { letter };
                return self
                    .buttons()
                    .iter()
                    .find(|button| button.1 == letter)
                    .map(|button| button.2.to_owned());
            }
            KeyCode::Enter | KeyCode::Char(' ') if self.typed.is_empty() => {
                return Some(self.cursor.to_string());
            }
            KeyCode::Enter => {
                let words = std::mem::take(&mut self.typed).trim().to_owned();
                let cell =
                    words.parse().ok().filter(|&cell| self.console.view.board.size.contains(cell));
                self.cursor = cell.unwrap_or(self.cursor);
                return Some(words);
            }
            KeyCode::Char(letter) if self.typed.len() < MAX_TYPED_BYTES => self.typed.push(letter),
            KeyCode::Backspace => drop(self.typed.pop()),
            KeyCode::Esc => self.typed.clear(),
            KeyCode::Left => self.step(-1, 0),
            KeyCode::Right => self.step(1, 0),
            KeyCode::Up => self.step(0, up),
            KeyCode::Down => self.step(0, -up),
            _ => {}
        }
        None
    }

    fn step(&mut self, across: i64, down: i64) {
        let (x, y) = (i64::from(self.cursor.x) + across, i64::from(self.cursor.y) + down);
        self.cursor = self.console.view.board.size.cell(x, y).unwrap_or(self.cursor);
    }

    fn click(&mut self, column: usize, row: usize) -> Option<String> {
        let drawing = self.console.drawing(false);
        if let Some(cell) = drawing.cell_at(column, row) {
            self.cursor = cell;
            return Some(cell.to_string());
        }
        let across = column
            .checked_sub(drawing.extent().0 + PANEL_GAP)
            .filter(|&across| across < PANEL_WIDTH)?;
        let place = 2 * row.checked_sub(BUTTONS_FROM + 1)? + across / BUTTON_WIDTH;
        self.buttons().get(place).map(|button| button.2.to_owned())
    }

    fn panel(&self, width: usize) -> Vec<String> {
        let console = &self.console;
        let (board, [black, white]) = (&console.view.board, &console.view.play.seats);
        let row = console.view.tree.line[..console.view.cursor.depth].last();
        let heading: [String; BUTTONS_FROM] = [
            format!("{} {}, move {}", board.rule, board.size, row.map_or(0, |row| row.number)),
            format!("Black: {}", black.name),
            format!("White: {}", white.name),
        ];
        let label = |&(label, key, _): &Button| {
            format!("{:BUTTON_WIDTH$}", format!("[^{} {label}]", key.to_ascii_uppercase()))
        };
        let mut rows = [&heading[..], &[String::new()]].concat();
        rows.extend(
            self.buttons().chunks(2).map(|pair| pair.iter().map(label).collect::<String>()),
        );
        rows.push(String::new());
        let messages = console.messages().join(" ");
        let hurrying =
            (console.is_thinking() && messages.is_empty()).then(|| "Ctrl-G moves now.".to_owned());
        let news =
            [console.status(), messages].into_iter().chain(hurrying).chain(console.opinion.clone());
        rows.extend(news.flat_map(|text| wrap(&text, width)));
        rows
    }

    fn draw(&mut self) -> Result<()> {
        let size = self.console.view.board.size;
        self.cursor =
            Some(self.cursor).filter(|&cell| size.contains(cell)).unwrap_or(size.centre());
        let mut drawing = self.console.drawing(wants_colour(true));
        drawing.cursor = Some(self.cursor);
        let (board_columns, board_rows) = drawing.extent();
        let panel_from = board_columns + PANEL_GAP;
        let needed = (panel_from + PANEL_WIDTH, (board_rows + 1).max(LEAST_ROWS));
        let (columns, rows) =
            terminal::size().map(|(columns, rows)| (usize::from(columns), usize::from(rows)))?;
        self.is_hidden = columns < needed.0 || rows < needed.1;

        let at = |(column, row): (usize, usize)| cursor::MoveTo(column as u16, row as u16);
        let mut frame = Vec::new();
        queue!(frame, cursor::Hide)?;
        if self.is_hidden {
            let text = format!(
                "The window is too small: it is {columns}x{rows}, and this board needs {}x{}. Ctrl-C quits.",
                needed.0, needed.1
            );
            queue!(frame, Clear(ClearType::All))?;
            for (row, line) in wrap(&text, columns).iter().enumerate().take(rows) {
                queue!(frame, at((0, row)), Print(line))?;
            }
        } else {
            let (board, panel) = (drawing.rows(), self.panel(columns - panel_from - 1));
            // The line to type on is under the board, unless the panel has much to say.
            let last = needed.1.max(panel.len() + 1).min(rows) - 1;
            for row in 0..last {
                let [left, right] =
                    [&board, &panel].map(|part| part.get(row).map_or("", String::as_str));
                queue!(
                    frame,
                    at((0, row)),
                    Print(left),
                    Clear(ClearType::UntilNewLine),
                    at((panel_from, row)),
                    Print(right)
                )?;
            }
            let typed = wrap(&self.typed.replace(' ', "\u{a0}"), columns - 3)
                .pop()
                .map(|end| end.replace('\u{a0}', " "));
            let prompt = typed.as_deref().unwrap_or("Click, use the arrows and Enter, or type h8.");
            queue!(
                frame,
                at((0, last)),
                Clear(ClearType::FromCursorDown),
                Print("> "),
                Print(prompt)
            )?;
            if typed.is_none() {
                queue!(frame, at(drawing.place_of(self.cursor)))?;
            }
            // With colour, the cell itself shows where the cursor is.
            if typed.is_some() || !drawing.coloured {
                queue!(frame, cursor::Show)?;
            }
        }
        stdout().write_all(&frame)?;
        Ok(stdout().flush()?)
    }
}
