//! The public API, as another crate sees it. It needs none of the default features.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use fivefold::*;

fn cell(name: &str) -> Cell {
    name.parse().unwrap()
}

fn game(moves: &str) -> Result<Game, Error> {
    Game::from_moves(Rule::Freestyle, Size::DEFAULT, &parse_cells(moves)?)
}

#[test]
fn each_refusal_is_an_error_that_can_be_matched() {
    let at_move = |number, cause| Error::AtMove { number, cause: Box::new(cause) };
    assert_eq!(game("h8h8"), Err(at_move(2, Error::Occupied(cell("h8")))));
    assert_eq!(game("p1"), Err(at_move(1, Error::OffBoard(cell("p1"), Size::DEFAULT))));
    assert_eq!(game("a1b1a2b2a3b3a4b4a5b5"), Err(at_move(10, Error::AfterEnd(cell("b5")))));
    assert_eq!(Size::new(4, 15), Err(Error::BoardSize { width: 4, height: 15 }));
    assert_eq!("go".parse::<Rule>(), Err(Error::UnknownRule("go".to_owned())));
    assert!(matches!("11".parse::<Level>(), Err(Error::Syntax { .. })));
    assert!(matches!(Engine::new().set_weights(b"5FWEIGHT"), Err(Error::Weights(_))));
    assert!(matches!(Proof::from_json("{}"), Err(Error::Proof(_))));

    let won = game("a1b1a2b2a3b3a4b4a5").unwrap();
    let over = Error::GameOver(Ending::Five(Colour::Black));
    assert_eq!(Engine::new().best_line(won.position(), Limits::none()), Err(over.clone()));
    assert_eq!(solve(won.position(), Goal::Vcf, &|| false).unwrap_err(), over);

    let open = game("h8").unwrap();
    let without = |cells: Vec<Cell>| {
        let root_moves = RootMoves::best(1).excluding(cells);
        Engine::new().analyze(open.position(), Limits::nodes(500), &root_moves, &mut ())
    };
    assert_eq!(without(open.legal_moves()), Err(Error::NoMoves));
    assert_eq!(without(vec![cell("z9")]), Err(Error::OffBoard(cell("z9"), Size::DEFAULT)));
}

#[test]
fn a_game_from_set_up_stones_undoes_only_its_own_moves() {
    let stones = [&[cell("h8")][..], &[]];
    let start = Position::set_up(Rule::Renju, Size::DEFAULT, stones, Colour::Black).unwrap();
    let mut game = Game::set_up(start.clone());
    game.play(cell("i9")).unwrap();
    assert_eq!((game.moves(), game.legal_moves().len()), (vec![cell("i9")], 223));
    assert_eq!(game.position().colour_at(cell("i9")), Some(Colour::Black));
    assert_eq!(game.position().colour_at(cell("z99")), None);
    assert_eq!([game.undo(), game.undo()], [Some(cell("i9")), None]);
    assert_eq!(*game.position(), start);
}

#[test]
fn the_callers_flag_stops_the_search_the_solver_and_the_review() {
    let game = game("c4e5d7f3").unwrap();
    let (limits, stop) = (Limits::none(), AtomicBool::new(true));
    let lines = Engine::new().analyze(game.position(), limits, &RootMoves::best(1), &mut &stop);
    assert!(game.legal_moves().contains(&lines.unwrap()[0].pv[0]));

    let review = Review::of(&game, Limits::nodes(100), &|_, _| ControlFlow::Break(()));
    assert_eq!(review.unwrap_err(), Error::Stopped);

    let winnable = self::game("g8a1h8b1i9c1i10o15").unwrap();
    assert!(matches!(solve(winnable.position(), Goal::Vct, &|| true), Ok(Solution::Unknown)));
}

#[test]
fn time_is_read_from_the_callers_clock_and_counted_afresh_for_each_search() {
    static READS: AtomicU64 = AtomicU64::new(0);
    let clock = || Duration::from_secs(READS.fetch_add(1, Relaxed));
    let limits = Limits::time(Duration::from_secs(300)).with_clock(clock);
    let game = game("c4e5d7f3").unwrap();
    let [first, second] =
        [(); 2].map(|()| Engine::new().best_line(game.position(), limits).unwrap());
    assert!((299..310).contains(&first.time.as_secs()), "{first:?}");
    assert_eq!(first, second);
}

#[test]
fn the_longest_times_and_the_least_limits_still_give_a_move() {
    let game = game("c4e5d7f3").unwrap();
    let endless = Limits::time(Duration::MAX).with_time_left(Duration::MAX).with_nodes(100);
    for limits in
        [endless, Limits::nodes(0), Limits::time(Duration::ZERO), Limits::none().with_depth(0)]
    {
        let line = Engine::new().best_line(game.position(), limits).unwrap();
        assert!(game.legal_moves().contains(&line.pv[0]), "{limits:?}");
    }
}

#[test]
fn a_proof_holds_after_a_trip_through_its_file() {
    let game = game("g8a1h8b1i9c1i10o15").unwrap();
    let Ok(Solution::Win { proof, .. }) = solve(game.position(), Goal::Vct, &|| false) else {
        panic!("no win")
    };
    let read = Proof::from_json(&proof.to_json()).unwrap();
    assert_eq!(read.check().unwrap(), proof.check().unwrap());
}
