use std::collections::{BTreeMap, BTreeSet};

use rand::prelude::*;

use super::*;
use crate::game::samples::played;
use crate::game::{Colour, Game, NamedOpening, Position, Symmetry, format_cells};
use crate::record::{Collection, Format, Outcome, ReadOptions, Record};

#[derive(Clone, Debug)]
struct PlainGame {
    rule: Rule,
    size: Size,
    moves: Vec<Cell>,
    players: [&'static str; 2],
    year: u16,
    result: Option<Outcome>,
}

impl PlainGame {
    /// Short, and in the nine cells of the centre, so that games often transpose and repeat.
    fn random(rng: &mut StdRng) -> PlainGame {
        let size = *[Size::DEFAULT, Size::DEFAULT, Size::new(9, 7).unwrap()].choose(rng).unwrap();
        let mut moves =
            Vec::from_iter(size.cells().filter(|cell| cell.distance(size.centre()) < 2));
        moves.shuffle(rng);
        moves.sort_by_key(|&cell| cell != size.centre() || size != Size::DEFAULT);
        moves.truncate(rng.random_range(1..7));
        let results = [Colour::Black, Colour::White].map(|winner| Some(Outcome::Win(winner)));
        PlainGame {
            rule: *[Rule::Freestyle, Rule::Freestyle, Rule::Standard].choose(rng).unwrap(),
            size,
            result: [results[0], results[1], Some(Outcome::Draw), None][moves.len() % 4],
            moves,
            players: [(); 2].map(|()| *["Ann", "Anna", "Bo"].choose(rng).unwrap()),
            year: rng.random_range(2020..2023),
        }
    }

    fn turned(&self) -> impl Iterator<Item = Vec<Cell>> {
        let turn = |symmetry: Symmetry| {
            Vec::from_iter(self.moves.iter().map(|&cell| symmetry.apply(cell, self.size)))
        };
        Symmetry::of(self.size).map(turn)
    }

    fn repeats(&self, other: &PlainGame) -> bool {
        (self.rule, self.size, self.players, self.year)
            == (other.rule, other.size, other.players, other.year)
            && self.turned().any(|moves| moves == other.moves)
    }

    fn passes(&self, filter: &GameFilter) -> bool {
        let seats = [Colour::Black, Colour::White].into_iter().zip(self.players);
        let mut seats = seats.filter(|seat| filter.colour.is_none_or(|colour| colour == seat.0));
        filter
            .player
            .as_ref()
            .is_none_or(|name| seats.any(|seat| seat.1.eq_ignore_ascii_case(name)))
            && (filter.since.unwrap_or(0)..=filter.until.unwrap_or(9999)).contains(&self.year)
            && filter.opening.is_none_or(|it| NamedOpening::of(&self.moves, self.size) == Some(it))
    }

