//! HTTP with time limits and retries. Credentials go to their own origin and nowhere else.

use std::fs::File;
use std::io::{self, Read, Write};
use std::time::Duration;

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

pub struct Client(Agent);

pub struct WebPage {
    /// After redirects. Links are relative to it.
    pub address: Url,
    pub body: String,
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
        Client(config.build().into())
    }

    pub fn page(&self, address: &Url, accept: &str) -> Result<WebPage, Failure> {
        let headers = [("Accept", accept), ("Accept-Encoding", "gzip")];
        let (address, mut response) = self.get(address, address, &headers)?;
        let is_gzipped = response
            .headers()
            .get("content-encoding")
            .is_some_and(|encoding| encoding == "gzip");
        let sent = response.body_mut().as_reader();
        let content: Box<dyn Read> = if is_gzipped {
            Box::new(flate2::read::GzDecoder::new(sent))
        } else {
            Box::new(sent)
        };
        let mut body = Vec::new();
        content
            .take(limits::LISTING_BYTES + 1)
            .read_to_end(&mut body)
            .map_err(broke_off)?;
        if body.len() as u64 > limits::LISTING_BYTES {
            return Err(too_large(limits::LISTING_BYTES));
        }
        Ok(WebPage {
            address,
            body: String::from_utf8_lossy(&body).into_owned(),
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
        let mut attempt = 1;
        loop {
            let request = headers
                .iter()
                .fold(self.0.get(address.as_str()), |request, (name, value)| {
                    request.header(*name, *value)
                });
            let host = address.host_str().unwrap_or_default();
            let response = request
                .call()
                .map_err(|error| Failure::Unreachable(format!("{host}: {error}")))?;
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
}

fn too_large(limit: u64) -> Failure {
    Failure::Other(format!(
        "the download is larger than {}, which is the limit",
        text::size(limit)
    ))
}

fn broke_off(error: io::Error) -> Failure {
    Failure::Unreachable(format!("the download broke off: {error}"))
}
