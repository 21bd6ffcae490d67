//! The results as tables and sentences, shared by the terminal and the report.

use super::entry::MAX_PAIRS;
use super::standings::{Standings, Usage};
use super::stats::{Decision, Estimate, Ratings, Results};
use crate::job::table::TextTable;

const TOO_FEW: &str = "too few games";

pub struct Summary {
    pub title: String,
    /// Each engine's name and rating, the best first.
    pub ranking: Vec<(String, Option<Estimate>)>,
    pub standings: TextTable,
    pub crosstable: TextTable,
    pub pairings: TextTable,
    pub usage: TextTable,
    pub notes: Vec<String>,
}

fn record(results: &Results) -> String {
    let [losses, draws, wins] = results.games;
    format!("+{wins} ={draws} -{losses}")
}

fn percent(results: &Results) -> String {
    results.score().map_or("-".to_owned(), |score| format!("{:.1}%", 100.0 * score))
}

fn elo(estimate: Option<Estimate>) -> String {
    estimate.map_or(TOO_FEW.to_owned(), |estimate| estimate.to_string())
}

fn sprt_state(standings: &Standings) -> Option<String> {
    let sprt = standings.sprt?;
    let [lower, upper] = sprt.bounds();
    Some(format!("LLR {:.2} ({lower:.2}, {upper:.2})", sprt.llr(standings.results[0][1].pairs)))
}

/// One line, for the progress bar.
pub fn running_score(standings: &Standings) -> String {
    let names = &standings.terms.engines;
    if let [first, _] = &names[..] {
        let results = &standings.results[0][1];
        let test = sprt_state(standings).map_or_else(String::new, |state| state + "  ");
        return format!("{test}{first} {}  Elo {}", record(results), elo(Estimate::of(results)));
    }
    let scores = names
        .iter()
        .enumerate()
        .map(|(engine, name)| format!("{name} {}", percent(&standings.total(engine))));
    scores.collect::<Vec<_>>().join("  ")
}

/// Says in words whether the games between the first two tell them apart.
fn lead(standings: &Standings, first: usize, second: usize) -> Option<String> {
    let estimate = Estimate::of(&standings.results[first][second])?;
    let [first, second] = [first, second].map(|engine| &standings.terms.engines[engine]);
    Some(match estimate.low > 0.0 {
        true => format!("{first} is stronger than {second}, with 95% confidence."),
        false => format!(
            "It is not certain that {first} is stronger than {second}: their games so far could be chance."
        ),
    })
}

fn usage(standings: &Standings) -> TextTable {
    let mut table =
        TextTable::new(["Engine", "Build", "Time", "A move", "Longest", "Memory"], &[0, 1]);
    for (name, Usage { builds, moves, millis, longest, memory }) in
        standings.terms.engines.iter().zip(&standings.usage)
    {
        let builds = match &builds[..] {
            [] => "-".to_owned(),
            [(build, _)] => build.clone(),
            [(first, _), _, _, .., (last, _)] => {
                format!("{} builds, from {first} to {last}", builds.len())
            }
            _ => Vec::from_iter(
                builds.iter().map(|(build, games)| format!("{build} ({games} games)")),
            )
            .join(", "),
        };
        table.push([
            name.clone(),
            builds,
            format!("{:.1} s", *millis as f64 / 1000.0),
            format!("{} ms", millis / moves.max(&1)),
            format!("{longest} ms"),
            if *memory == 0 { "-".to_owned() } else { format!("{} MB", memory.div_ceil(1 << 20)) },
        ]);
    }
    table
}

