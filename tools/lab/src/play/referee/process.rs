//! Talking to a child process line by line, without ever being stuck on it.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::group::ProcessGroup;
use crate::context::Context;
use crate::error::{Error, ErrorKind};
use crate::files::cells::one_line;

const LONGEST_LINE: usize = 64 << 10;
/// The most output in answer to one command.
const LONGEST_ANSWER: usize = 16 << 20;
const INTERRUPT_POLL: Duration = Duration::from_millis(100);
const TIME_TO_QUIT: Duration = Duration::from_millis(200);

#[derive(Debug)]
pub enum Failure {
    Timeout(Duration),
    /// With the last thing that it said.
    Exited(String),
    Flooded,
    Interrupted,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Timeout(time) => write!(f, "timeout: no answer in {:.3} s", time.as_secs_f64()),
            Failure::Exited(last) if last.is_empty() => f.write_str("it exited"),
            Failure::Exited(last) => write!(f, "it exited after saying: {last}"),
            Failure::Flooded => f.write_str("it flooded its output"),
            Failure::Interrupted => f.write_str("interrupted"),
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        Error::new(
            if matches!(failure, Failure::Interrupted) { ErrorKind::Cancelled } else { ErrorKind::Engine },
            failure,
        )
    }
}

pub struct Process {
    _group: ProcessGroup,
    context: Context,
    commands: Sender<String>,
    lines: Receiver<Vec<u8>>,
}

impl Process {
    pub fn start(words: &[String], context: &Context) -> io::Result<Process> {
        let mut command = Command::new(&words[0]);
        let mut group = ProcessGroup::spawn(
            command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()),
        )?;
        let pipes = group.engine.stdin.take().zip(group.engine.stdout.take());
        let ((commands, to_write), (heard, lines)) = (mpsc::channel::<String>(), mpsc::sync_channel(256));
        let process = Process { _group: group, context: context.clone(), commands, lines };
        let (mut input, output) = pipes.ok_or_else(|| io::Error::other("it has no pipes"))?;
        // An engine that stops reading must not block the referee.
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|text| input.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            let mut output = BufReader::new(output);
            loop {
                let mut line = Vec::new();
                let read = output.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut line);
                if !matches!(read, Ok(1..)) || heard.send(line).is_err() {
                    break;
                }
            }
        })?;
        Ok(process)
    }

    /// A process that is gone shows itself at the next answer.
    pub fn send(&self, text: &str) {
        let _ = self.commands.send(format!("{text}\n"));
    }

    /// Sends `text`, and passes each line to `hear` until that returns something.
    pub fn ask<T>(
        &self,
        text: &str,
        timeout: Duration,
        mut hear: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        self.send(text);
        let (deadline, mut bytes, mut last) = (Instant::now() + timeout, 0, Vec::new());
        loop {
            let left = deadline.checked_duration_since(Instant::now()).ok_or(Failure::Timeout(timeout))?;
            if self.context.is_cancelled() {
                return Err(Failure::Interrupted);
            }
            last = match self.lines.recv_timeout(left.min(INTERRUPT_POLL)) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Failure::Exited(one_line(&String::from_utf8_lossy(&last))));
                }
            };
            // Even empty lines cost time.
            bytes += last.len().max(32);
            if last.len() >= LONGEST_LINE || bytes > LONGEST_ANSWER {
                return Err(Failure::Flooded);
            }
            if let Some(answer) = hear(String::from_utf8_lossy(&last).trim()) {
                return Ok(answer);
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.ask("quit", TIME_TO_QUIT, |_| None::<()>);
    }
}
