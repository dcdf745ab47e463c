//! `accolade completions`.

use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(accolade completions bash)
  source <(accolade completions zsh)
  accolade completions fish > ~/.config/fish/completions/accolade.fish")]
pub struct Arguments {
    /// The shell that you use
    shell: Shell,
}

pub fn script(arguments: &Arguments, mut program: clap::Command) -> String {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut program, "accolade", &mut script);
    String::from_utf8_lossy(&script).into()
}
