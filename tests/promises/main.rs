//! What was written against a release, or stored with it, keeps working in every later one.
//!
//! Each release's folder holds files that it wrote, and the last one's also lists what it offered.
//! Neither they nor these tests change, except to add a later release.

mod books;
#[allow(dead_code, reason = "these tests only send and read")]
#[path = "../protocol/client.rs"]
mod client;
#[path = "../common/mod.rs"]
mod common;
mod program;
mod rust_api;
mod stored_files;

const RELEASE_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/promises/release-1");

fn stored(name: &str) -> String {
    format!("{RELEASE_1}/{name}")
}
