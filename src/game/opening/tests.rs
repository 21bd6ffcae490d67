use std::collections::{HashMap, HashSet};

use rand::prelude::*;

use super::*;
use crate::game::{Cell, Colour, Rule, Size, Symmetry, parse_cells};

fn start(name: &str) -> SeatedGame {
    let opening_rule: OpeningRule = name.parse().unwrap();
    SeatedGame::new(opening_rule, opening_rule.usual_rule(), Size::DEFAULT).unwrap()
}

fn choices(words: &str) -> Vec<Choice> {
    words.split(',').filter(|word| !word.is_empty()).map(|word| word.parse().unwrap()).collect()
}

#[test]
fn each_choice_falls_to_the_right_seat() {
    // The seat of each choice, and then that of the first free move.
    for (name, words, seats) in [
        ("pro", "h8,a1,k8", "0101"),
        ("Long Pro", "h8,h9,l8", "0101"),
        ("swap", "a1,b1,c1,swap", "00010"),
        ("swap2", "a1,b1,c1,stay", "00011"),
        ("swap2", "a1,b1,c1,two,d1,e1,swap", "00011101"),
        ("swap2", "a1,b1,c1,two,d1,e1,stay", "00011100"),
        ("swap-first", "a1,swap", "010"),
        ("RIF", "h8,h9,j10,swap,a1,offer b1,offer c1,keep c1", "000101100"),
        ("yamaguchi", "h8,h9,j10,declare 1,stay,a1,offer b1,keep b1", "000011011"),
        ("Soosyrv-8", "h8,h9,j10,swap,a1,declare 2,swap,offer b1,offer c1,keep b1", "00010010011"),
        ("taraguchi", "h8,swap,h9,swap,j10,swap,k11,swap,l12,swap", "01010101010"),
        ("taraguchi-10", "h8,stay,h9,stay,j10,stay,k11,stay,l12,stay", "01100110011"),
    ] {
        let (mut seated, mut acted) = (start(name), String::new());
        for choice in choices(words) {
            assert_ne!(seated.step(), Step::Play, "{name}: {words}");
            acted += &seated.seat().to_string();
            seated.choose(choice).unwrap();
        }
        assert_eq!(
            (format!("{acted}{}", seated.seat()), seated.step()),
            (seats.into(), Step::Play)
        );
    }
}

#[test]
fn a_refusal_says_why() {
    let ten = "h8,stay,h9,stay,j10,stay,k11";
    for (name, before, refused, why) in [
        ("pro", "", "h9", "move 1 must be in the centre, on h8"),
        ("pro", "h8,h9", "j10", "outside the central 5x5 square, f6 to j10"),
        ("long-pro", "h8,h9", "k8", "outside the central 7x7"),
        ("swap", "a1,b1,c1", "two", "no such choice now: stay White, or swap and take Black"),
        ("swap2", "a1,b1,c1,swap", "swap", "no such choice"),
        ("rif", "h8", "h10", "move 2 must be inside the central 3x3"),
        ("rif", "h8,h9,i8,stay,i9", "offer i9", "i9 is occupied"),
        ("rif", "h8,h9,i8,stay,i9,offer g8", "offer g8", "g8 is offered already"),
        ("rif", "h8,h9,i8,stay,i9,offer g8,offer g7", "keep j8", "j8 was not offered"),
        ("soosorv-8", "h8,h9,i8,stay,i9", "declare 9", "from 1 to 8"),
        ("taraguchi-10", ten, "declare 9", "or declare 10 fifth moves"),
        ("taraguchi-10", &format!("{ten},swap"), "declare 10", "no such choice"),
        ("taraguchi-10", &format!("{ten},stay"), "m8", "inside the central 9x9"),
    ] {
        let mut seated = start(name).after(choices(before)).unwrap();
        let unchanged = seated.clone();
        let said = seated.choose(refused.parse().unwrap()).unwrap_err().to_string();
        assert!(said.contains(why) && seated == unchanged, "{name}: {said}");
    }
    assert!(SeatedGame::new(OpeningRule::Rif, Rule::Renju, "8".parse().unwrap()).is_err());
}

#[test]
fn random_legal_choices_reach_move_six_under_every_rule() {
    let mut rng = StdRng::seed_from_u64(18);
    for (&opening_rule, round) in OpeningRule::ALL.iter().flat_map(|r| (0..30).map(move |i| (r, i)))
    {
        let size: Size = ["15", "9", "20x11"][round % 3].parse().unwrap();
        let empty = SeatedGame::new(opening_rule, opening_rule.usual_rule(), size).unwrap();
        let mut seated = empty.clone();
        while seated.game().len() < 6 {
            let legal = seated.legal_choices();
            let cell = size.cells().choose(&mut rng).unwrap();
            let count = rng.random_range(0..14);
            for any in
                choices(&format!("{cell},offer {cell},keep {cell},swap,stay,two,declare {count}"))
            {
                assert_eq!(seated.clone().choose(any).is_ok(), legal.contains(&any), "{any}");
            }
            let choice = *legal.choose(&mut rng).unwrap();
            assert_eq!(choice.to_string().parse(), Ok(choice));
            seated.choose(choice).unwrap();
        }
        let (moves, offers) = (seated.game().moves(), seated.offers());
        assert_eq!((seated.step(), seated.seat()), (Step::Play, seated.seat_of(Colour::Black)));
        assert_eq!(offers.len(), usize::from(seated.declared().unwrap_or(0)));
        assert!(offers.is_empty() || offers.contains(&moves[4]));
        if opening_rule.usual_rule() == Rule::Renju && size.area() % 2 == 1 {
            assert!(NamedOpening::of(&moves, size).is_some());
        }
        let again = empty.after(seated.choices().to_vec()).unwrap();
        let rest = moves[again.game().len()..].iter().copied().map(Choice::Place);
        assert_eq!(again.after(rest).unwrap(), seated);
    }
}

#[test]
fn every_legal_opening_has_one_of_26_names_in_any_orientation() {
    let size = Size::DEFAULT;
    let mut shapes: HashMap<String, HashSet<Vec<Cell>>> = HashMap::new();
    let first = start("rif").after(choices("h8")).unwrap();
    for second in first.legal_choices() {
        let second = first.clone().after([second]).unwrap();
        for third in second.legal_choices() {
            let moves = second.clone().after([third]).unwrap().game().moves();
            let image = |one: Symmetry| Vec::from_iter(moves.iter().map(|&c| one.apply(c, size)));
            let name = NamedOpening::of(&moves, size).unwrap().to_string();
            shapes.entry(name).or_default().extend(Symmetry::of(size).map(image).min());
        }
    }
    assert!(shapes.len() == 26 && shapes.values().all(|shapes| shapes.len() == 1));
    let name = |moves| Some(NamedOpening::of(&parse_cells(moves).unwrap(), size)?.to_string());
    let names = ["h8h9h10", "h8g7g9", "h8i9f6", "h8h9", "h8h10h9", "h7h8h9", "h8h9h11"].map(name);
    assert_eq!(names.map(Option::unwrap_or_default), ["D1", "I7", "I13", "", "", "", ""]);
}
