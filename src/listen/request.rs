//! Reads one HTTP request, and decides whether it may be the extension's.

use std::io::{self, Read};

use crate::model::MIB;

const MAX_HEAD_BYTES: usize = 16 * 1024;
const MAX_HEADERS: usize = 64;
const MAX_BODY_MIB: u64 = 16;

const LOOPBACK_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
const EXTENSION_SCHEMES: [&str; 2] = ["chrome-extension://", "moz-extension://"];

/// Why a request is not served.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("it is not valid HTTP")]
    Malformed,
    #[error("it comes from a web page")]
    FromWebPage,
    #[error("it is not addressed to localhost")]
    OtherHost,
    #[error("it is not a POST")]
    OtherMethod,
    #[error("its Content-Type is not application/json")]
    NotJson,
    #[error("it has no Content-Length")]
    NoLength,
    #[error("its headers are too large")]
    HeadTooLarge,
    #[error("it is larger than {MAX_BODY_MIB} MiB")]
    BodyTooLarge,
    #[error("it did not arrive whole in time")]
    Incomplete,
    #[error("it is not a problem as Competitive Companion sends them: {0}")]
    NotAProblem(String),
    #[error("its problem could not be saved")]
    NotSaved,
}

impl Refusal {
    pub(super) fn status(&self) -> &'static str {
        match self {
            Self::Malformed | Self::NotAProblem(_) => "400 Bad Request",
            Self::FromWebPage | Self::OtherHost => "403 Forbidden",
            Self::OtherMethod => "405 Method Not Allowed",
            Self::Incomplete => "408 Request Timeout",
            Self::NoLength => "411 Length Required",
            Self::BodyTooLarge => "413 Content Too Large",
            Self::NotJson => "415 Unsupported Media Type",
            Self::HeadTooLarge => "431 Request Header Fields Too Large",
            Self::NotSaved => "500 Internal Server Error",
        }
    }
}

/// The body of a request. Gives nothing for a connection that stays silent, as browsers open some
/// in advance.
pub fn read_body(mut connection: impl Read) -> Result<Option<Vec<u8>>, Refusal> {
    let mut buffer = vec![0; MAX_HEAD_BYTES];
    let mut filled = 0;
    loop {
        match connection.read(&mut buffer[filled..]) {
            Ok(0) | Err(_) if filled == 0 => return Ok(None),
            Ok(0) | Err(_) => return Err(Refusal::Incomplete),
            Ok(count) => filled += count,
        }

        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&buffer[..filled]) {
            Ok(httparse::Status::Complete(start)) => {
                check_sender(&request)?;
                let length = body_length(&request)?;
                let rest = buffer[start..filled].chain(connection);
                return read_exactly(rest, length).map(Some);
            }
            Ok(httparse::Status::Partial) if filled < MAX_HEAD_BYTES => {}
            Ok(httparse::Status::Partial) | Err(httparse::Error::TooManyHeaders) => {
                return Err(Refusal::HeadTooLarge);
            }
            Err(_) => return Err(Refusal::Malformed),
        }
    }
}

fn read_exactly(source: impl Read, length: u64) -> Result<Vec<u8>, Refusal> {
    let mut body = Vec::new();
    match io::copy(&mut source.take(length), &mut body) {
        Ok(count) if count == length => Ok(body),
        _ => Err(Refusal::Incomplete),
    }
}

/// Any page can make a browser send a request to localhost. Three things give it away: its
/// `Origin`; its `Host`, if it has pointed a name of its own here; and its type, since a page may
/// send JSON only after asking with `OPTIONS`.
fn check_sender(request: &httparse::Request) -> Result<(), Refusal> {
    let is_extension = |origin: &str| {
        let mut schemes = EXTENSION_SCHEMES.iter();
        schemes.any(|scheme| origin.starts_with(scheme))
    };
    if header(request, "origin")?.is_some_and(|origin| !is_extension(&origin)) {
        return Err(Refusal::FromWebPage);
    }
    if !header(request, "host")?.is_some_and(|host| is_loopback(&host)) {
        return Err(Refusal::OtherHost);
    }
    if request.method != Some("POST") {
        return Err(Refusal::OtherMethod);
    }

    let content_type = header(request, "content-type")?.unwrap_or_default();
    if content_type.split(';').next().map(str::trim) != Some("application/json") {
        return Err(Refusal::NotJson);
    }
    Ok(())
}