    fn record(&self) -> Record {
        let mut record =
            Record::of_game(&Game::from_moves(self.rule, self.size, &self.moves).unwrap());
        Colour::BOTH
            .into_iter()
            .zip(self.players)
            .for_each(|(colour, name)| record.set_player(colour, name));
        record.set_result(self.result);
        record.add_property(record.root(), "DT", &format!("{}-05-01", self.year));
        record
    }
}

fn stones(moves: &[Cell]) -> BTreeSet<(Cell, usize)> {
    moves.iter().copied().zip([0, 1].into_iter().cycle()).collect()
}

fn numbers(tally: Tally) -> [usize; 4] {
    [tally.games, tally.black, tally.white, tally.draws]
}

#[test]
fn the_counts_equal_a_plain_count() {
    let (mut rng, mut matches) = (StdRng::seed_from_u64(37), 0);
    let all = Vec::from_iter((0..600).map(|_| PlainGame::random(&mut rng)));
    let mut explorer = Explorer::new(Rule::Renju);
    for file in all.chunks(200) {
        let sgf =
            Collection::new(file.iter().map(PlainGame::record).collect()).write(Format::Sgf, None);
        assert_eq!(explorer.read("a.sgf", &sgf.unwrap().bytes, &ReadOptions::new()).unwrap(), []);
    }
    let is_first =
        |&(index, game): &(usize, &PlainGame)| !all[..index].iter().any(|it| it.repeats(game));
    let games = Vec::from_iter(all.iter().enumerate().filter(is_first).map(|(_, game)| game));
    assert_eq!(
        (explorer.game_count(), explorer.duplicates()),
        (games.len(), all.len() - games.len())
    );
    assert!(explorer.duplicates() > 20);

    for _ in 0..300 {
        let asked = PlainGame::random(&mut rng);
        let line = &asked.moves[..asked.moves.len() - 1];
        let filter = GameFilter {
            player: rng.random_bool(0.3).then(|| "ANN".to_owned()),
            colour: rng.random_bool(0.3).then_some(Colour::White),
            since: rng.random_bool(0.2).then_some(2021),
            until: rng.random_bool(0.2).then_some(2021),
            opening: NamedOpening::of(&asked.moves, asked.size).filter(|_| rng.random_bool(0.2)),
        };
        let (mut whole, mut by_move) = ([0; 4], BTreeMap::<BTreeSet<Cell>, [usize; 4]>::new());
        for game in games.iter().filter(|game| (game.rule, game.size) == (asked.rule, asked.size)) {
            let reaches = |moves: &Vec<Cell>| {
                moves.get(..line.len()).is_some_and(|it| stones(it) == stones(line))
            };
            let ways = Vec::from_iter(game.turned().filter(reaches));
            if ways.is_empty() || !game.passes(&filter) {
                continue;
            }
            let next =
                BTreeSet::from_iter(ways.iter().filter_map(|moves| moves.get(line.len()).copied()));
            for counts in [&mut whole, by_move.entry(next).or_default()] {
                counts[0] += 1;
                match game.result {
                    Some(Outcome::Win(winner)) => counts[1 + winner.index()] += 1,
                    Some(Outcome::Draw) => counts[3] += 1,
                    None => {}
                }
            }
        }
        by_move.remove(&BTreeSet::new());

        let game = Game::from_moves(asked.rule, asked.size, line).unwrap();
        let found = explorer.explore(game.position(), &filter, usize::MAX);
        let same_moves =
            |one: &Continuation| BTreeSet::from_iter(one.twins.iter().copied().chain([one.cell]));
        let moves = BTreeMap::from_iter(
            found.moves.iter().map(|one| (same_moves(one), numbers(one.tally))),
        );
        assert_eq!(
            (numbers(found.tally), moves, found.games.len()),
            (whole, by_move, whole[0]),
            "{line:?}"
        );
        for listed in found.games.iter().map(|&id| explorer.game(id)) {
            assert_eq!(stones(&listed.moves[..line.len()]), stones(line));
            let next = listed.moves.get(line.len());
            assert!(next.is_none_or(|&next| found.moves.iter().any(|one| one.cell == next)));
        }
        matches += usize::from(line.len() > 2) * whole[0];
    }
    assert!(matches > 100, "{matches}");
}

fn explorer_of(files: &[&str]) -> Explorer {
    let mut explorer = Explorer::new(Rule::Renju);
    for file in files {
        explorer.read("a", file.as_bytes(), &ReadOptions::new()).unwrap();
    }
    explorer
}

fn first_game(explorer: &Explorer) -> ListedGame<'_> {
    let empty = Position::new(Rule::Renju, Size::DEFAULT);
    explorer.game(explorer.explore(&empty, &GameFilter::default(), 1).games[0])
}

#[test]
fn a_copy_that_lacks_names_or_a_date_counts_once_in_any_order() {
    let whole = "(;PB[Ann]PW[Bo]DT[2021-03-04];B[hh];W[hi];B[ii])";
    let (undated, bare) = ("(;PB[ann]PW[bo];B[hh];W[ih];B[ii])", "h8 h7 g7 0-1");
    let later = whole.replace("2021", "2022");
    for files in [[whole, undated, bare], [bare, undated, whole], [undated, whole, bare]] {
        let explorer = explorer_of(&files);
        let game = first_game(&explorer);
        assert_eq!(
            (explorer.game_count(), game.players, game.date),
            (1, ["Ann", "Bo"], "2021-03-04")
        );
        assert_eq!(game.result, Some(Outcome::Win(Colour::White)));
        assert_eq!(explorer_of(&[&files[..], &[&later]].concat()).game_count(), 2);
    }
}

