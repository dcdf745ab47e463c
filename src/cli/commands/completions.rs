//! `accolade completions`.

use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  accolade completions bash > ~/.local/share/bash-completion/completions/accolade
  accolade completions fish > ~/.config/fish/completions/accolade.fish
  source <(accolade completions zsh)")]
pub struct Arguments {
    /// The shell that is to read them
    shell: Shell,
}

pub fn script(arguments: &Arguments, mut program: clap::Command) -> String {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut program, "accolade", &mut script);
    String::from_utf8_lossy(&script).into()
}
