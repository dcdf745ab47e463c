//! What differs between Linux and macOS outside the sandbox.

use std::io;
use std::path::PathBuf;

/// On macOS nothing isolates programs, executables are Mach-O files, and none is linked statically.
pub const IS_MACOS: bool = cfg!(target_os = "macos");

pub const NAME: &str = if IS_MACOS { "macOS" } else { "Linux" };

/// The end of every program's `PATH`.
pub const SYSTEM_PATH: &str =
    if IS_MACOS { "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin" } else { "/usr/local/bin:/usr/bin:/bin" };

/// A path to this very program. On Linux it holds even after an upgrade has replaced the file.
pub fn own_program() -> io::Result<PathBuf> {
    if IS_MACOS { std::env::current_exe() } else { Ok("/proc/self/exe".into()) }
}
