//! The folder of a site, which may hold the user's own files too.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use symchess_api::site::Site;
use symchess_web::SITE_MARK;
use xxhash_rust::xxh3::xxh3_64;

use crate::context::Context;
use crate::error::{At, Result};
use crate::files::companions::refuse_foreign;
use crate::files::guard::Inputs;
use crate::files::input::{cannot_read, open_text};
use crate::files::output::Output;
use crate::files::paths::cannot_write;

const PAGE: &str = "index.html";
/// Stands for a page's own entry while its hash is taken.
const UNSEALED: &str = "index.html=0";
/// A page's mark is within this many bytes of its start.
const HEAD_BYTES: u64 = 8192;

/// The right to write a site's files.
pub struct Folder {
    page: Output,
    /// Those that the site may have.
    others: Vec<(String, Output)>,
}

/// A file as a page's mark names it. The hash tells whether the user has changed it since.
fn entry(name: &str, content: &[u8]) -> String {
    format!("{name}={:016x}", xxh3_64(content))
}

fn sealed(page: &str) -> String {
    page.replacen(UNSEALED, &entry(PAGE, page.as_bytes()), 1)
}

/// The files of this page's site, and the page too, that are as they were written. None if it is no site of ours.
fn unchanged_files(page: &Path) -> Option<Vec<String>> {
    let mut head = Vec::new();
    open_text(page).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
    let head = String::from_utf8_lossy(&head);
    let entries = head.split_once(SITE_MARK)?.1.split_once('"')?.0.split_whitespace();
    let is_plain = |name: &str| {
        !name.starts_with('.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
    };
    let unchanged = |marked: &str| {
        let name = marked.split_once('=').map(|parts| parts.0).filter(|&name| is_plain(name))?;
        let mut content = fs::read(page.with_file_name(name)).ok()?;
        if name == PAGE {
            content = String::from_utf8(content).ok()?.replacen(marked, UNSEALED, 1).into();
        }
        (entry(name, &content) == marked).then(|| name.into())
    };
    Some(entries.filter_map(unchanged).collect())
}

/// Copies a file that is about to be replaced, as from `index.html` to `index.edited.html`.
fn keep_a_copy(path: &Path, context: &Context) -> Result<()> {
    let ending = path.extension().unwrap_or_default().to_string_lossy();
    let (mut copy, mut number) = (path.with_extension(format!("edited.{ending}")), 1);
    while copy.symlink_metadata().is_ok() {
        number += 1;
        copy = path.with_extension(format!("edited-{number}.{ending}"));
    }
    Output::open(&copy, &Inputs::default())?.write(fs::read(path).at(|| cannot_read(path))?)?;
    context.warn(format!("{} may have your edits, so it is kept as {}", path.display(), copy.display()));
    Ok(())
}

impl Folder {
    /// Fails now, before any games, if one of `names` is taken by a file that is not as an earlier site wrote it.
    pub fn claim(folder: &Path, names: &[&str], inputs: &Inputs) -> Result<Folder> {
        let page = Output::open(&folder.join(PAGE), inputs)?;
        let earlier = unchanged_files(page.path());
        if earlier.is_none() {
            refuse_foreign(page.path(), "publish")?;
        }
        let open = |&name: &&str| {
            if !earlier.iter().flatten().any(|known| known == name) {
                refuse_foreign(&folder.join(name), "publish")?;
            }
            Ok((name.into(), Output::open(&folder.join(name), inputs)?))
        };
        Ok(Folder { others: names.iter().map(open).collect::<Result<_>>()?, page })
    }

    pub fn page(&self) -> PathBuf {
        self.page.path().into()
    }

    /// What the user has edited is copied first. Then the old files go, and the page names the new ones before
    /// they are written. So a site that is cut short can be written again.
    pub fn write(self, title: &str, site: &Site, files: &[(&str, Vec<u8>)], context: &Context) -> Result<()> {
        let beside = |name: &str| self.page.path().with_file_name(name);
        let unchanged = unchanged_files(self.page.path()).unwrap_or_default();
        for name in files.iter().map(|file| file.0).chain([PAGE]) {
            if beside(name).is_file() && !unchanged.iter().any(|known| known == name) {
                keep_a_copy(&beside(name), context)?;
            }
        }
        for old in unchanged.iter().filter(|&name| name != PAGE).map(|name| beside(name)) {
            fs::remove_file(&old).at(|| cannot_write(&old))?;
        }
        let entries = files.iter().map(|(name, content)| entry(name, content)).chain([UNSEALED.into()]);
        let page =
            symchess_web::site_page(title, &serde_json::to_string(site)?, &Vec::from_iter(entries), &[]);
        self.page.write(sealed(&page))?;
        let content = |name: &str| files.iter().find(|file| file.0 == name).map(|file| &file.1);
        self.others
            .iter()
            .try_for_each(|(name, output)| content(name).map_or(Ok(()), |bytes| output.write(bytes)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_edited_before_or_during_a_publish_is_kept() {
        let (folder, context) = (tempfile::tempdir().unwrap(), Context::default());
        let site = Site::of(&symchess_core::Variant::builtin("gardner").unwrap(), "network.js");
        let path = |name| folder.path().join(name);
        let read = |name| fs::read_to_string(path(name)).unwrap();
        let publish = |meanwhile: &dyn Fn()| {
            let claimed = Folder::claim(folder.path(), &["games.pgn"], &Inputs::default()).unwrap();
            meanwhile();
            claimed.write("A site", &site, &[("games.pgn", "1. b3".into())], &context).unwrap();
            fs::read_dir(folder.path()).unwrap().count()
        };
        assert_eq!([publish(&|| ()), publish(&|| ())], [2, 2]);
        let page = read("index.html");
        let edit = |words| fs::write(path("index.html"), page.replace("A site", words)).unwrap();
        edit("My site");
        assert_eq!(publish(&|| fs::write(path("games.pgn"), "1. b3!").unwrap()), 4);
        assert_eq!(publish(&|| edit("Our site")), 5);
        assert_eq!(
            [read("index.html"), read("games.pgn"), read("games.edited.pgn")],
            [&page, "1. b3", "1. b3!"]
        );
        assert!(
            read("index.edited.html").contains("My site") && read("index.edited-2.html").contains("Our site")
        );
    }
}
