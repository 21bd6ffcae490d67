//! The checks that keep other websites from using the server.

use std::io::Read;

use oxhttp::model::header::{HOST, ORIGIN};
use oxhttp::model::{Body, Request, StatusCode};

pub struct Refusal(pub StatusCode, pub String);

/// A foreign `Host` means DNS rebinding, and a foreign `Origin` means that another site's script is asking.
pub fn ensure_own(request: &Request<Body>, port: u16) -> Result<(), Refusal> {
    let is_own = |address: &str| {
        let (host, stated) = address.rsplit_once(':').unwrap_or((address, "80"));
        ["127.0.0.1", "localhost"].iter().any(|own| host.eq_ignore_ascii_case(own))
            && stated.parse() == Ok(port)
    };
    let values = |name| {
        request.headers().get_all(name).into_iter().map(|value| value.to_str().unwrap_or(""))
    };
    let has_own_host = values(HOST).all(is_own)
        && request.uri().authority().is_some_and(|address| is_own(address.as_str()));
    if has_own_host
        && values(ORIGIN).all(|origin| origin.strip_prefix("http://").is_some_and(is_own))
    {
        return Ok(());
    }
    Err(Refusal(
        StatusCode::FORBIDDEN,
        format!("this server answers only its own page, at http://127.0.0.1:{port}/"),
    ))
}

pub fn text(request: &mut Request<Body>, limit: u64) -> Result<String, Refusal> {
    let too_large =
        || Refusal(StatusCode::PAYLOAD_TOO_LARGE, format!("a request may have {} MB", limit >> 20));
    if request.body().len().is_some_and(|length| length > limit) {
        return Err(too_large());
    }
    let mut text = String::new();
    let read = request.body_mut().take(limit + 1).read_to_string(&mut text);
    let length = read.map_err(|error| Refusal(StatusCode::BAD_REQUEST, error.to_string()))?;
    if length as u64 > limit { Err(too_large()) } else { Ok(text) }
}
