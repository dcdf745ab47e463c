//! Makes the helper pid 1 of new namespaces, with a root that holds only the view.

use std::ffi::CString;
use std::fs;
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;

use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{self, Gid, Pid, Resource, Rlimit, Signal, Uid, WaitOptions};
use rustix::thread;

use super::{DEVICES, checked};
use crate::sandbox::protocol::Setup;
use crate::sandbox::scratch::{TMP, VAR_TMP};
use crate::sandbox::{Fault, Step, View, name_and_kernel};

/// The user and group that programs see themselves as.
const INNER_ID: u32 = 1000;
const NOBODY: u32 = 65534;
const HOST: &str = "/.host";

/// Forks into new namespaces, and returns in their pid 1. The calling process waits for that one
/// and exits.
pub fn enter(setup: &Setup) -> Result<(), Fault> {
    require_kernel()?;

    let (mut mapped, mut tell_mapped) = io::pipe().step("make a pipe")?;
    if let Some(child) = fork_into_namespaces().step("create namespaces")? {
        map_ids(child, &setup.view)?;
        tell_mapped.write_all(b"!").step("wake the helper")?;
        let status = process::waitpid(Some(child), WaitOptions::empty())
            .ok()
            .flatten()
            .map(|(_, status)| status);

        // The harness sees only this process, so it ends as the child did.
        if let Some(signal) = status.and_then(|status| status.terminating_signal()) {
            let no_core = Rlimit {
                current: Some(0),
                maximum: Some(0),
            };
            let _ = process::setrlimit(Resource::Core, no_core);
            let _ = signal_hook::low_level::raise(signal);
        }
        std::process::exit(status.and_then(|status| status.exit_status()).unwrap_or(1));
    }

    drop(tell_mapped);
    if mapped.read_exact(&mut [0]).is_err() {
        // The parent has failed, and tells the harness why.
        std::process::exit(0);
    }

    build_root(setup)?;
    rustix::system::sethostname(b"accolade").step("set the host name")?;

    // This is refused, and not needed, when the only user mapped is the one we already are.
    let _ = thread::set_thread_groups(&[]);
    let user = Uid::from_raw(INNER_ID);
    let group = Gid::from_raw(INNER_ID);
    thread::set_thread_res_gid(group, group, group).step("change group")?;
    thread::set_thread_res_uid(user, user, user).step("change user")?;
    process::set_parent_process_death_signal(Some(Signal::KILL)).step("follow the parent")
}

/// Fails before Linux 5.14, where the process limit counts the user's processes outside the
/// namespace too.
fn require_kernel() -> Result<(), Fault> {
    let (_, release) = name_and_kernel();
    let mut numbers = release
        .split(['.', '-'])
        .map(|number| number.parse().unwrap_or(0));
    if (numbers.next(), numbers.next()) < (Some(5), Some(14)) {
        return Err(Fault::Permanent(format!(
            "Linux {release} is older than 5.14"
        )));
    }
    Ok(())
}

fn fork_into_namespaces() -> io::Result<Option<Pid>> {
    use libc::{
        CLONE_NEWIPC, CLONE_NEWNET, CLONE_NEWNS, CLONE_NEWPID, CLONE_NEWUSER, CLONE_NEWUTS,
    };
    let flags =
        CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS;

    // SAFETY: without `CLONE_VM` or a stack this is a fork, and the helper has only one thread.
    let pid = checked(unsafe {
        libc::syscall(
            libc::SYS_clone,
            flags | libc::SIGCHLD,
            0usize,
            0usize,
            0usize,
            0usize,
        )
    })?;
    Ok(Pid::from_raw(pid))
}

/// Writes the child's user and group maps. Root's programs run as nobody, provided that nobody
/// exists here and can read the view. Otherwise they keep the caller's user, without any
/// capability.
fn map_ids(child: Pid, view: &View) -> Result<(), Fault> {
    let write = |file, text: &str| fs::write(format!("/proc/{child}/{file}"), text);
    // Others may read it, and may enter or run it if its owner may.
    let is_public = |tree| {
        fs::metadata(tree)
            .is_ok_and(|found| found.mode() & 0o105 == 0o004 || found.mode() & 0o005 == 0o005)
    };

    let as_nobody = format!("0 0 1\n{INNER_ID} {NOBODY} 1");
    if process::geteuid().is_root()
        && process::getegid().is_root()
        && view.trees.iter().all(is_public)
        && write("uid_map", &as_nobody).is_ok()
    {
        return write("gid_map", &as_nobody).step("map the group");
    }

    write("uid_map", &format!("{INNER_ID} {} 1", process::geteuid())).step("map the user")?;
    write("setgroups", "deny").step("fix the groups")?;
    write("gid_map", &format!("{INNER_ID} {} 1", process::getegid())).step("map the group")
}