fn is_loopback(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    LOOPBACK_NAMES.contains(&name)
}

fn body_length(request: &httparse::Request) -> Result<u64, Refusal> {
    if header(request, "transfer-encoding")?.is_some() {
        return Err(Refusal::NoLength);
    }

    let text = header(request, "content-length")?.ok_or(Refusal::NoLength)?;
    let length = text.parse().map_err(|_| Refusal::Malformed)?;
    if length > MAX_BODY_MIB * MIB {
        return Err(Refusal::BodyTooLarge);
    }
    Ok(length)
}

/// The value, in lower case, of a header that may occur only once.
fn header(request: &httparse::Request, name: &str) -> Result<Option<String>, Refusal> {
    let headers = request.headers.iter();
    let mut named = headers.filter(|header| header.name.eq_ignore_ascii_case(name));
    let first = named.next();
    if named.next().is_some() {
        return Err(Refusal::Malformed);
    }
    Ok(first.map(|header| String::from_utf8_lossy(header.value).to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::Refusal::*;
    use super::*;

    const REQUEST: &str = "POST / HTTP/1.1\r\nHost: localhost:4244\r\n\
        Origin: chrome-extension://abc\r\nContent-Type: application/json\r\n\
        Content-Length: 2\r\n\r\n{}";

    fn read_with(old: &str, new: &str) -> Result<Option<Vec<u8>>, Refusal> {
        assert!(REQUEST.contains(old));
        read_body(REQUEST.replace(old, new).as_bytes())
    }

    #[test]
    fn extensions_and_local_tools_are_served() {
        for (old, new) in [
            ("chrome", "moz"),
            ("Origin: chrome-extension://abc\r\n", ""),
            ("localhost:4244", "[::1]:4244"),
            ("localhost:4244", "[::1]"),
            ("Host: localhost", "HOST: 127.0.0.1"),
            ("json", "JSON; charset=utf-8"),
            ("{}", "{}more"),
        ] {
            assert_eq!(read_with(old, new), Ok(Some(b"{}".into())), "{new}");
        }
    }

    #[test]
    fn each_other_request_has_its_reason() {
        let origin = "chrome-extension://abc";
        for (old, new, reason) in [
            (origin, "https://example.com", FromWebPage),
            (origin, "http://localhost:4244", FromWebPage),
            (origin, "null", FromWebPage),
            ("localhost", "localhost.example.com", OtherHost),
            ("Host: localhost:4244\r\n", "", OtherHost),
            ("POST", "OPTIONS", OtherMethod),
            ("application/json", "text/plain; application/json", NotJson),
            ("Content-Length: 2", "Transfer-Encoding: chunked", NoLength),
            ("Length: 2", "Length: 16777217", BodyTooLarge),
            ("Length: 2", "Length: 3", Incomplete),
            ("Length: 2", "Length: -2", Malformed),
            ("Length: 2", "Length: 2\r\nContent-Length: 1", Malformed),
            ("POST /", "\0", Malformed),
        ] {
            assert_eq!(read_with(old, new), Err(reason), "{new}");
        }
    }

    #[test]
    fn a_head_may_come_in_pieces_but_must_end() {
        let (first, second) = REQUEST.as_bytes().split_at(20);
        assert_eq!(read_body(first.chain(second)), Ok(Some(b"{}".into())));
        assert_eq!(read_body(first.chain(io::repeat(b'a'))), Err(HeadTooLarge));
        assert_eq!(read_body(first), Err(Incomplete));
        assert_eq!(read_body(io::empty()), Ok(None));
    }
}
