//! The arrangements of the pieces on the king's rank.

use std::collections::HashSet;

use rand::seq::SliceRandom;
use symchess_core::{Color, Variant};

use super::settings::{Black, Constraint, Settings};
use crate::error::{Result, ensure};
use crate::seed::seeded;

/// More than these are sampled, and never listed.
const MAX_LISTED: u64 = 1_000_000;
/// Shuffles in a row that bring nothing new, after which a sample has all that it will find.
const PATIENCE: usize = 200_000;

pub struct Arranger<'a> {
    variant: &'a Variant,
    settings: &'a Settings,
    /// The start as FEN writes each square, from the first rank. An empty one has no text.
    rows: Vec<Vec<String>>,
    rank: usize,
    files: Vec<usize>,
    /// The different pieces, and for each of `files` the one that stands there in the variant itself.
    kinds: Vec<String>,
    own: Vec<u8>,
    black: Black,
}

fn squares_of(row: &str) -> Vec<String> {
    let (mut squares, mut signs) = (Vec::<String>::new(), row.chars().peekable());
    while let Some(sign) = signs.next() {
        match sign.to_digit(10) {
            Some(digit) => {
                let units = signs.next_if(char::is_ascii_digit).and_then(|next| next.to_digit(10));
                squares.extend(vec![String::new(); units.map_or(digit, |units| 10 * digit + units) as usize]);
            }
            None => {
                squares.push([sign].into_iter().chain(signs.next_if(|next| "~!".contains(*next))).collect())
            }
        }
    }
    squares
}

/// The next order of `items` in a dictionary, unless this is the last.
fn next_order(items: &[u8]) -> Option<Vec<u8>> {
    let (mut next, pivot) = (items.to_vec(), items.windows(2).rposition(|pair| pair[0] < pair[1])?);
    next.swap(pivot, items.iter().rposition(|&item| item > items[pivot])?);
    next[pivot + 1..].reverse();
    Some(next)
}

impl<'a> Arranger<'a> {
    pub fn new(variant: &'a Variant, settings: &'a Settings) -> Result<Arranger<'a>> {
        let (name, fen) = (variant.name(), variant.start().fen());
        ensure!(!variant.is_shuffled(), Settings, "{name} shuffles its start; add +shuffle=false");
        let rows: Vec<Vec<String>> =
            fen.split(' ').next().unwrap_or_default().rsplit('/').map(squares_of).collect();
        let rank = rows.iter().position(|row| row.iter().any(|piece| piece == "K")).unwrap_or(0);
        let is_piece = |piece: &str| piece.starts_with(|c: char| c.is_ascii_uppercase() && c != 'P');
        let files: Vec<usize> = (0..rows[rank].len()).filter(|&file| is_piece(&rows[rank][file])).collect();
        let mut kinds: Vec<String> = files.iter().map(|&file| rows[rank][file].clone()).collect();
        kinds.sort();
        kinds.dedup();
        let own =
            files.iter().map(|&file| kinds.partition_point(|kind| *kind < rows[rank][file]) as u8).collect();
        let mut arranger =
            Arranger { variant, settings, rows, rank, files, kinds, own, black: Black::Mirrored };
        let fits = |&black: &Black| {
            arranger.black = black;
            fen.starts_with(&arranger.placement(&arranger.own))
        };
        let usual = [Black::Mirrored, Black::Rotated].iter().copied().find(fits);
        ensure!(
            usual.is_some(),
            Settings,
            "--starts needs Black's first rank to be White's, mirrored or rotated, which it is not in {name}"
        );
        Ok(Arranger { black: settings.black.or(usual).unwrap_or(Black::Mirrored), ..arranger })
    }

    pub fn placement(&self, order: &[u8]) -> String {
        let (mut rows, far) = (self.rows.clone(), self.rows.len() - 1 - self.rank);
        rows[far]
            .iter_mut()
            .filter(|piece| piece.starts_with(|c: char| c.is_ascii_lowercase() && c != 'p'))
            .for_each(String::clear);
        for (&file, &kind) in self.files.iter().zip(order) {
            let (piece, last) = (&self.kinds[usize::from(kind)], rows[far].len() - 1);
            rows[self.rank][file].clone_from(piece);
            rows[far][if self.black == Black::Rotated { last - file } else { file }] = piece.to_lowercase();
        }
        let row = |squares: &Vec<String>| {
            let runs = squares.chunk_by(|a, b| a.is_empty() && b.is_empty());
            runs.map(|run| if run[0].is_empty() { run.len().to_string() } else { run[0].clone() })
                .collect::<String>()
        };
        Vec::from_iter(rows.iter().rev().map(row)).join("/")
    }

    fn files_of(&self, order: &[u8], letter: char) -> impl Iterator<Item = usize> {
        let placed = self.files.iter().zip(order);
        placed
            .filter(move |(_, kind)| self.kinds[usize::from(**kind)].starts_with(letter))
            .map(|(&file, _)| file)
    }

    /// For each piece of which there is one, its file.
    pub fn features(&self, order: &[u8]) -> Vec<(String, String)> {
        let single = |piece: symchess_core::PieceInfo| {
            let [file] = Vec::from_iter(self.files_of(order, piece.letter))[..] else { return None };
            Some((format!("file of the {}", piece.name), char::from(b'a' + file as u8).to_string()))
        };
        self.variant.pieces().filter_map(single).collect()
    }

    /// As far as the order alone can tell.
    fn allows(&self, order: &[u8]) -> bool {
        let last = usize::from(self.variant.files()) - 1;
        self.settings.require.iter().all(|constraint| match constraint {
            Constraint::CentralKing => self.files_of(order, 'K').all(|file| (2 * file).abs_diff(last) <= 1),
            Constraint::BishopsOnBothColours => {
                [0, 1].iter().all(|&colour| self.files_of(order, 'B').any(|file| file % 2 == colour))
            }
            Constraint::PawnsDefended => true,
        })
    }

    /// How many there are, before any constraint.
    pub fn count(&self) -> u64 {
        let factorial = |n: usize| (1..=n as u64).product::<u64>();
        let copies = (0..self.kinds.len())
            .map(|kind| self.own.iter().filter(|&&own| usize::from(own) == kind).count());
        factorial(self.own.len()) / copies.map(factorial).product::<u64>()
    }

    /// None where they are too many to list.
    pub fn all(&self) -> Option<Vec<Vec<u8>>> {
        let mut first = self.own.clone();
        first.sort_unstable();
        let orders = std::iter::successors(Some(first), |order| next_order(order));
        (self.count() <= MAX_LISTED).then(|| orders.filter(|order| self.allows(order)).collect())
    }

    /// Each once, in the order that the seed gives.
    pub fn sample(&self) -> impl Iterator<Item = Vec<u8>> {
        let (mut rng, mut seen) = (seeded(self.settings.seed, format_args!("starts")), HashSet::new());
        let mut order = self.own.clone();
        std::iter::from_fn(move || {
            (0..PATIENCE).find_map(|_| {
                order.shuffle(&mut rng);
                (self.allows(&order) && seen.insert(order.clone())).then(|| order.clone())
            })
        })
    }
}

pub fn defends_its_pawns(variant: &Variant) -> bool {
    let start = variant.start();
    let is_safe = |color| {
        start
            .men(color)
            .all(|(square, piece)| piece.letter != 'P' || start.attackers(color, square).next().is_some())
    };
    Color::BOTH.into_iter().all(is_safe)
}