fn build_root(setup: &Setup) -> Result<(), Fault> {
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount::mount_change(
        "/",
        MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
    )
    .step("make the mounts private")?;

    // Any folder serves as the mount point: the pivot uncovers it again.
    mount::mount("root", "/dev", "tmpfs", plain, c"mode=755").step("mount a new root")?;
    process::umask(rustix::fs::Mode::empty());
    let old_root = format!("/dev{HOST}");
    fs::create_dir(&old_root).step("fill the new root")?;
    process::pivot_root("/dev", old_root).step("change the root")?;

    for folder in ["/proc".as_ref(), "/dev".as_ref(), &*setup.scratch] {
        fs::create_dir(folder).step("fill the new root")?;
    }
    let devices = DEVICES.iter().map(Path::new);
    let trees = setup.view.trees.iter().map(Path::new);
    for path in devices.chain(trees) {
        let source = Path::new(HOST).join(path.strip_prefix("/").unwrap_or(path));
        bind(&source, path).step(&format!("expose {}", path.display()))?;
    }
    add_folders_and_links(setup).step("fill the new root")?;
    fs::create_dir_all(TMP).step("fill the new root")?;

    mount::mount("proc", "/proc", "proc", plain | MountFlags::NOEXEC, None).step("mount /proc")?;
    mount::unmount(HOST, UnmountFlags::DETACH).step("detach the host's files")?;
    fs::remove_dir(HOST).step("detach the host's files")?;
    make_read_only().step("make the root read-only")?;

    mount_writable_folders(setup).step("mount the scratch folder")
}

/// Mounts the scratch folder and `/tmp` as two folders of one file system, so that they share one
/// cap.
fn mount_writable_folders(setup: &Setup) -> io::Result<()> {
    let scratch = Path::new(&setup.scratch);
    let shown: Vec<_> = fs::read_dir(TMP)?.collect::<Result<_, _>>()?;
    // The two folders and what is shown in `/tmp` come on top of what a program may create.
    let inodes = setup.scratch_entries + shown.len() as u64 + 2;
    let options = CString::new(format!("size={},nr_inodes={inodes}", setup.scratch_bytes))?;
    mount::mount(
        "scratch",
        scratch,
        "tmpfs",
        MountFlags::NOSUID | MountFlags::NODEV,
        &*options,
    )?;

    let work = scratch.join("work");
    let tmp = scratch.join("tmp");
    fs::create_dir(&work)?;
    fs::create_dir(&tmp)?;

    // What the view has in `/tmp` stays there, read-only.
    for entry in shown {
        let place = tmp.join(entry.file_name());
        let result = match fs::read_link(entry.path()) {
            Ok(target) => symlink(target, place),
            Err(_) => bind(&entry.path(), &place),
        };
        // If all of the host's `/tmp` is in view, its files come and go.
        if result
            .as_ref()
            .is_err_and(|error| error.kind() != io::ErrorKind::NotFound)
        {
            return result;
        }
    }

    mount::mount_bind_recursive(tmp, TMP)?;
    Ok(mount::mount_bind(work, scratch)?)
}

fn bind(source: &Path, path: &Path) -> io::Result<()> {
    if fs::metadata(source)?.is_dir() {
        fs::create_dir_all(path)?;
    } else {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        fs::File::create(path)?;
    }
    Ok(mount::mount_bind_recursive(source, path)?)
}

fn add_folders_and_links(setup: &Setup) -> io::Result<()> {
    let view = &setup.view;
    for folder in &view.split {
        fs::create_dir_all(folder)?;
    }

    let links = view
        .links
        .iter()
        .map(|(link, target)| (Path::new(link), Path::new(target)));
    let streams = [
        ("/dev/fd", "/proc/self/fd"),
        ("/dev/stdin", "fd/0"),
        ("/dev/stdout", "fd/1"),
        ("/dev/stderr", "fd/2"),
    ];
    let streams = streams.map(|(link, target)| (Path::new(link), Path::new(target)));
    // POSIX semaphores, which Python's process pools need, are files in /dev/shm.
    let shared = (Path::new("/dev/shm"), Path::new(&setup.scratch));
    let var_tmp = (Path::new(VAR_TMP), Path::new(TMP));

    for (link, target) in links.chain(streams).chain([shared, var_tmp]) {
        if !view.covers(link) && link.symlink_metadata().is_err() {
            fs::create_dir_all(link.parent().unwrap_or(link))?;
            symlink(target, link)?;
        }
    }
    Ok(())
}

fn make_read_only() -> io::Result<()> {
    let attributes = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    let root = c"/".as_ptr();
    let size = size_of_val(&attributes);

    // SAFETY: both pointers are valid for the call, and the size is the structure's.
    checked(unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            root,
            libc::AT_RECURSIVE,
            &attributes,
            size,
        )
    })?;
    Ok(())
}
