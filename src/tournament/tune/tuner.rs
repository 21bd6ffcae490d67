//! Plays a brain against itself with nudged values, and follows the winners.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use rand::prelude::*;
use serde_json::{Value, json};

use super::journal::{self, Pair, Settings};
use super::parameter::Parameter;
use crate::game::Colour;
use crate::io::draft;
use crate::io::text::counted;
use crate::job::interrupt;
use crate::job::progress::{note, progress_bar};
use crate::job::table::TextTable;
use crate::pages::{ValuePath, report};
use crate::tournament::journal::file::Journal;
use crate::tournament::journal::folder::{JOURNAL, Lock, REPORT};
use crate::tournament::journal::roster::Member;
use crate::tournament::plan::books::{self, Begun};
use crate::tournament::plan::config::{BUILT_IN_BOOK, Config};
use crate::tournament::plan::league::League;
use crate::tournament::plan::terms::{Conditions, ensure_same};
use crate::tournament::play::entrant::{Entrant, Programs};
use crate::tournament::play::roll_call;
use crate::tournament::play::venue::Venue;
use crate::tournament::play::wine::Host;
use crate::tournament::play::worker::{Fixture, Worker};
use crate::tournament::stats::spsa::{Spsa, Trial};

/// A won pair first moves each value by this many steps, divided by the square root of the number of
/// pairs. A short run must move fast to cross the range, and a long one can afford to be steadier.
const RATE: f64 = 6.0;
const MAX_RATE: f64 = 0.5;
const FEW_PAIRS: u64 = 200;
const PROGRESS_LINES: u64 = 20;

pub struct Tuning {
    pub config: Config,
    pub parameters: Vec<Parameter>,
    /// Whether a changed build may go on.
    pub pool: bool,
}

pub struct Tuned {
    pub text: String,
    pub json: Value,
}

/// What the workers share.
struct State {
    spsa: Spsa,
    /// The numbers of the pairs that have been played or are under way.
    taken: HashSet<u64>,
    next: u64,
    forfeits: u64,
    first_forfeit: String,
    has_failed: bool,
}

impl State {
    fn count(&mut self, pair: &Pair) {
        self.forfeits += pair.reasons.iter().filter(|reason| reason.is_forfeit()).count() as u64;
        if self.first_forfeit.is_empty() {
            self.first_forfeit.clone_from(&pair.detail);
        }
    }
}

impl Tuning {
    fn league(&self) -> Result<League> {
        let mut config = self.config.clone();
        let Config { engine, entrants, sprt, format, pairs, .. } = &config;
        ensure!(engine.0.len() == 1 && entrants.is_none(), "tune needs exactly one --engine");
        ensure!(
            sprt.is_none() && format.is_none(),
            "the engine plays only itself, so tune has no sprt or format"
        );
        ensure!(pairs.is_some(), "--pairs must say how many pairs of games to play, such as 2000");
        for (index, Parameter { key, .. }) in self.parameters.iter().enumerate() {
            ensure!(
                self.parameters[..index].iter().all(|other| other.key != *key),
                "{key} is given twice"
            );
        }
        let terms = League::terms_of(&config);
        if config.openings.is_none()
            && !terms.swap2
            && books::built_in(terms.rule, terms.size).is_ok()
        {
            config.openings = Some(BUILT_IN_BOOK.into());
        }
        League::new(&config, &Begun::default())
    }

