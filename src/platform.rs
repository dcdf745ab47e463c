//! How Linux and macOS are laid out, and what differs between them outside the sandbox.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// On macOS nothing isolates programs, executables are Mach-O files, and none is linked statically.
pub const IS_MACOS: bool = cfg!(target_os = "macos");

pub const NAME: &str = if IS_MACOS { "macOS" } else { "Linux" };

/// The end of every program's `PATH`.
pub const SYSTEM_PATH: &str = if IS_MACOS {
    "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin"
} else {
    "/usr/local/bin:/usr/bin:/bin"
};

/// The installations that all of the system's tools share.
pub const SYSTEM_PREFIXES: [&str; 2] = ["/usr", "/usr/local"];

/// A path to this program. On Linux it works even after an upgrade has replaced the file.
pub fn own_program() -> io::Result<PathBuf> {
    if IS_MACOS {
        std::env::current_exe()
    } else {
        Ok("/proc/self/exe".into())
    }
}

/// The folders with the programs, libraries and data of an installation such as `/usr`. Anything
/// else in it may hold a user's own files, as `/usr/src` does.
pub fn installation_parts(prefix: &Path) -> Vec<PathBuf> {
    const USUAL: [&str; 9] = [
        "bin", "sbin", "lib", "lib32", "lib64", "libx32", "libexec", "include", "share",
    ];
    const HOMEBREW: [&str; 2] = ["Cellar", "opt"];

    let is_homebrew = prefix.join(HOMEBREW[0]).is_dir();
    let is_part = |name: &str| {
        // GCC and binutils keep some of their files under the name of their target.
        let is_target = name.contains("-linux-");
        USUAL.contains(&name) || is_target || (is_homebrew && HOMEBREW.contains(&name))
    };

    let entries = std::fs::read_dir(prefix).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_str().is_some_and(is_part))
        .map(|entry| entry.path())
        .collect()
}

/// When each package manager last changed the system's headers, libraries and programs. Those are
/// too many to look at in every run.
pub fn package_change_times() -> Vec<SystemTime> {
    const DATABASES: [&str; 6] = [
        "/var/lib/dpkg/status",
        "/var/lib/pacman/local",
        "/var/lib/rpm/Packages",
        "/var/lib/rpm/Packages.db",
        "/var/lib/rpm/rpmdb.sqlite",
        "/lib/apk/db/installed",
    ];

    let databases = DATABASES.iter().flat_map(std::fs::metadata);
    databases.flat_map(|database| database.modified()).collect()
}
