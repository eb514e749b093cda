//! `slurm/submit.sh`, against a stand-in for `sbatch`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use assert_cmd::Command;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../slurm/submit.sh");
const BINARY: &str = env!("CARGO_BIN_EXE_symchess");

#[test]
fn a_submission_says_how_it_went() {
    for (binary, shards, sbatch, status, message) in [
        (BINARY, "3", "echo '41;cluster'", 0, "array 41 merge 41\n"),
        ("no-such-symchess", "3", "echo 41", 1, "cannot find the program \"no-such-symchess\""),
        ("./absent", "3", "echo 41", 1, "cannot find the program"),
        (BINARY, "0", "echo 41", 2, "SHARDS must be"),
        (BINARY, "3", "exit 7", 1, "sbatch failed with status 7"),
        (BINARY, "3", ":", 1, "sbatch gave no job number"),
        (
            BINARY,
            "3",
            "case $2 in --array*) echo 41;; *) exit 1;; esac",
            1,
            "as job 41, but their merge is not",
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let stand_in = folder.path().join("sbatch");
        fs::write(&stand_in, format!("#!/bin/sh\n{sbatch}\n")).unwrap();
        fs::set_permissions(&stand_in, fs::Permissions::from_mode(0o755)).unwrap();
        let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new(SCRIPT);
        command.args([shards, "run", "selfplay"]).envs([("PATH", &*path), ("SYMCHESS", binary)]);
        let output = command.current_dir(&folder).assert().code(status).get_output().clone();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(message), "{sbatch}\n{said}");
    }
}