    /// Tunes, or resumes the tuning in `out`. If it is interrupted, the values so far are still returned.
    pub fn run(&self, out: &Path) -> Result<Tuned> {
        let (began, league) = (SystemTime::now(), self.league()?);
        league.notes.iter().for_each(|line| note(line));
        let _lock = Lock::take(out, journal::FILE_NAME, &[REPORT, JOURNAL])?;
        let (path, player) = (out.join(journal::FILE_NAME), &league.players[0]);
        let dimensions = self.parameters.iter().map(Parameter::dimension).collect();
        let start = self.parameters.iter().map(|parameter| parameter.start).collect();
        let rate = (RATE / (league.pairs as f64).sqrt()).min(MAX_RATE);
        let spsa = Spsa::new(dimensions, start, league.pairs, rate);
        let mut state = State {
            spsa,
            taken: HashSet::new(),
            next: 1,
            forfeits: 0,
            first_forfeit: String::new(),
            has_failed: false,
        };
        let settings = |inputs: &[usize]| Settings {
            parameters: self.parameters.clone(),
            terms: league.terms,
            conditions: player.conditions.without_paths(inputs),
        };
        let mut last = None;
        let whole = journal::read(&path, |pair| {
            ensure_same(&pair.settings, &settings(&pair.inputs)).with_context(|| {
                format!("cannot resume {}; choose another --out", out.display())
            })?;
            state.spsa.resume_at(pair.values.clone());
            state.taken.insert(pair.pair);
            state.count(&pair);
            last = Some(pair);
            Ok(())
        })?;

        interrupt::watch();
        let mut programs = Programs::new(out, Vec::new());
        let member = Member {
            number: 1,
            inputs: last.as_ref().map(|pair| pair.inputs.clone()),
            ..Member::default()
        };
        let mut entrant =
            Entrant::new(player, &member, programs.launch(player, &league.terms), out)?;
        let _host = Host::start(entrant.program.iter().map(|program| &program.launch));
        let venue = Venue::new(&league, out.to_owned(), self.pool);
        roll_call::call_all(vec![(&entrant, &venue)], 1)?;
        if member.inputs.is_none() {
            entrant.find_inputs(began);
        }
        ensure_present(&entrant)?;
        let program = entrant.program.as_ref().context("it has no program")?;
        if let Some(Pair { build, .. }) =
            last.filter(|pair| pair.build != program.checksum && !self.pool)
        {
            bail!(
                "cannot resume {}: the engine's build was {build}, and is now {}. --pool goes on with it",
                out.display(),
                program.checksum
            );
        }

        let run = Run {
            bar: progress_bar(state.spsa.pairs_played().min(league.pairs), league.pairs),
            shared: Mutex::new((state, Journal::open(&path, whole)?)),
            settings: settings(&program.inputs),
            inputs: &program.inputs,
            league: &league,
            entrant: &entrant,
        };
        let outcome = std::thread::scope(|scope| {
            let (run, venue) = (&run, &venue);
            let workers = (0..league.concurrency)
                .map(|number| scope.spawn(move || run.work(Worker::new(venue, number))));
            Vec::from_iter(workers)
                .into_iter()
                .try_for_each(|worker| worker.join().expect("a worker does not panic"))
        });
        run.bar.finish_and_clear();
        let tuned =
            self.publish(&league, &run.shared.lock().expect("a worker does not panic").0, out)?;
        outcome.and_then(|()| ensure_present(&entrant)).map(|()| tuned)
    }

    fn publish(&self, league: &League, state: &State, out: &Path) -> Result<Tuned> {
        let (spsa, played) = (&state.spsa, state.spsa.pairs_played());
        let (mut table, mut values) =
            (TextTable::new(["Key", "Start", "Tuned", "Range"], &[0]), json!({}));
        let (mut paths, mut notes) = (Vec::new(), Vec::new());
        for (index, (parameter, result)) in self.parameters.iter().zip(spsa.result()).enumerate() {
            let Parameter { key, start, min, max, step, .. } = parameter;
            let [start, tuned, low, high] =
                [*start, result, *min, *max].map(|value| parameter.text(value));
            values[key] = serde_json::from_str(&tuned)?;
            table.push([key.clone(), start, tuned, format!("{low} to {high}")]);
            if played > 0 && (result - min).min(max - result) < step / 4.0 {
                notes.push(format!(
                    "{key} ended at the edge of its range, so its best value may lie beyond."
                ));
            }
            let points = spsa.path().iter().map(|point| point[index]).collect();
            paths.push((
                key.as_str(),
                ValuePath { points, range: [*min, *max], labels: [low, high], result },
            ));
        }
        if played < FEW_PAIRS {
            notes.push(format!("With fewer than {FEW_PAIRS} pairs, these values may owe more to luck than to strength."));
        }
        if state.forfeits > 0 {
            notes.push(format!(
                "Forfeits count as losses, and ended {}. In the first, {}.",
                counted(state.forfeits as usize, "game"),
                state.first_forfeit
            ));
        }
        let title =
            league.title.clone().unwrap_or_else(|| format!("Tuning {}", league.players[0].name));
        let of_all =
            if played < league.pairs { format!(" of {}", league.pairs) } else { String::new() };
        let outline =
            format!("{} {}, {played}{of_all} pairs of games", league.terms.rule, league.terms.size);
        let page = out.join(REPORT);
        draft::replace(&page, report::tuning(&title, &outline, &table, &notes, &paths).as_bytes())?;
        let sentences = String::from_iter(notes.iter().map(|note| format!("{note}\n")));
        Ok(Tuned {
            text: format!(
                "{title}: {outline}\n\n{}\n{sentences}Report: {}\n",
                table.text(),
                page.display()
            ),
            json: json!({ "values": values, "pairs": played, "forfeits": state.forfeits, "notes": notes }),
        })
    }
}

