//! A session and a thinker as the page speaks to them. The server and the WebAssembly module both offer this.

use std::path::Path;

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::archive::{Archive, Exploring, Holdings};
use super::defaults::{Menu, menu};
use super::export::Extent;
use super::puzzle_jobs::sgf_of;
use super::request::{Cursor, Edit, EditStep, File, Look, Mode, Source};
use super::state::Session;
use super::thinker::{Job, Report, Thinker};
use super::view::View;
use super::view::explorer::{self, ExplorerView};
use super::view::mistakes;
use crate::error::{Setting, worded};
use crate::game::Rule;
use crate::study::Puzzle;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "ask", rename_all = "snake_case")]
pub(super) enum Request {
    Menu,
    View(Box<Update>),
    Export {
        extension: String,
        encoding: Option<String>,
    },
    /// Our own set of puzzles for a rule.
    Puzzles {
        rule: Rule,
    },
    /// The jobs that search a player's games for puzzles. An empty name stands for everyone.
    PuzzleJobs {
        player: String,
    },
    /// These become the explorer's games, in place of any others.
    Explore {
        files: Vec<File>,
    },
    /// One of the games that the explorer's last view listed.
    ListedGame {
        index: usize,
    },
}

/// Brings the session up to date with the steps that the page has stored.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Update {
    /// If it is given, the session is opened anew.
    source: Option<Source>,
    /// How many steps the session has made already.
    known: usize,
    /// A step that was refused or superseded is null.
    steps: Vec<Option<EditStep>>,
    /// For a session that is opened anew: where the page was.
    cursor: Option<Cursor>,
    /// The index in `steps` of an edit that the cursor should follow.
    follow: Option<usize>,
    look: Option<Look>,
    exploring: Option<Exploring>,
    /// In milliseconds since 1970.
    #[serde(default)]
    now: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum Reply {
    Menu(Menu),
    /// Each refusal has the index of its step. The explorer's view needs its games, and the Analyse tab.
    View {
        view: Box<View>,
        refusals: Vec<(usize, String)>,
        explorer: Option<Box<ExplorerView>>,
    },
    Holdings(Holdings),
    Jobs {
        jobs: Vec<Job>,
    },
    /// Something for the page to open, and where in it to look.
    Source {
        source: Source,
        look: Look,
    },
    /// `saved` is the edit to make once the file has been written. A file that the server has written has no `base64`.
    File {
        base64: String,
        notes: Vec<String>,
        saved: Edit,
    },
    /// Someone else has changed the file that was to be replaced.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only the server has a file that can change")
    )]
    Changed,
    /// The back end no longer has the session, so the page must open it anew.
    Lost,
    Error {
        error: String,
    },
}

impl Reply {
    pub fn text_of(outcome: Result<Reply>) -> String {
        let reply =
            outcome.unwrap_or_else(|error| Reply::Error { error: worded(&error, setting_name) });
        serde_json::to_string(&reply).expect("a reply is plain data")
    }
}

/// What the page calls a setting.
pub fn setting_name(setting: Setting) -> &'static str {
    match setting {
        Setting::Encoding => "the Encoding list under Open",
        Setting::OutputEncoding => "the Encoding list under Save",
        Setting::Rule => "the list of rules under Analyse",
        other => other.name(),
    }
}

/// What one page has open.
#[derive(Default)]
pub struct JsonSession {
    session: Option<Session>,
    archive: Option<Archive>,
}

impl JsonSession {
    pub(crate) fn session(&mut self) -> Option<&mut Session> {
        self.session.as_mut()
    }

    /// Takes a request and gives its reply, both as JSON.
    pub fn answer(&mut self, request: &str) -> String {
        let request = serde_json::from_str(request).context("the request is not understood");
        Reply::text_of(request.and_then(|request| self.obey(request)))
    }

    fn obey(&mut self, request: Request) -> Result<Reply> {
        match request {
            Request::Menu => Ok(Reply::Menu(menu())),
            Request::View(update) => self.update(*update),
            Request::Puzzles { rule } => {
                let name =
                    if rule == Rule::Renju { "Renju puzzles.sgf" } else { "Gomoku puzzles.sgf" };
                let file = File::of_text(name, &sgf_of(&Puzzle::shipped(rule)));
                Ok(Reply::Source { source: Source::File(file), look: Look::Mode(Mode::Train) })
            }
            Request::PuzzleJobs { player } => Ok(match self.session() {
                Some(session) => Reply::Jobs { jobs: mistakes::jobs(session, &player) },
                None => Reply::Lost,
            }),
            Request::Explore { files } => {
                let (archive, holdings) = Archive::read(&files, setting_name)?;
                self.archive = Some(archive);
                Ok(Reply::Holdings(holdings))
            }
            Request::ListedGame { index } => match &self.archive {
                Some(archive) => {
                    let (source, look) = archive.listed_game(index)?;
                    Ok(Reply::Source { source, look })
                }
                None => Ok(Reply::Lost),
            },
            Request::Export { extension, encoding } => {
                let Some(session) = self.session() else { return Ok(Reply::Lost) };
                let name = Path::new("game").with_extension(extension);
                let file =
                    session.export(&name, encoding.as_deref(), Extent::Tree, setting_name)?;
                Ok(Reply::File {
                    base64: STANDARD.encode(file.bytes),
                    notes: file.notes,
                    saved: file.saved,
                })
            }
        }
    }

    fn update(
        &mut self,
        Update { source, known, steps, cursor, follow, look, exploring, now }: Update,
    ) -> Result<Reply> {
        if let Some(source) = source {
            self.session = Some(Session::open(source)?);
            self.archive.iter_mut().for_each(Archive::forget_library);
        }
        let Some(session) = self.session.as_mut().filter(|session| session.steps.len() == known)
        else {
            return Ok(Reply::Lost);
        };
        let (mut bookmark, mut refusals) =
            (cursor.unwrap_or_else(|| session.bookmark()), Vec::new());
        for (index, step) in steps.into_iter().enumerate() {
            let Some(step) = step else {
                session.skip();
                continue;
            };
            let is_followed = follow == Some(index);
            if is_followed {
                session.resume(bookmark.clone());
            }
            match session.apply(step) {
                Ok(()) if is_followed => bookmark = session.bookmark(),
                Ok(()) => {}
                Err(error) => refusals.push((index, worded(&error, setting_name))),
            }
        }
        session.resume(bookmark);
        session.now = now;
        // Steps that are only replayed have been told of before.
        if known == 0 && follow.is_none() {
            session.clear_messages();
        }
        if let Some(look) = look {
            session.look(look)?;
        }
        let view = Box::new(session.view(setting_name)?);
        let asked =
            exploring.filter(|_| view.cursor.mode == Mode::Analyse).zip(self.archive.as_mut());
        let explorer = asked.map(|(asked, archive)| explorer::view(session, archive, &asked));
        Ok(Reply::View { view, refusals, explorer: explorer.transpose()?.map(Box::new) })
    }
}

impl Thinker {
    /// Runs a job that is JSON. Its progress and its result are JSON reports.
    pub fn answer(
        &mut self,
        job: &str,
        report: &(dyn Fn(String) + Sync),
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> String {
        let text = |report: Report| serde_json::to_string(&report).expect("a report is plain data");
        let progress = |found| report(text(Report::Progress(Some(found))));
        let job = serde_json::from_str(job).context("the job is not understood");
        text(job.and_then(|job| self.run(job, &progress, should_stop)).into())
    }
}