impl Summary {
    pub fn new(standings: &Standings) -> Summary {
        let (terms, results) = (&standings.terms, &standings.results);
        let name = |engine: usize| terms.engines[engine].clone();
        let ratings = Ratings::fit(results);
        let mut order: Vec<usize> = (0..results.len()).collect();
        order.sort_by_key(|&engine| {
            std::cmp::Reverse(
                ratings.players[engine].map(|rating| (rating.elo * 1000.0).round() as i64),
            )
        });

        let mut table = TextTable::new(
            ["#", "Engine", "Elo [95%]", "Games", "Score", "Won, drawn, lost", "Forfeits"],
            &[1, 6],
        );
        let places = (1..=order.len()).map(|place| place.to_string());
        let mut crosstable =
            TextTable::new(["#".to_owned(), "Engine".to_owned()].into_iter().chain(places), &[1]);
        let mut pairings = TextTable::new(
            [
                "Engine",
                "Against",
                "Elo [95%]",
                "Score",
                "Won, drawn, lost",
                "Pairs by points, 0 to 2",
            ],
            &[0, 1],
        );
        for (place, &engine) in (1..).zip(&order) {
            let total = standings.total(engine);
            let forfeits: Vec<String> = standings.forfeits[engine]
                .iter()
                .map(|(reason, count)| format!("{count} {}", reason.name()))
                .collect();
            let forfeits =
                if forfeits.is_empty() { "none".to_owned() } else { forfeits.join(", ") };
            table.push([
                place.to_string(),
                name(engine),
                elo(ratings.players[engine]),
                total.count().to_string(),
                percent(&total),
                record(&total),
                forfeits,
            ]);

            let points = |results: &Results| {
                if results.count() == 0 {
                    "-".to_owned()
                } else {
                    format!("{}/{}", results.points(), results.count())
                }
            };
            crosstable.push(
                [place.to_string(), name(engine)]
                    .into_iter()
                    .chain(order.iter().map(|&other| points(&results[engine][other]))),
            );
        }
        for (engine, row) in results.iter().enumerate() {
            for (other, results) in
                row.iter().enumerate().skip(engine).filter(|(_, results)| results.count() > 0)
            {
                let pairs = results.pairs.map(|count| count.to_string()).join(" ");
                pairings.push([
                    name(engine),
                    name(other),
                    elo(Estimate::of(results)),
                    percent(results),
                    record(results),
                    pairs,
                ]);
            }
        }

        let [black, white, drawn] = standings.outcomes;
        let basis = if results.len() == 2 { "each other" } else { "the engines' mean" };
        let mut notes = Vec::from_iter(lead(standings, order[0], order[1]));
        notes.push(format!("Black won {black}, White won {white}, and {drawn} were drawn. Ratings are relative to {basis}."));
        let mixed =
            terms.engines.iter().zip(&standings.usage).filter(|(_, usage)| usage.builds.len() > 1);
        notes.extend(mixed.map(|(name, usage)| {
            format!(
                "Warning: the games of {name} are from {} different builds.",
                usage.builds.len()
            )
        }));
        if ratings.padded {
            notes.push("No finite ratings fit a clean sweep, so these count one more drawn game in each pairing.".to_owned());
        }
        if let Some((sprt, state)) = standings.sprt.zip(sprt_state(standings)) {
            let verdict = match standings.decision() {
                Some(Decision::H1) => "H1 accepted",
                Some(Decision::H0) => "H0 accepted",
                None if standings.games() >= standings.planned => {
                    "undecided, and it needs more pairs or a larger book"
                }
                None => "undecided",
            };
            notes.push(format!(
                "SPRT of {} (H0 {:+} Elo, H1 {:+} Elo): {verdict}, {state}",
                name(0),
                sprt.elo0,
                sprt.elo1
            ));
        }
        let (games, planned) = (standings.games(), standings.planned);
        let is_short = games < planned && standings.decision().is_none() && planned < 2 * MAX_PAIRS;
        let played = if is_short { format!("{games} of {planned}") } else { games.to_string() };
        Summary {
            title: format!(
                "{} {}{}, {played} games",
                terms.rule,
                terms.size,
                if terms.swap2 { " with Swap2" } else { "" }
            ),
            ranking: order.iter().map(|&engine| (name(engine), ratings.players[engine])).collect(),
            standings: table,
            crosstable,
            pairings,
            usage: usage(standings),
            notes,
        }
    }

    pub fn text(&self) -> String {
        let tables =
            [&self.standings, &self.crosstable, &self.pairings, &self.usage].map(TextTable::text);
        format!("{}\n\n{}\n{}\n", self.title, tables.join("\n"), self.notes.join("\n"))
    }
}
