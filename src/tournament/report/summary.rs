//! One league's results as data and as sentences, shared by the terminal, the pages and the exports.

use serde_json::{Value, json};

use super::standings::{Load, Standings};
use crate::io::text::counted;
use crate::tournament::journal::roster::{Absence, Roster};
use crate::tournament::plan::schedule::Format;
use crate::tournament::plan::terms::MAX_PAIRS;
use crate::tournament::stats::{Decision, Estimate, Ratings, Results};

/// Processor time is remarked on from this many milliseconds, and from these shares of the clock's time.
const NOTABLE_MILLIS: f64 = 200.0;
const PONDERING_SHARE: f64 = 0.25;
const SEVERAL_PROCESSORS_SHARE: f64 = 1.25;

pub struct Summary {
    pub league: Option<String>,
    /// The user's title, or else the league's name.
    pub title: Option<String>,
    /// The rule, the board and the number of games.
    pub outline: String,
    /// The best engine comes first. One that is absent and has no games has no row.
    pub rows: Vec<Row>,
    pub absent: Vec<(String, Absence)>,
    pub notes: Vec<String>,
    pub is_finished: bool,
    /// Whether the ratings are on the scale of some anchor, rather than differences.
    pub is_anchored: bool,
    sprt: Value,
}

pub struct Row {
    /// Its place in the field.
    pub engine: usize,
    /// From 1. Engines of equal rating share it, and one without a rating has none.
    pub rank: Option<usize>,
    pub name: String,
    pub rating: Option<Estimate>,
    /// Its rating was given, or it is the engine that the only other one is rated against.
    pub is_anchor: bool,
    pub total: Results,
    pub forfeits: u64,
}

impl Row {
    /// What the rows are ordered by. Ratings that differ only by rounding errors are equal in it.
    fn merit(&self) -> Option<i64> {
        self.rating.map(|rating| (1000.0 * rating.elo).round() as i64)
    }

    /// The rating and the ends of its interval, to a tenth. What is unknown or infinite is `None`.
    pub fn elo_and_interval(&self) -> [Option<f64>; 3] {
        let numbers =
            self.rating.map_or([f64::NAN; 3], |rating| [rating.elo, rating.low, rating.high]);
        // Adding zero turns a negative zero into a plain one.
        numbers.map(|elo| elo.is_finite().then(|| (10.0 * elo).round() / 10.0 + 0.0))
    }

    fn json(&self) -> Value {
        let ([elo, low, high], [losses, draws, wins]) = (self.elo_and_interval(), self.total.games);
        json!({
            "rank": self.rank, "name": self.name, "elo": elo, "low": low, "high": high, "anchor": self.is_anchor,
            "games": self.total.count(), "points": self.total.points(), "score": self.total.score(),
            "wins": wins, "draws": draws, "losses": losses, "forfeits": self.forfeits,
        })
    }
}

