//! The address of a NATS server, from the command line.

use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::Context;

use crate::remote::Address;

/// Other processes can read a command line, and under Landlock so can solutions. So if the URL holds
/// credentials, this program starts again with them in its environment.
pub fn address(url: &str) -> anyhow::Result<Address> {
    let address = Address::parse(url).map_err(anyhow::Error::msg)?;
    let Some(credentials) = address.credentials.clone() else { return Ok(address) };
    let mut words = std::env::args_os().map(|word| match word.to_str() {
        Some(text) if text == url => address.to_string().into(),
        Some(text) if text.strip_prefix("--queue=") == Some(url) => format!("--queue={address}").into(),
        _ => word,
    });
    let mut again = Command::new(std::env::current_exe()?);
    Err(again.arg0(words.next().unwrap_or_default()).args(words).envs(credentials).exec())
        .context("cannot hide the credentials")
}