#[test]
fn damaged_games_are_counted_and_keep_their_numbers() {
    let file = "(;B[zz])(;B[hh];W[hh])(;AB[aa][bb][cc])(;B[aa];W[ba];B[ab];W[bb];B[ac];W[bc];B[ad];W[bd];B[ae])";
    let mut explorer = Explorer::new(Rule::Renju);
    let notes = explorer.read("a", file.as_bytes(), &ReadOptions::new()).unwrap();
    assert_eq!(
        notes[1].to_string(),
        "1 game is damaged and left out: game 2: move 2: h8 is occupied"
    );
    let game = first_game(&explorer);
    assert_eq!((notes.len(), game.number, game.result), (3, 4, Some(Outcome::Win(Colour::Black))));
}

#[test]
fn reading_in_a_stream_gives_what_records_give() {
    let rif = include_str!("../../../tests/samples/records/made-up.rif");
    let (lists, games) = rif.split_at(rif.find("<games").unwrap());
    let lists_last = format!(
        "<database>{}{}</database>",
        games.replace("</database>", ""),
        lists.split_once("<database").unwrap().1.split_once('>').unwrap().1
    );
    let playok = include_str!("../../../tests/samples/records/playok.txt");
    for file in [rif, &lists_last, playok, include_str!("../../../tests/samples/records/links.txt")]
    {
        let mut whole = Explorer::new(Rule::Renju);
        whole.add("a", &Collection::read(file.as_bytes(), &ReadOptions::new()).unwrap());
        let streamed = explorer_of(&[file]);
        assert!(whole.game_count() > 0);
        let contents = |it: &Explorer| format!("{:?}", (&it.games, &it.moves, &it.texts.all));
        assert_eq!(contents(&streamed), contents(&whole));
    }
}

#[test]
fn a_date_is_read_as_people_write_it() {
    let year = |date| games::Day::of(date).year();
    for date in
        ["2021.11.07", "2021-11", "7/11/2021", "20211107", "2021年11月7日 北京", "2021.??.??"]
    {
        assert_eq!(year(date), Some(2021), "{date}");
    }
    assert_eq!(["????.??.??", "", "123456789012"].map(year), [None; 3]);
}

#[test]
fn games_leave_a_repertoire_where_they_last_were_in_it() {
    let library = "(;B[hh];W[hi];B[ii](;W[jj];B[gg];W[ff])(;W[gi];B[ig]))";
    let library = Collection::read(library.as_bytes(), &ReadOptions::new()).unwrap();
    let explorer = explorer_of(&[
        "(;PB[Ann];B[hh];W[hg];B[gg];W[ff];B[aa])",
        "(;PB[Ann];B[hh];W[hi];B[ii];W[jj];B[oo];W[ab])",
        "(;PB[Ann];B[hh];W[ii])",
        "(;PB[Ann];B[hh];W[gi];B[ii];W[hi];B[ig];W[aa])",
        "(;PB[Bo];B[aa])",
    ]);
    let filter = GameFilter { player: Some("ann".into()), ..GameFilter::default() };
    let found = explorer.departures(&Repertoire::of(&library.records), Rule::Renju, &filter, 9);
    let said = |place: &Departure| {
        let [line, expected] = [&place.line, &place.expected].map(|cells| format_cells(cells, ""));
        format!("{line} {} {expected} {} {}", place.played, place.is_own, place.tally.games)
    };
    let places = Vec::from_iter(found.places.iter().map(said));
    assert_eq!(places, ["h8h9i9j10 o15 g7 true 2", "h8 i9 h9 false 1"]);
    assert_eq!((found.stayed.games, found.left.games), (1, 3));
    assert_eq!(explorer.explore(&played(Rule::Freestyle, ""), &filter, 0).tally.games, 0);
}