impl Summary {
    pub fn new(standings: &Standings) -> Summary {
        let Roster { field, terms, league, title, .. } = &standings.roster;
        let totals = Vec::from_iter((0..field.len()).map(|engine| standings.total(engine)));
        let playing = Vec::from_iter((0..field.len()).filter(|&engine| totals[engine].count() > 0));
        let given = |engine: usize| field[engine].rating.filter(|_| totals[engine].count() > 0);
        let mut anchors = Vec::from_iter((0..field.len()).map(given));
        let is_anchored = anchors.iter().any(Option::is_some);
        if let ([_, second], false) = (&playing[..], is_anchored) {
            anchors[*second] = Some(0.0);
        }
        let mut ratings = Ratings::fit(&standings.results, &anchors);
        if let [a, b] = playing[..] {
            rate_by_pairing(&mut ratings, &anchors, standings, [a, b]);
            rate_by_pairing(&mut ratings, &anchors, standings, [b, a]);
        }

        let row = |engine: usize| Row {
            engine,
            rank: None,
            name: field[engine].name.clone(),
            rating: ratings.players[engine],
            is_anchor: anchors[engine].is_some(),
            total: totals[engine],
            forfeits: standings.forfeits[engine].values().map(|forfeits| forfeits.count).sum(),
        };
        let has_row =
            |&engine: &usize| totals[engine].count() > 0 || field[engine].absence.is_none();
        let mut rows = Vec::from_iter((0..field.len()).filter(has_row).map(row));
        rows.sort_by(|a, b| b.merit().cmp(&a.merit()).then_with(|| a.name.cmp(&b.name)));

        let merits = Vec::from_iter(rows.iter().map(Row::merit));
        for row in rows.iter_mut().filter(|row| row.rating.is_some()) {
            row.rank = Some(1 + merits.iter().filter(|&&other| other > row.merit()).count());
        }

        let mut notes = Vec::from_iter(lead(standings, &rows));
        if standings.games() > 0 {
            let [black, white, drawn] = standings.outcomes;
            let basis = basis(&rows, is_anchored);
            notes.push(format!(
                "Black won {black}, White won {white}, and {drawn} were drawn. {basis}"
            ));
        }
        if ratings.padded && playing.len() > 2 {
            notes.push("Some engines won all their games against the rest, so the gap between them may be wider than the ratings show.".to_owned());
        }
        notes.extend(remarks(standings));
        notes.extend(sprt_sentence(standings));

        let (games, planned) = (standings.games(), standings.planned());
        let is_finished = standings.is_finished();
        let has_end = !is_finished && standings.roster.pairs < MAX_PAIRS;
        let played = if has_end { format!("{games} of {planned}") } else { games.to_string() };
        let swap2 = if terms.swap2 { " with Swap2" } else { "" };
        let absent =
            field.iter().filter_map(|member| Some((member.name.clone(), member.absence.clone()?)));
        Summary {
            league: league.clone(),
            title: title.clone().or(league.clone()),
            outline: format!("{} {}{swap2}, {played} games", terms.rule, terms.size),
            rows,
            absent: absent.collect(),
            notes,
            is_finished,
            is_anchored,
            sprt: sprt_json(standings),
        }
    }

    /// The title, if there is one, and the outline.
    pub fn heading(&self) -> String {
        let title = self.title.as_ref().map(|title| format!("{title}: "));
        title.unwrap_or_default() + &self.outline
    }

    /// The names of the engines that share the first place. There are none before the first game.
    pub fn leaders(&self) -> Vec<String> {
        self.rows.iter().filter(|row| row.rank == Some(1)).map(|row| row.name.clone()).collect()
    }

    /// A sentence for each engine that does not play.
    pub fn absences(&self) -> Vec<String> {
        let sentence = |(name, Absence { cause, declines }): &(String, Absence)| match declines {
            true => format!("{name} declined to play: {cause}."),
            false => format!("{name} cannot start: {cause}."),
        };
        self.absent.iter().map(sentence).collect()
    }

    pub fn json(&self) -> Value {
        let absent = self.absent.iter().map(|(name, Absence { cause, declines })| {
            json!({ "name": name, "cause": cause, "declines": declines })
        });
        json!({
            "name": self.league,
            "title": self.title,
            "games": self.rows.iter().map(|row| row.total.count()).sum::<u64>() / 2,
            "finished": self.is_finished,
            "standings": Value::from_iter(self.rows.iter().map(Row::json)),
            "absent": Value::from_iter(absent),
            "sprt": self.sprt,
            "notes": self.notes,
        })
    }
}

/// Of two engines, the rated one takes the interval of their pairing, so that a page shows only one.
fn rate_by_pairing(
    ratings: &mut Ratings,
    anchors: &[Option<f64>],
    standings: &Standings,
    [rated, anchor]: [usize; 2],
) {
    let difference =
        Estimate::of(&standings.results[rated][anchor]).filter(|own| own.elo.is_finite());
    if let (None, Some(base), Some(Estimate { elo, low, high })) =
        (anchors[rated], anchors[anchor], difference)
    {
        ratings.players[rated] =
            Some(Estimate { elo: base + elo, low: base + low, high: base + high });
    }
}

fn basis(rows: &[Row], is_anchored: bool) -> String {
    let anchors =
        Vec::from_iter(rows.iter().filter(|row| row.is_anchor).map(|row| row.name.as_str()));
    match (anchors.join(", "), is_anchored) {
        (anchors, true) => format!("Ratings are anchored by the given ones of {anchors}."),
        (anchors, false) if anchors.is_empty() => {
            "Ratings are relative to the engines' mean.".to_owned()
        }
        (anchor, false) => format!("The rating is the whole difference from {anchor}."),
    }
}

