//! The board on loopback. It serves what is embedded, and reads and writes only the file that it was given.

mod guard;
mod page;
mod subject;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use oxhttp::model::header::{CONNECTION, HeaderValue};
use oxhttp::model::{Body, Method, Request, Response, StatusCode};
use oxhttp::{ListeningServer, Server};

use self::guard::Refusal;
use self::page::Pages;
pub use self::subject::Subject;
use crate::job::progress::note;
use crate::pages::assets;
use crate::session::{MAX_FILE_BYTES, Reply};

/// A browser keeps a page's games under its address, so that should stay the same.
const USUAL_PORT: u16 = 5505;
const MAX_CONNECTIONS: usize = 256;
/// A file comes as Base64, and its steps come with it.
const MAX_FILE_REQUEST_BYTES: u64 = (MAX_FILE_BYTES * 4 / 3).next_multiple_of(20 << 20);
const MAX_REQUEST_BYTES: u64 = 1 << 20;
const JSON: &str = "application/json";
const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct Site {
    port: u16,
    subject: Subject,
    pages: Pages,
}

/// Starts to listen, and returns the server with its address.
pub fn start(subject: Subject, port: Option<u16>) -> Result<(ListeningServer, String)> {
    let free = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr();
    let address = match port {
        Some(port) => free(port).with_context(|| format!("cannot listen on port {port}; choose another with --port"))?,
        None => free(USUAL_PORT).or_else(|_| {
            note(&format!("note: port {USUAL_PORT} is busy, so this board has another, and does not see the games kept there"));
            free(0)
        })?,
    };
    let site = Arc::new(Site { port: address.port(), subject, pages: Pages::default() });
    let server = Server::new(move |request| site.respond(request));
    let server = server.bind(address).with_max_concurrent_connections(MAX_CONNECTIONS).spawn();
    Ok((
        server.with_context(|| format!("cannot listen on {address}"))?,
        format!("http://{address}/"),
    ))
}

impl Site {
    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let mut response = Response::builder();
        let (kind, body) = self.route(request).unwrap_or_else(|Refusal(status, why)| {
            // The rest of the request is never read, so the connection cannot serve another.
            *request.body_mut() = Body::empty();
            request.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
            response = Response::builder().status(status).header(CONNECTION, "close");
            (JSON, Reply::text_of(Err(anyhow!(why))).into())
        });
        let headers = [
            ("content-type", kind),
            ("content-security-policy", POLICY),
            ("x-content-type-options", "nosniff"),
            ("cross-origin-resource-policy", "same-origin"),
            ("cache-control", "no-cache"),
        ];
        let response = headers
            .into_iter()
            .fold(response, |response, (name, value)| response.header(name, value));
        response.body(body).expect("the headers are valid")
    }

    fn route(&self, request: &mut Request<Body>) -> Result<(&'static str, Body), Refusal> {
        guard::ensure_own(request, self.port)?;
        let (path, is_post) = (request.uri().path().to_owned(), request.method() == Method::POST);
        let not_found = || Refusal(StatusCode::NOT_FOUND, "there is no such page".to_owned());
        let limit = if is_post && path.starts_with("/api/session/") {
            MAX_FILE_REQUEST_BYTES
        } else {
            MAX_REQUEST_BYTES
        };
        let body = guard::text(request, limit)?;
        let Some(call) = path.strip_prefix("/api/").filter(|_| is_post) else {
            let name = if path == "/" { self.subject.first_page() } else { &path[1..] };
            let (kind, text) = assets::content_type(name)
                .zip(assets::text(name))
                .filter(|_| request.method() == Method::GET)
                .ok_or_else(not_found)?;
            return Ok((kind, text.into()));
        };
        let number = |text: &str| text.parse::<u64>().map_err(|_| not_found());
        let reply = match Vec::from_iter(call.split('/'))[..] {
            ["given"] => self.subject.file(None),
            ["given", game] => self.subject.file(Some(number(game)?)),
            ["tournament"] => self.subject.tournament(),
            [verb @ ("session" | "save" | "replace"), page] => {
                self.pages.get(number(page)?).map(|page| match verb {
                    "session" => page.session().answer(&body),
                    _ => Reply::text_of(self.subject.save(&mut page.session(), verb == "replace")),
                })
            }
            [verb @ ("think" | "report" | "stop"), page, job] => {
                let job = number(job)?;
                self.pages.get(number(page)?).and_then(|page| match verb {
                    "think" => page.think(job, &body),
                    "report" => page.report(job),
                    _ => Ok(page.stop(job)),
                })
            }
            _ => return Err(not_found()),
        };
        let reply = reply.unwrap_or_else(|error| Reply::text_of(Err(error)));
        Ok((JSON, reply.into()))
    }
}
