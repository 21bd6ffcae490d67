//! What `fivefold serve` refuses, and when it stops thinking. The page itself is tested in `tests/browser`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::Folder;

struct Server {
    process: Child,
    host: String,
}

impl Server {
    fn start(arguments: &[&str]) -> Server {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fivefold"));
        command
            .args(["serve", "--no-open", "--port", "0"])
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let (mut process, mut line) = (command.spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Server { process, host: line.rsplit('/').nth(1).unwrap().to_owned() }
    }

    /// `OWN` stands for the server's own host and port.
    fn send(&self, request: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        stream
            .write_all(request.replace("OWN", &self.host).replace('\n', "\r\n").as_bytes())
            .unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn post(&self, call: &str, body: Value) -> Value {
        let length = body.to_string().len();
        let response = self.send(&format!("POST /api/{call} HTTP/1.1\nHost: OWN\nConnection: close\nContent-Length: {length}\n\n{body}"));
        serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn it_answers_only_its_own_page_and_serves_only_what_is_embedded() {
    let server = Server::start(&[]);
    assert!(server.host.starts_with("127.0.0.1:"));
    for (start, headers, status) in [
        ("GET /", "Host: OWN", 200),
        ("POST /api/given", "Host: OWN\nOrigin: http://OWN", 200),
        ("GET /", "Host: board.example", 403),
        ("GET /", "Host: 127.0.0.1.example:80", 403),
        ("POST /api/given", "Host: OWN\nOrigin: http://board.example", 403),
        ("POST /api/given", "Host: OWN\nOrigin: http://127.0.0.1:1", 403),
        ("POST /api/given", "Host: OWN\nOrigin: null", 403),
        ("GET /api/given", "Host: OWN", 404),
        ("POST /api/replace/1", "Host: OWN\nOrigin: http://board.example", 403),
        ("GET /../Cargo.toml", "Host: OWN", 404),
        ("POST /api/session/1", "Host: OWN\nContent-Length: 9000000000", 413),
        ("POST /api/think/1/1", "Host: OWN\nContent-Length: 2000000", 413),
    ] {
        let response = server.send(&format!("{start} HTTP/1.1\n{headers}\nConnection: close\n\n"));
        assert!(
            response.starts_with(&format!("HTTP/1.1 {status}")),
            "{start} {headers}: {response}"
        );
    }
    assert!(server.post("session/1", json!({ "ask": 3 }))["error"].is_string());
    let port = server.host.rsplit(':').next().unwrap();
    Folder::new()
        .fail(&format!("serve --no-open --port {port}"), &format!("cannot listen on port {port}"));
    Folder::new().fail("serve --no-open none.sgf", "cannot read none.sgf");
}

#[test]
fn a_search_ends_once_its_page_asks_for_no_more_reports() {
    let server = Server::start(&[]);
    let job = json!({ "job": "analyze", "game": "#rule=freestyle&moves=c4e5d7", "lines": 1, "excluded": [] });
    let report = server.post("think/1/1", job);
    assert!(report.get("progress").is_some(), "{report}");
    std::thread::sleep(Duration::from_secs(5));
    // The last progress comes first.
    let reports = [(); 2].map(|()| server.post("report/1/1", Value::Null));
    assert!(reports[1]["done"]["lines"][0]["pv"].is_array(), "{reports:?}");
}

/// The server, on whose page 1 the file is open and has had this edit at its start.
fn edit_given(folder: &Folder, name: &str, edit: Value) -> Server {
    let server = Server::start(&[folder.0.path().join(name).to_str().unwrap()]);
    let (file, step) = (
        server.post("given", Value::Null),
        json!({ "at": { "game": 0, "line": "" }, "edit": edit }),
    );
    let request = json!({ "ask": "view", "source": { "file": file }, "known": 0, "steps": [step] });
    assert_eq!(server.post("session/1", request)["refusals"], json!([]));
    server
}

#[test]
fn it_saves_to_its_file_unless_someone_else_has_changed_that() {
    let folder = Folder::new();
    folder.write("mine.sgf", "(;B[hh])");
    let server = edit_given(&folder, "mine.sgf", json!({ "moves": ["a1"] }));
    folder.write("mine.sgf", "(;B[hh]C[theirs])");
    assert_eq!(server.post("save/1", Value::Null)["reply"], "changed");
    assert_eq!(server.post("save/2", Value::Null)["reply"], "lost");
    assert!(folder.read("mine.sgf").contains("theirs"));
    for (call, contents) in [("save/1", "(;B[hh])"), ("replace/1", "(;B[hh]C[theirs])")] {
        folder.write("mine.sgf", contents);
        assert_eq!(server.post(call, Value::Null)["reply"], "file");
        assert_eq!(folder.json("show mine.sgf --line a1")["nodes"], 2);
    }
}

#[test]
fn it_never_saves_less_than_its_file_or_its_page_holds() {
    let folder = Folder::new();
    let comment = json!({ "comment": { "text": "mine", "was": "", "run": 1 } });
    for (name, contents, cause) in [
        ("list.txt", "h8 i9", "cannot hold comments"),
        ("cut.sgf", "(;B[hh])(;B[hh];W[zz])", "not read whole"),
    ] {
        folder.write(name, contents);
        let reply = edit_given(&folder, name, comment.clone()).post("replace/1", Value::Null);
        assert!(reply["error"].as_str().is_some_and(|error| error.contains(cause)), "{reply}");
        assert_eq!(folder.read(name), contents);
    }
}