fn ensure_present(entrant: &Entrant) -> Result<()> {
    match entrant.absence.get() {
        Some(absence) => bail!("the engine {:?} cannot start: {}", entrant.name, absence.cause),
        None => Ok(()),
    }
}

struct Run<'a> {
    league: &'a League,
    entrant: &'a Entrant,
    settings: Settings,
    inputs: &'a [usize],
    shared: Mutex<(State, Journal)>,
    bar: ProgressBar,
}

impl Run<'_> {
    fn with_state<T>(&self, action: impl FnOnce(&mut State, &mut Journal) -> T) -> T {
        let (state, journal) = &mut *self.shared.lock().expect("a worker does not panic");
        action(state, journal)
    }

    fn next_trial(&self) -> Option<(u64, Trial)> {
        self.with_state(|state, _| {
            let goes_on = !state.has_failed && !interrupt::has_come() && self.entrant.is_present();
            let number =
                (state.next..=self.league.pairs).find(|number| !state.taken.contains(number));
            let number = number.filter(|_| goes_on)?;
            state.next = number + 1;
            Some((number, state.spsa.trial(&mut StdRng::seed_from_u64(number))))
        })
    }

    fn work(&self, mut worker: Worker) -> Result<()> {
        while let Some((number, trial)) = self.next_trial() {
            let played = self.play_pair(&mut worker, number, &trial);
            played.inspect_err(|_| self.with_state(|state, _| state.has_failed = true))?;
        }
        Ok(())
    }

    fn play_pair(&self, worker: &mut Worker, number: u64, trial: &Trial) -> Result<()> {
        let parameters = &self.settings.parameters;
        let texts = |values: &[f64]| {
            Vec::from_iter(parameters.iter().zip(values).map(|(each, &value)| each.text(value)))
        };
        let sides = trial.sides.each_ref().map(|values| texts(values));
        let conditions: [Conditions; 2] = sides.clone().map(|values| {
            let mut conditions = self.entrant.conditions.clone();
            conditions.info.extend(parameters.iter().map(|each| each.key.clone()).zip(values));
            conditions
        });
        let opening = self.league.rounds.get(number - 1).0;
        let mut play = |opener: usize| {
            let seats = [opener, 1 - opener].map(|side| (self.entrant, &conditions[side]));
            let game =
                worker.play(&Fixture { number: 2 * number - 1 + opener as u64, seats, opening })?;
            anyhow::Ok(game.map(|game| {
                let first_sides_colour = Colour::BOTH[opener ^ game.black_seat];
                (game.winner.map_or(0.5, |winner| f64::from(winner == first_sides_colour)), game)
            }))
        };
        let Some(first) = play(0)? else { return Ok(()) };
        let Some(second) = play(1)? else { return Ok(()) };
        let games = [first.1, second.1];
        let forfeit = games.iter().find(|game| game.reason.is_forfeit());
        self.with_state(|state, journal| {
            state.spsa.learn(trial, first.0 + second.0 - 1.0);
            let pair = Pair {
                version: journal::VERSION,
                pair: number,
                opening: opening.clone(),
                sides,
                points: [first.0, second.0],
                reasons: games.each_ref().map(|game| game.reason),
                detail: forfeit.map(|game| game.detail.clone()).unwrap_or_default(),
                values: state.spsa.point().to_vec(),
                build: games[1].builds[0].clone(),
                inputs: self.inputs.to_vec(),
                settings: self.settings.clone(),
            };
            state.count(&pair);
            let values = parameters
                .iter()
                .zip(texts(&pair.values))
                .map(|(each, value)| format!("{}={value}", each.key));
            let (values, played) = (Vec::from_iter(values).join(" "), state.spsa.pairs_played());
            if self.bar.is_hidden()
                && played.is_multiple_of(self.league.pairs.div_ceil(PROGRESS_LINES))
            {
                note(&format!("{played}/{} pairs  {values}", self.league.pairs));
            }
            self.bar.set_position(played);
            self.bar.set_message(values);
            journal.append(&pair)
        })
    }
}
