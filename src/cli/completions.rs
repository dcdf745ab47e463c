use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, output};

/// Print a shell's completions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  accolade completions bash > ~/.local/share/bash-completion/completions/accolade
  accolade completions fish > ~/.config/fish/completions/accolade.fish
  source <(accolade completions zsh)")]
pub struct Arguments {
    /// The shell that is to read them
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "accolade", &mut script);
    output::print(&String::from_utf8(script)?);
    Ok(Exit::Success)
}
