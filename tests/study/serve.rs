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
    fn start() -> Server {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fivefold"));
        command
            .args(["serve", "--no-open", "--port", "0"])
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
    let server = Server::start();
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
        ("GET /../Cargo.toml", "Host: OWN", 404),
        ("POST /api/desk/1", "Host: OWN\nContent-Length: 9000000000", 413),
        ("POST /api/think/1/1", "Host: OWN\nContent-Length: 2000000", 413),
    ] {
        let response = server.send(&format!("{start} HTTP/1.1\n{headers}\nConnection: close\n\n"));
        assert!(
            response.starts_with(&format!("HTTP/1.1 {status}")),
            "{start} {headers}: {response}"
        );
    }
    assert!(server.post("desk/1", json!({ "ask": 3 }))["error"].is_string());
    let port = server.host.rsplit(':').next().unwrap();
    Folder::new()
        .fail(&format!("serve --no-open --port {port}"), &format!("cannot listen on port {port}"));
    Folder::new().fail("serve --no-open none.sgf", "cannot read none.sgf");
}

#[test]
fn a_search_ends_once_its_page_asks_for_no_more_news() {
    let server = Server::start();
    let game = json!({ "rule": 0, "size": 15, "set_up": [[], []], "first": "black", "moves": ["c4", "e5", "d7"] });
    let news = server
        .post("think/1/1", json!({ "job": "analyze", "game": game, "lines": 1, "excluded": [] }));
    assert!(news.get("progress").is_some(), "{news}");
    std::thread::sleep(Duration::from_secs(5));
    assert!(server.post("news/1/1", Value::Null)["result"]["lines"][0]["pv"].is_array());
}
