//! One league's results as tables of text, for the terminal and for the pages.

use super::standings::{Standings, Usage};
use super::summary::{Row, Summary, sprt_state};
use crate::job::table::TextTable;
use crate::tournament::stats::{Estimate, Results};

/// An interval that is wider than this, or a sweep of fewer games, says nothing worth reading.
const WIDEST_INTERVAL: f64 = 900.0;
const SHORTEST_SWEEP: u64 = 7;
const TOO_FEW: &str = "too few games";
/// Beyond so many engines, the terminal leaves these tables to the report.
const MOST_ENGINES_FOR_PAIRINGS: usize = 4;
const MOST_ENGINES_FOR_CROSSTABLE: usize = 12;
const MOST_ENGINES_IN_PROGRESS: usize = 6;

fn record(results: &Results) -> String {
    let [losses, draws, wins] = results.games;
    format!("+{wins} ={draws} -{losses}")
}

fn percent(results: &Results) -> String {
    results.score().map_or("-".to_owned(), |score| format!("{:.1}%", 100.0 * score))
}

fn is_telling(estimate: &Estimate, results: &Results) -> bool {
    match estimate.high - estimate.low {
        f64::INFINITY => results.count() >= SHORTEST_SWEEP,
        width => width <= WIDEST_INTERVAL,
    }
}

fn difference(results: &Results) -> String {
    let estimate = Estimate::of(results).filter(|estimate| is_telling(estimate, results));
    estimate.map_or(TOO_FEW.to_owned(), |estimate| estimate.to_string())
}

/// The rating that is shown for an engine, unless it has too few games for one.
pub fn shown_rating(row: &Row) -> Option<Estimate> {
    row.rating.filter(|rating| is_telling(rating, &row.total))
}

fn rating(row: &Row, summary: &Summary) -> String {
    let Some(rating) = row.rating else { return "-".to_owned() };
    let is_sweep = !(rating.high - rating.low).is_finite();
    let text = match (row.is_anchor, shown_rating(row)) {
        (true, _) if summary.is_anchored => format!("{:.0} (given)", rating.elo),
        (true, _) => "0 (baseline)".to_owned(),
        // A bound on the distance from a mean that is itself unbounded would only puzzle.
        _ if is_sweep && !summary.is_anchored && summary.rows.len() > 2 => {
            if rating.low.is_finite() { "won every game" } else { "lost every game" }.to_owned()
        }
        (false, Some(_)) => rating.to_string(),
        (false, None) if is_sweep => TOO_FEW.to_owned(),
        (false, None) => format!("{:+} (few games)", rating.elo.round() as i64),
    };
    if summary.is_anchored { text.replace('+', "") } else { text }
}

pub fn standings(summary: &Summary) -> TextTable {
    let headings = ["#", "Engine", "Elo [95%]", "Score", "Games", "Won, drawn, lost", "Forfeits"];
    let mut table = TextTable::new(headings, &[1]);
    for row in &summary.rows {
        table.push([
            row.rank.map_or("-".to_owned(), |rank| rank.to_string()),
            row.name.clone(),
            rating(row, summary),
            percent(&row.total),
            row.total.count().to_string(),
            record(&row.total),
            row.forfeits.to_string(),
        ]);
    }
    table
}

pub fn crosstable(standings: &Standings, summary: &Summary) -> TextTable {
    let ranks = (1..=summary.rows.len()).map(|rank| rank.to_string());
    let mut table =
        TextTable::new(["#", "Engine"].map(String::from).into_iter().chain(ranks), &[1]);
    for (rank, row) in (1..).zip(&summary.rows) {
        let points = |other: &Row| match standings.results[row.engine][other.engine] {
            results if results.count() == 0 => "-".to_owned(),
            results => format!("{}/{}", results.points(), results.count()),
        };
        table.push(
            [format!("{rank}"), row.name.clone()]
                .into_iter()
                .chain(summary.rows.iter().map(points)),
        );
    }
    table
}

