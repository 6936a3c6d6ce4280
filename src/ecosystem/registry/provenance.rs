//! The commit that a release's provenance names. The registry checked the signatures; they are not checked again.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use memchr::memmem;
use serde_json::Value;

/// In DER: Sigstore's extension 1.3.6.1.4.1.57264.1.13, and the start of its string of 40 characters.
const SOURCE_DIGEST: &[u8] = b"\x06\x0a\x2b\x06\x01\x04\x01\x83\xbf\x30\x01\x0d\x04\x2a\x0c\x28";
const COMMIT_DIGITS: usize = 40;

/// From the certificate in a PEP 740 provenance object.
pub fn commit_of_python(json: &str) -> Option<String> {
    let json: Value = serde_json::from_str(json).ok()?;
    let attestation = &json["attestation_bundles"][0]["attestations"][0];
    let certificate = decoded(&attestation["verification_material"]["certificate"])?;
    let start = memmem::find(&certificate, SOURCE_DIGEST)? + SOURCE_DIGEST.len();
    String::from_utf8(certificate.get(start..start + COMMIT_DIGITS)?.to_vec()).ok()
}

/// From the SLSA statement among npm's attestations, in version 1 or 0.2.
pub fn commit_of_npm(json: &str) -> Option<String> {
    let json: Value = serde_json::from_str(json).ok()?;
    let commit = |attestation: &Value| {
        let payload = decoded(&attestation["bundle"]["dsseEnvelope"]["payload"])?;
        let statement: Value = serde_json::from_slice(&payload).ok()?;
        let places = [
            "/predicate/buildDefinition/resolvedDependencies/0/digest/gitCommit",
            "/predicate/invocation/configSource/digest/sha1",
        ];
        let digest = places.iter().find_map(|it| statement.pointer(it))?;
        digest.as_str().map(str::to_owned)
    };
    json["attestations"].as_array()?.iter().find_map(commit)
}

fn decoded(value: &Value) -> Option<Vec<u8>> {
    STANDARD.decode(value.as_str()?).ok()
}
