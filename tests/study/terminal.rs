//! `fivefold play` on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use super::*;

struct Terminal {
    folder: Folder,
    child: Child,
    keyboard: File,
    output: Receiver<Vec<u8>>,
}

fn launch(folder: &Folder, columns: u16, arguments: &str) -> (File, Child) {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let keyboard = File::from(openpt(flags).unwrap());
    unlockpt(&keyboard).unwrap();
    tcsetwinsize(&keyboard, Winsize { ws_row: 24, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 })
        .unwrap();
    let side = || ioctl_tiocgptpeer(&keyboard, flags).unwrap();
    // In a session of its own, it cannot see the terminal that runs the tests.
    let mut command = Command::new("setsid");
    command.args([PROGRAM, "play"]).args(arguments.split(' ')).env("TERM", "xterm");
    let child = command.current_dir(folder.0.path()).stdin(side()).stdout(side()).spawn().unwrap();
    (keyboard, child)
}

impl Terminal {
    fn open(columns: u16, arguments: &str) -> Terminal {
        let folder = Folder::new();
        let (keyboard, child) = launch(&folder, columns, arguments);
        let ((sender, output), mut screen) = (channel(), keyboard.try_clone().unwrap());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = screen.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        Terminal { folder, child, keyboard, output }
    }

    fn expect(&mut self, keys: &str, text: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        let mut seen = Vec::new();
        while !String::from_utf8_lossy(&seen).contains(text) {
            let more = self.output.recv_timeout(Duration::from_secs(20));
            seen.extend(
                more.unwrap_or_else(|_| {
                    panic!("no {text:?} in {:?}", String::from_utf8_lossy(&seen))
                }),
            );
        }
    }

    fn expect_clean_exit(mut self, keys: &str) {
        self.expect(keys, "\x1b[?1000l\x1b[?7h\x1b[?1049l\x1b[?25h");
        assert!(self.child.wait().unwrap().success());
        assert!(
            tcgetattr(&self.keyboard)
                .unwrap()
                .local_modes
                .contains(LocalModes::ECHO | LocalModes::ICANON)
        );
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn clicks_arrows_and_typing_all_play() {
    let mut terminal = Terminal::open(80, "--two-players");
    terminal.expect("", "Black to move");
    terminal.expect("\x1b[<0;6;3M", "move 1");
    terminal.expect("B2\r", "b2 is occupied");
    terminal.expect("\x1b[C\x1b[B\r", "move 2");
    terminal.expect("c3\r", "c3 is occupied");
    // The Undo button.
    terminal.expect("\x1b[<0;38;5M", "move 1");
    terminal.expect_clean_exit("\x03");
}

#[test]
fn quit_says_how_to_go_on_with_a_game_that_is_not_saved() {
    let mut terminal = Terminal::open(80, "--two-players --rule renju");
    terminal.expect("", "Black to move");
    terminal.expect("h8\r", "move 1");
    terminal.expect("pass\r", "move 2");
    terminal.expect("\x15", "move 1");
    let link = "fivefold://board/#rule=renju&size=15x15&moves=h8";
    terminal.expect("quit\r", &format!("load {link}"));
    let mut later = Terminal::open(80, "--two-players");
    later.expect("", "Black to move");
    later.expect(&format!("load {link}\r"), "renju 15x15, move 1");
}

#[test]
fn the_screen_lives_while_the_engine_thinks() {
    let mut terminal = Terminal::open(80, "--level 10 --time 10m");
    terminal.expect("", "Black to move");
    terminal.expect("b2\r", "Eval for White");
    terminal.expect("h8\r", "fivefold's turn");
    terminal.expect("\x07", "fivefold plays");
    kill_process(Pid::from_child(&terminal.child), Signal::TERM).unwrap();
    terminal.expect_clean_exit("");
}

#[test]
fn it_ends_when_its_terminal_closes() {
    let folder = Folder::new();
    let (keyboard, mut child) = launch(&folder, 80, "--two-players");
    (&keyboard).read_exact(&mut [0; 200]).unwrap();
    drop(keyboard);
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    let has_ended = (0..400).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        child.try_wait().unwrap().is_some()
    });
    let _ = child.kill();
    assert!(child.wait().is_ok() && has_ended);
}

#[test]
fn a_small_window_says_so() {
    let mut terminal = Terminal::open(50, "--size 20");
    terminal.expect("", "too small");
    terminal.expect_clean_exit("\x03");
}

#[test]
fn ctrl_c_keeps_the_game_and_says_where() {
    let mut terminal = Terminal::open(80, "--two-players");
    terminal.expect("", "Black to move");
    terminal.expect("h8\r", "White to move");
    terminal.expect("\x03", "The game is kept in ");
    assert!(terminal.child.wait().unwrap().success());
    let kept = std::fs::read_dir(terminal.folder.0.path()).unwrap().next().unwrap().unwrap();
    assert_eq!(
        terminal.folder.json(&format!("show {}", kept.file_name().display()))["moves"],
        "h8"
    );
}
