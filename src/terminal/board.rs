//! A board for the terminal, two columns to a cell. It reads the same with colour and without.

use crossterm::style::{Color, ContentStyle, Stylize};

use crate::game::{Cell, Colour, Game, Position, Stone};

/// Columns before the first cell: the row's number and a space.
const MARGIN: usize = 3;
const WOOD: Color = Color::AnsiValue(179);

pub struct Drawing<'a> {
    pub game: &'a Game,
    pub last: Option<Cell>,
    pub hint: Option<Cell>,
    /// The fifth moves that Black has offered, until White keeps one.
    pub offers: Vec<Cell>,
    pub cursor: Option<Cell>,
    /// Row 1 is at the bottom.
    pub flipped: bool,
    pub coloured: bool,
}

/// Whether colour may be used on a stream that is, or is not, a terminal.
pub fn wants_colour(is_terminal: bool) -> bool {
    is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

impl Drawing<'_> {
    pub fn new(game: &Game, flipped: bool, coloured: bool) -> Drawing<'_> {
        let last = game.position().stones().last().map(|&(cell, _)| cell);
        Drawing { game, last, hint: None, offers: Vec::new(), cursor: None, flipped, coloured }
    }

    fn position(&self) -> &Position {
        self.game.position()
    }

    /// The board's width and height, in columns and rows of the terminal.
    pub fn extent(&self) -> (usize, usize) {
        let size = self.position().size();
        (MARGIN + 2 * size.width(), 1 + size.height())
    }

    /// Converts a row on the screen to a row of the board, or the other way round.
    fn turn(&self, row: usize) -> usize {
        if self.flipped { self.position().size().height() - 1 - row } else { row }
    }

    pub fn place_of(&self, cell: Cell) -> (usize, usize) {
        (MARGIN + 2 * usize::from(cell.x), 1 + self.turn(cell.y.into()))
    }

    pub fn cell_at(&self, column: usize, row: usize) -> Option<Cell> {
        let row = row.checked_sub(1).filter(|&row| row < self.position().size().height())?;
        self.position().size().cell((column.checked_sub(MARGIN)? / 2) as i64, self.turn(row) as i64)
    }

    pub fn text(&self) -> String {
        self.rows().into_iter().map(|row| row.trim_end().to_owned() + "\n").collect()
    }

    pub fn rows(&self) -> Vec<String> {
        let (size, five) = (self.position().size(), self.game.five());
        let letters: String =
            (b'a'..).take(size.width()).flat_map(|x| [char::from(x), ' ']).collect();
        let mut rows = vec![" ".repeat(MARGIN) + &letters];
        for y in (0..size.height()).map(|row| self.turn(row) as u8) {
            let mut row = format!("{:2}", y + 1);
            for x in 0..=size.width() as u8 {
                let (cell, before) = (Cell { x, y }, x.checked_sub(1).map(|x| Cell { x, y }));
                let gap = match () {
                    _ if five.contains(&cell)
                        || before.is_some_and(|cell| five.contains(&cell)) =>
                    {
                        '*'
                    }
                    _ if self.last == Some(cell) => '(',
                    _ if self.last.is_some() && self.last == before => ')',
                    _ => ' ',
                };
                row += &self.paint(gap, Color::AnsiValue(124), WOOD);
                if size.contains(cell) {
                    row += &self.point(cell, five.contains(&cell));
                }
            }
            rows.push(row);
        }
        rows
    }

    fn point(&self, cell: Cell, won: bool) -> String {
        let position = self.position();
        let is_forbidden = || self.game.ending().is_none() && position.is_forbidden(cell);
        let (plain, fancy, ink) = match position.stone(cell) {
            Some(Stone::Live(Colour::Black)) => ('X', '●', 16),
            Some(_) => ('O', '●', 231),
            None if self.hint == Some(cell) => ('?', '?', 22),
            None if self.offers.contains(&cell) => ('5', '5', 16),
            None if is_forbidden() => ('!', '×', 160),
            None => ('.', '·', 58),
        };
        let ground = match () {
            _ if self.cursor == Some(cell) => Color::AnsiValue(74),
            _ if won || self.hint == Some(cell) => Color::AnsiValue(71),
            _ => WOOD,
        };
        self.paint(if self.coloured { fancy } else { plain }, Color::AnsiValue(ink), ground)
    }

    fn paint(&self, symbol: char, ink: Color, ground: Color) -> String {
        let style = if self.coloured {
            ContentStyle::new().with(ink).on(ground)
        } else {
            ContentStyle::new()
        };
        style.apply(symbol).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Rule, Size, parse_cells};

    fn game(moves: &str) -> Game {
        Game::from_moves(Rule::Renju, Size::new(7, 7).unwrap(), &parse_cells(moves).unwrap())
            .unwrap()
    }

    #[test]
    fn it_marks_the_last_move_forbidden_cells_and_the_five() {
        let text = Drawing::new(&game("c4a1e4g1d3a7d5g7"), false, false).text();
        let expected = "   a b c d e f g\n 1 O . . . . . O\n 2 . . . . . . .\n 3 . . . X . . .\n 4 . . X ! X . .\n \
                        5 . . . X . . .\n 6 . . . . . . .\n 7 O . . . . .(O)\n";
        assert_eq!(text, expected);
        let text = Drawing::new(&game("a1a2b1b2c1c2d1d2e1"), true, false).text();
        assert!(text.ends_with(" 2 O O O O . . .\n 1*X*X*X*X*X*. .\n"), "{text}");
    }

    #[test]
    fn a_click_finds_the_cell_that_is_drawn_there() {
        let game = game("");
        for flipped in [false, true] {
            let drawing = Drawing::new(&game, flipped, false);
            for cell in game.position().size().cells() {
                let (column, row) = drawing.place_of(cell);
                assert_eq!(
                    [column, column + 1].map(|column| drawing.cell_at(column, row)),
                    [Some(cell); 2]
                );
            }
            let outside = [(2, 1), (3, 0), (17, 1), (3, 8)];
            assert_eq!(outside.map(|(column, row)| drawing.cell_at(column, row)), [None; 4]);
        }
    }
}