/// Says whether their own games tell the best two apart. In a gauntlet, only the first engine has met all others.
fn lead(standings: &Standings, rows: &[Row]) -> Option<String> {
    let first = rows.first()?;
    let is_rival = |row: &&Row| {
        standings.roster.format != Format::Gauntlet || first.engine == 0 || row.engine == 0
    };
    let second = rows[1..].iter().find(is_rival)?;
    let estimate = Estimate::of(&standings.results[first.engine][second.engine]);
    let (first, second) = (&first.name, &second.name);
    Some(match estimate.is_some_and(|estimate| estimate.low > 0.0) {
        true => format!("{first} is stronger than {second}, with 95% confidence."),
        false if standings.games() == 0 => return None,
        false => format!(
            "It is not certain that {first} is stronger than {second}: their games could be chance."
        ),
    })
}

/// What a reader should know before trusting the standings.
fn remarks(standings: &Standings) -> Vec<String> {
    let mut remarks = Vec::new();
    for (member, usage) in standings.roster.field.iter().zip(&standings.usage) {
        let name = &member.name;
        if usage.builds.len() > 1 {
            let builds = usage.builds.len();
            remarks
                .push(format!("Warning: the games of {name} are from {builds} different builds."));
        }
        let [own, opponents] = usage.loads;
        let is_over = |Load { cpu, clock }, share: f64| {
            cpu >= NOTABLE_MILLIS && clock > 0.0 && cpu / clock > share
        };
        if is_over(opponents, PONDERING_SHARE) {
            let seconds = usage.cpu.unwrap_or_default().opponents_turn as f64 / 1000.0;
            remarks.push(format!(
                "{name} thought on its opponents' time, for {seconds:.1} s of processor time."
            ));
        }
        if is_over(own, SEVERAL_PROCESSORS_SHARE) {
            let processors = own.cpu / own.clock;
            remarks.push(format!(
                "{name} used {processors:.1} processors on average while it thought."
            ));
        }
    }
    if standings.uncounted > 0 {
        let games = counted(standings.uncounted as usize, "game");
        let withdrawn = standings.roster.withdrawn.iter().map(|member| member.name.as_str());
        remarks.push(match Vec::from_iter(withdrawn).join(", ") {
            names if names.is_empty() => {
                format!("The standings leave out {games} of engines that are no longer paired.")
            }
            names => format!("The standings leave out {games}. Withdrawn: {names}."),
        });
    }
    remarks
}

pub fn sprt_state(standings: &Standings) -> Option<String> {
    let sprt = standings.roster.sprt?;
    let [lower, upper] = sprt.bounds();
    Some(format!("LLR {:.2} ({lower:.2}, {upper:.2})", sprt.llr(standings.results[0][1].pairs)))
}

fn sprt_sentence(standings: &Standings) -> Option<String> {
    let (sprt, state) = standings.roster.sprt.zip(sprt_state(standings))?;
    let verdict = match standings.decision {
        Some(Decision::H1) => "H1 accepted",
        Some(Decision::H0) => "H0 accepted",
        None if standings.games() > 0 && standings.is_finished() => {
            "undecided, and it needs more pairs or a larger book"
        }
        None => "undecided",
    };
    let (name, elo0, elo1) = (standings.name(0), sprt.elo0, sprt.elo1);
    Some(format!("SPRT of {name} (H0 {elo0:+} Elo, H1 {elo1:+} Elo): {verdict}, {state}"))
}

fn sprt_json(standings: &Standings) -> Value {
    let Some(sprt) = standings.roster.sprt else { return Value::Null };
    let verdict = match standings.decision {
        Some(Decision::H1) => "H1",
        Some(Decision::H0) => "H0",
        None => "undecided",
    };
    let pairs = standings.results[0][1].pairs;
    json!({
        "verdict": verdict, "engine": standings.name(0), "elo0": sprt.elo0, "elo1": sprt.elo1,
        "llr": sprt.llr(pairs), "bounds": sprt.bounds(), "pairs": pairs,
    })
}
