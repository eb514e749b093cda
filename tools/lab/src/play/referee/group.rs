//! Making sure that no engine outlives the referee, even one that was killed outright.

use std::io;
use std::process::{Child, Command};

/// An engine, and whatever it starts. Dropping this ends them all.
pub struct ProcessGroup {
    pub engine: Child,
    watchdog: Option<Child>,
}

impl ProcessGroup {
    /// A shell leads the group, and kills it when its input closes, which the system sees to however
    /// this process ends. The group also keeps the terminal's Ctrl-C from the engine.
    #[cfg(unix)]
    pub fn spawn(command: &mut Command) -> io::Result<ProcessGroup> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read -r line; kill -s KILL 0"]).process_group(0);
        let mut watchdog = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let engine =
            command.process_group(watchdog.id() as i32).spawn().inspect_err(|_| drop(watchdog.wait()))?;
        Ok(ProcessGroup { engine, watchdog: Some(watchdog) })
    }

    #[cfg(not(unix))]
    pub fn spawn(command: &mut Command) -> io::Result<ProcessGroup> {
        Ok(ProcessGroup { engine: command.spawn()?, watchdog: None })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Waiting closes a child's input first.
        let _ = self.watchdog.as_mut().map(Child::wait);
        let _ = self.engine.kill();
        let _ = self.engine.wait();
    }
}
