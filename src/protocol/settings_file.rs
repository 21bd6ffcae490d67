//! The brain's settings file, which has a `key value` on each line.

use std::path::Path;

use super::settings::Settings;
use crate::io::text;

const MAX_FILE_BYTES: u64 = 1 << 16;

fn is_separator(character: char) -> bool {
    character == '=' || character.is_whitespace()
}

/// A `#` begins a comment, except inside the name of a file: there it must stand alone, outside quotes.
fn without_comment(line: &str) -> &str {
    let key = line.trim_start().split(is_separator).next().unwrap_or_default();
    let names_file = ["log", "database"].iter().any(|name| key.eq_ignore_ascii_case(name));
    let begins_comment = |&at: &usize| {
        let (before, after) = (&line[..at], &line[at + 1..]);
        let stands_alone = before.ends_with(char::is_whitespace)
            && after.chars().next().is_none_or(char::is_whitespace);
        !names_file || stands_alone && before.matches('"').count().is_multiple_of(2)
    };
    line.match_indices('#').map(|(at, _)| at).find(begins_comment).map_or(line, |at| &line[..at])
}

impl Settings {
    /// Applies a file of `key value` lines, if it exists, and returns what was wrong with it.
    pub fn read_file(&mut self, path: &Path) -> Vec<String> {
        let text = match path.exists().then(|| text::read_file(path, MAX_FILE_BYTES)).transpose() {
            Ok(text) => text.unwrap_or_default(),
            Err(error) => return vec![format!("{error:#}")],
        };
        let mut complaints = Vec::new();
        for (number, line) in (1..).zip(text::lines(&text)) {
            let line = without_comment(line).trim();
            if line.is_empty() {
                continue;
            }
            let (key, value) = line.split_once(is_separator).unwrap_or((line, ""));
            let (key, value) = (key.to_ascii_lowercase(), value.trim_start_matches(is_separator));
            let file = || Some(path.with_file_name("").join(value.trim_matches('"')));
            match key.as_str() {
                "log" => self.log = file(),
                "database" => self.database = file(),
                _ => {
                    if let Err(error) = self.set(&key, value) {
                        complaints.push(format!(
                            "{} line {number}: {key:?} is ignored: {error}",
                            path.display()
                        ));
                    }
                }
            }
        }
        complaints
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_may_follow_a_setting() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut settings) = (folder.path().join("cfg"), Settings::default());
        std::fs::write(&path, "thread_num 4  # all cores\nlevel=3#weak\nlog game #1.log # traffic")
            .unwrap();
        assert_eq!(settings.read_file(&path), [""; 0]);
        assert_eq!((settings.threads, settings.level.to_string()), (4, "3".to_owned()));
        assert_eq!(settings.log, Some(folder.path().join("game #1.log")));
    }
}
