//! A benchmark: makes a library of so many moves, nearly all with labels as a solver's has, and times
//! reading it as `.lib` and as SGF. `cargo run --release --example open-library 3000000 FOLDER` also
//! leaves the two files in that folder.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use fivefold::{Cell, Collection, Colour, Format, Move, ReadOptions, Record, Size};

const WIDEST: u8 = 12;
const DEEPEST: usize = 30;

/// The attacker has one move, and the defender many.
fn library(moves: usize) -> Result<Record, fivefold::Error> {
    let mut record = Record::new(Size::DEFAULT);
    let (mut open, mut made) = (std::collections::VecDeque::from([(record.root(), 0)]), 0);
    while let Some((parent, depth)) =
        open.pop_front().filter(|&(_, depth)| depth < DEEPEST && made < moves)
    {
        let (colour, width) =
            if depth % 2 == 0 { (Colour::Black, 1) } else { (Colour::White, WIDEST) };
        for x in 0..width {
            let cell = Cell { x: (x + 2 * depth as u8) % 15, y: depth as u8 % 15 };
            let node = record.play(parent, Move::Stone(colour, cell))?;
            made += 1;
            record.set_label(node, &format!("W{}", made % 60));
            if made % 100 == 0 {
                record.set_comment(node, "The only defence.\nEverything else loses to fours.");
            }
            open.push_back((node, depth + 1));
        }
    }
    Ok(record)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let moves = arguments.next().map_or(Ok(3_000_000), |moves| moves.parse())?;
    let (folder, collection) = (arguments.next(), Collection::new(vec![library(moves)?]));
    for (format, name) in [(Format::RenLib, "library.lib"), (Format::Sgf, "library.sgf")] {
        let bytes = collection.write(format, None)?.bytes;
        let started = Instant::now();
        let read = Collection::read(&bytes, &ReadOptions::new())?;
        let (moves, seconds) = (read.records[0].move_count(), started.elapsed().as_secs_f64());
        println!("{name}: {moves} moves, {} bytes, {seconds:.2} s", bytes.len());
        if let Some(folder) = &folder {
            std::fs::create_dir_all(folder)?;
            std::fs::write(Path::new(folder).join(name), bytes)?;
        }
    }
    Ok(())
}
