//! HTTP with time limits and retries. Credentials go to their own origin and nowhere else.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};
use url::Url;

use super::address::{file_name, without_login};
use super::failure::Failure;
use super::login::authorization;
use crate::base::progress::Progress;
use crate::base::{limits, text};

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
const REDIRECTS: usize = 10;
const SILENCE_LIMIT: Duration = Duration::from_secs(30);
const REQUEST_LIMIT: Duration = Duration::from_secs(60 * 60);

pub struct Client {
    agent: Agent,
    /// When each server was given up on. Without this, every request of a run would wait for it anew.
    silent: Mutex<HashMap<url::Origin, Instant>>,
}

pub struct WebPage {
    /// After redirects. Links are relative to it.
    pub address: Url,
    pub body: String,
    /// Whether the server marked where the body ends. If not, a lost connection looks like the end.
    pub has_marked_end: bool,
}

impl Client {
    pub fn new() -> Self {
        let config = Agent::config_builder()
            .tls_config(
                TlsConfig::builder()
                    .root_certs(RootCerts::PlatformVerifier)
                    .build(),
            )
            .user_agent(concat!("bumpdiff/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(REQUEST_LIMIT))
            .timeout_resolve(Some(SILENCE_LIMIT))
            .timeout_connect(Some(SILENCE_LIMIT))
            .timeout_per_read(Some(SILENCE_LIMIT));
        Client {
            agent: config.build().into(),
            silent: Mutex::default(),
        }
    }

    pub fn page(&self, address: &Url, accept: &str) -> Result<WebPage, Failure> {
        let headers = [("Accept", accept), ("Accept-Encoding", "gzip")];
        let (address, mut response) = self.get(address, address, &headers)?;
        let is_gzipped = response
            .headers()
            .get("content-encoding")
            .is_some_and(|encoding| encoding == "gzip");
        let has_marked_end = is_gzipped
            || response.body().content_length().is_some()
            || response.headers().contains_key("transfer-encoding");
        let sent = response.body_mut().as_reader();
        let content: Box<dyn Read> = if is_gzipped {
            Box::new(flate2::read::MultiGzDecoder::new(sent))
        } else {
            Box::new(sent)
        };
        let mut body = Vec::new();
        content
            .take(limits::LISTING_BYTES + 1)
            .read_to_end(&mut body)
            .map_err(|error| match ureq::Error::from(error) {
                ureq::Error::Timeout(_) => self.give_up_on(&address),
                error => broke_off(error),
            })?;
        if body.len() as u64 > limits::LISTING_BYTES {
            return Err(too_large(limits::LISTING_BYTES));
        }
        Ok(WebPage {
            address,
            body: String::from_utf8_lossy(&body).into_owned(),
            has_marked_end,
        })
    }

    /// `trusted` is the address whose credentials may be used.
    pub fn download(
        &self,
        address: &Url,
        trusted: &Url,
        file: &mut File,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let doing = format!("Downloading {}", file_name(address));
        let activity = progress.start(doing.clone());
        let (_, mut response) = self.get(address, trusted, &[("Accept-Encoding", "identity")])?;
        let total = response
            .body()
            .content_length()
            .map(|total| format!(" of {}", text::size(total)))
            .unwrap_or_default();
        let mut body = response.body_mut().as_reader();

        let mut chunk = vec![0; 128 * 1024];
        let mut received = 0;
        while received <= limits::DOWNLOAD_BYTES {
            let count = body.read(&mut chunk).map_err(broke_off)?;
            if count == 0 {
                return Ok(());
            }
            file.write_all(&chunk[..count])?;
            received += count as u64;
            activity.update(format!("{doing}: {}{total}", text::size(received)));
        }
        Err(too_large(limits::DOWNLOAD_BYTES))
    }

    fn get(
        &self,
        address: &Url,
        trusted: &Url,
        headers: &[(&str, &str)],
    ) -> Result<(Url, Response<Body>), Failure> {
        let authorization = authorization(trusted);
        let mut address = without_login(address);
        for _ in 0..=REDIRECTS {
            let login = authorization
                .as_deref()
                .filter(|_| address.origin() == trusted.origin());
            let headers: Vec<_> = headers
                .iter()
                .copied()
                .chain(login.map(|login| ("Authorization", login)))
                .collect();
            let response = self.get_with_retries(&address, &headers)?;
            let status = format!("HTTP {}", response.status().as_u16());
            let location = response
                .headers()
                .get("location")
                .and_then(|location| address.join(location.to_str().ok()?).ok());
            match (response.status().as_u16(), location) {
                (200, _) => return Ok((address, response)),
                (300..=399, Some(next))
                    if next.scheme() == "https" || next.scheme() == address.scheme() =>
                {
                    address = without_login(&next);
                }
                (300..=399, Some(_)) => {
                    return Err(Failure::Other(
                        "the server redirects to an insecure address".to_owned(),
                    ));
                }
                (401 | 403 | 407, _) => return Err(Failure::Refused(status)),
                (404 | 410, _) => return Err(Failure::NotFound),
                (429 | 500.., _) => return Err(Failure::Unavailable(status)),
                _ => return Err(Failure::Other(format!("the server answered {status}"))),
            }
        }
        Err(Failure::Other(
            "the server redirects too many times".to_owned(),
        ))
    }

    fn get_with_retries(
        &self,
        address: &Url,
        headers: &[(&str, &str)],
    ) -> Result<Response<Body>, Failure> {
        let given_up = self.silent().get(&address.origin()).copied();
        if given_up.is_some_and(|time| time.elapsed() < SILENCE_LIMIT) {
            return Err(was_silent(address));
        }
        let mut attempt = 1;
        loop {
            let request = headers.iter().fold(
                self.agent.get(address.as_str()),
                |request, (name, value)| request.header(*name, *value),
            );
            let host = address.host_str().unwrap_or_default();
            let response = request.call().map_err(|error| match error {
                ureq::Error::Timeout(_) => self.give_up_on(address),
                error => Failure::Unreachable(format!("{host}: {error}")),
            })?;
            if attempt == ATTEMPTS || !matches!(response.status().as_u16(), 429 | 500..) {
                return Ok(response);
            }
            let asked = response
                .headers()
                .get("retry-after")
                .and_then(|seconds| seconds.to_str().ok()?.parse().ok());
            std::thread::sleep(
                asked
                    .map_or(FIRST_PAUSE * (1 << (attempt - 1)), Duration::from_secs)
                    .min(LONGEST_PAUSE),
            );
            attempt += 1;
        }
    }

    fn silent(&self) -> MutexGuard<'_, HashMap<url::Origin, Instant>> {
        self.silent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn give_up_on(&self, address: &Url) -> Failure {
        self.silent().insert(address.origin(), Instant::now());
        was_silent(address)
    }
}

fn was_silent(address: &Url) -> Failure {
    let host = address.host_str().unwrap_or_default();
    Failure::Unreachable(format!(
        "{host} was silent for {} seconds",
        SILENCE_LIMIT.as_secs()
    ))
}

fn too_large(limit: u64) -> Failure {
    Failure::Other(format!(
        "the download is larger than {}, which is the limit",
        text::size(limit)
    ))
}

fn broke_off(error: impl Display) -> Failure {
    Failure::Unreachable(format!("the download broke off: {error}"))
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind;
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_server_that_was_given_up_on_is_not_asked_again() {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        server.set_nonblocking(true).unwrap();
        let address = Url::parse(&format!("http://{}/a/", server.local_addr().unwrap())).unwrap();
        let client = Client::new();
        client.give_up_on(&address);
        let failure = client
            .page(&address.join("/b/").unwrap(), "*/*")
            .err()
            .unwrap();
        assert!(failure.to_string().contains("silent for 30 seconds"));
        assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    }
}