pub fn pairings(standings: &Standings) -> TextTable {
    let headings = [
        "Engine",
        "Against",
        "Elo [95%]",
        "Score",
        "Won, drawn, lost",
        "Pairs of 0, ½, 1, 1½, 2 points",
    ];
    let mut table = TextTable::new(headings, &[0, 1]);
    for [engine, other] in standings.roster.format.pairings(standings.results.len()) {
        let results = &standings.results[engine][other];
        if results.count() > 0 {
            table.push([
                standings.name(engine).to_owned(),
                standings.name(other).to_owned(),
                difference(results),
                percent(results),
                record(results),
                results.pairs.map(|count| count.to_string()).join(" "),
            ]);
        }
    }
    table
}

pub fn usage(standings: &Standings, summary: &Summary) -> TextTable {
    let headings = [
        "Engine",
        "Build",
        "Time",
        "A move",
        "Longest",
        "CPU, own turn",
        "CPU, opponent's",
        "Memory",
    ];
    let mut table = TextTable::new(headings, &[0, 1]);
    let seconds = |millis: u64| format!("{:.1} s", millis as f64 / 1000.0);
    for row in &summary.rows {
        let Usage { builds, moves, millis, longest, memory, cpu, .. } =
            &standings.usage[row.engine];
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
            row.name.clone(),
            builds,
            seconds(*millis),
            format!("{} ms", millis / moves.max(&1)),
            format!("{longest} ms"),
            cpu.map_or("-".to_owned(), |cpu| seconds(cpu.own_turn)),
            cpu.map_or("-".to_owned(), |cpu| seconds(cpu.opponents_turn)),
            if *memory == 0 { "-".to_owned() } else { format!("{} MB", memory.div_ceil(1 << 20)) },
        ]);
    }
    table
}

/// Each engine's forfeits by kind, with the first as an example. `None` if there were none.
pub fn forfeits(standings: &Standings, summary: &Summary) -> Option<TextTable> {
    let mut table = TextTable::new(["Engine", "Forfeits", "The first of them"], &[0, 1, 2]);
    for row in &summary.rows {
        for (reason, forfeits) in &standings.forfeits[row.engine] {
            let (game, detail) = &forfeits.first;
            let count = format!("{} {}", forfeits.count, reason.name());
            table.push([row.name.clone(), count, format!("game {game}: {detail}")]);
        }
    }
    summary.rows.iter().any(|row| row.forfeits > 0).then_some(table)
}

/// The tables that follow the standings in the terminal.
pub fn details(standings: &Standings, summary: &Summary) -> Vec<TextTable> {
    let engines = summary.rows.len();
    let tables = [
        (engines <= MOST_ENGINES_FOR_CROSSTABLE).then(|| crosstable(standings, summary)),
        (engines <= MOST_ENGINES_FOR_PAIRINGS).then(|| pairings(standings)),
        Some(usage(standings, summary)),
        forfeits(standings, summary),
    ];
    tables.into_iter().flatten().filter(|_| standings.games() > 0).collect()
}

/// One line for the progress bar: the score of a match, or the leaders of a larger field.
pub fn running_score(standings: &Standings) -> String {
    if let [first, _] = &standings.roster.field[..] {
        let results = &standings.results[0][1];
        let test = sprt_state(standings).map_or_else(String::new, |state| state + "  ");
        return format!("{test}{} {}  Elo {}", first.name, record(results), difference(results));
    }
    let totals = (0..standings.results.len()).map(|engine| (engine, standings.total(engine)));
    let mut totals = Vec::from_iter(totals.filter(|(_, total)| total.count() > 0));
    totals.sort_by(|(_, a), (_, b)| b.score().unwrap_or(0.0).total_cmp(&a.score().unwrap_or(0.0)));
    let leaders = totals.iter().take(MOST_ENGINES_IN_PROGRESS);
    Vec::from_iter(
        leaders.map(|(engine, total)| format!("{} {}", standings.name(*engine), percent(total))),
    )
    .join("  ")
}
