//! Making sure that no engine outlives the runner, even one that was killed outright.
//!
//! Each engine leads a process group. A small second process is told the groups through a pipe, and
//! kills those that are left when the pipe closes.

use std::collections::BTreeSet;
use std::io::{self, BufRead, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex};

/// The hidden subcommand that runs [`serve`].
pub const COMMAND: &str = "reap";

static REAPER: LazyLock<Mutex<Option<Child>>> = LazyLock::new(|| {
    let start = |program| {
        let mut command = Command::new(program);
        own_group(command.arg(COMMAND).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()))
            .spawn()
    };
    Mutex::new(std::env::current_exe().and_then(start).ok())
});

/// Also keeps the terminal's Ctrl-C from reaching the child.
fn own_group(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}

fn kill_group(leader: u32) {
    #[cfg(unix)]
    if let Ok(leader @ 2..) = i32::try_from(leader) {
        let _ = nix::sys::signal::killpg(nix::unistd::Pid::from_raw(leader), nix::sys::signal::SIGKILL);
    }
    #[cfg(not(unix))]
    let _ = leader;
}

fn tell(sign: char, leader: u32) {
    if let Some(pipe) = REAPER.lock().ok().as_mut().and_then(|reaper| reaper.as_mut()?.stdin.as_mut()) {
        let _ = pipe.write_all(format!("{sign}{leader}\n").as_bytes());
    }
}

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    LazyLock::force(&REAPER);
    let child = own_group(command).spawn()?;
    tell('+', child.id());
    Ok(child)
}

/// Ends `child` and whatever it has started.
pub fn end(child: &mut Child) {
    kill_group(child.id());
    let _ = child.kill();
    tell('-', child.id());
    let _ = child.wait();
}

pub fn serve() {
    let mut leaders = BTreeSet::new();
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        match line.parse::<i32>() {
            Ok(leader @ 1..) => leaders.insert(leader.unsigned_abs()),
            Ok(ended) => leaders.remove(&ended.unsigned_abs()),
            Err(_) => false,
        };
    }
    leaders.into_iter().for_each(kill_group);
}
