//! The shape of the lab: its layers import downward only, and it leaves the process alone.

use std::fs;
use std::path::{Path, PathBuf};

/// From the top.
const LAYERS: [&str; 12] = [
    "jobs", "report", "analysis", "learn", "play", "store", "settings", "stats", "files", "context", "seed",
    "error",
];

fn files_in(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_in(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// Each file's layer, path, and code without comments and unit tests.
fn sources() -> Vec<(usize, PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |path: PathBuf| {
        let top = Path::new(path.strip_prefix(&root).unwrap().iter().next().unwrap()).with_extension("");
        let layer = LAYERS.iter().position(|&layer| top == Path::new(layer));
        let text = fs::read_to_string(&path).unwrap();
        let text = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code =
            text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        (layer.unwrap_or_else(|| panic!("{} is in no layer", path.display())), path, code)
    };
    files_in(&root)
        .into_iter()
        .filter(|path| !path.ends_with("lib.rs") && !path.ends_with("tests.rs"))
        .map(read)
        .collect()
}

#[test]
fn layers_import_downward_only() {
    let mut imports = 0;
    for (layer, path, code) in sources() {
        for rest in code.split("crate::").skip(1) {
            let name = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            // A name from the crate's root, or a group of names, would hide its layer.
            let target = LAYERS.iter().position(|&known| known == name);
            assert!(target.is_some_and(|target| target >= layer), "{} imports crate::{name}", path.display());
            imports += 1;
        }
    }
    assert!(imports > 100);
}

#[test]
fn nothing_prints_exits_or_keeps_global_state() {
    let banned = [
        "print!",
        "println!",
        "io::stdout",
        "io::stderr",
        "io::stdin",
        "process::exit",
        "current_exe",
        "env::var",
    ];
    for (_, path, code) in sources() {
        let changeable = |line: &str| {
            ["Mutex", "Atomic", "Lock", "Cell", "Once", "mut "].iter().any(|kind| line.contains(kind))
        };
        let is_static = |line: &&str| line.trim_start().trim_start_matches("pub ").starts_with("static ");
        assert!(!code.lines().filter(is_static).any(changeable), "{} has global state", path.display());
        assert!(
            !banned.iter().any(|call| code.contains(call)),
            "{} reaches out of the library",
            path.display()
        );
    }
}

/// A job that opened a file by itself would pass by the guard and the lock.
#[test]
fn only_the_output_module_opens_files_to_write() {
    let calls =
        ["File::create", "File::options", "OpenOptions", "fs::write", "fs::copy", "fs::rename", ".persist"];
    // A dataset moves its own whole files into place.
    let allowed = ["files/output.rs", "files/lock.rs", "positions/mod.rs"];
    let tools = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let crates = fs::read_dir(tools).unwrap().map(|entry| entry.unwrap().path()).chain([tools.into()]);
    let files =
        crates.map(|folder| folder.join("src")).filter(|src| src.is_dir()).flat_map(|src| files_in(&src));
    let writes = |path: &PathBuf| {
        let text = fs::read_to_string(path).unwrap();
        calls.iter().any(|call| text.split("#[cfg(test)]\nmod tests {").next().unwrap().contains(call))
    };
    let is_for_tests = |path: &PathBuf| path.ends_with("tests.rs") || path.ends_with("api/src/typescript.rs");
    let writers: Vec<PathBuf> = files.filter(|path| !is_for_tests(path)).filter(writes).collect();
    assert!(writers.iter().any(|path| path.ends_with(allowed[0])));
    for path in writers {
        assert!(allowed.iter().any(|name| path.ends_with(name)), "{} must use `Output`", path.display());
    }
}
