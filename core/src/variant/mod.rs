//! The rules of one game, loaded from a built-in name or a file.

mod castling;
mod endings;
mod error;
mod idle;
mod ini;
mod keys;
mod load;
pub(crate) mod names;
mod pawns;
mod pieces;
mod region;
mod resolved;
pub mod rules;
mod settings;
mod sides;
mod start;
mod unmoved;
mod value;

use std::fmt;
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use error::VariantError;
pub use ini::IniSection;
use load::{Loaded, Loader};
use resolved::Resolved;
pub use rules::PawnRules;
use rules::Rules;
use start::start_error;

use crate::betza::{Format, Movement};
use crate::board::{AnySize, Board, Eight, Fairy, Geometry, Nine, OtherSize, Tables, Tuned};
use crate::{Color, FenError, Position, Square, fen};

/// The rules of one game. Clones share their tables, and so are cheap.
///
/// ```
/// use symchess_core::Variant;
///
/// let no_shift = Variant::builtin("russian+bishop.shift=none")?;
/// assert_eq!((no_shift.files(), no_shift.ranks()), (9, 9));
///
/// let amazons = Variant::from_toml("amazons", "parent = 'chess'\npieces.Q = 'QN'")?;
/// assert_eq!(amazons.start().legal_moves().len(), 22);
/// # Ok::<(), symchess_core::VariantError>(())
/// ```
#[derive(Clone)]
pub struct Variant(Arc<Compiled>);

struct Compiled {
    loaded: Loaded,
    resolved: Resolved,
    warnings: Vec<String>,
    start: Board<AnySize>,
    tables: Box<Tables<AnySize>>,
    eight: OnceLock<Box<Tables<Eight>>>,
    nine: OnceLock<Box<Tables<Nine>>>,
    other_size: OnceLock<Box<Tables<OtherSize>>>,
    fairy_eight: OnceLock<Box<Tables<Fairy<Eight>>>>,
}

/// One of a variant's pieces, other than the pawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PieceType<'a> {
    /// Its capital letter in FEN and SAN.
    pub letter: char,
    /// Its name, such as `minister`.
    pub name: &'a str,
    /// Its moves in Betza notation, as Fairy-Stockfish and a variant file of format 2 read it.
    pub moves: &'a str,
    /// Whether it is the bishop of a variant with the shift.
    pub has_shift: bool,
    pub(crate) movement: &'a Movement,
    pub(crate) first_move: &'a Movement,
}

fn no_files(_: &Path) -> io::Result<String> {
    Err(io::Error::other("only built-in variants can be named here"))
}

impl Variant {
    /// The names that [`Variant::builtin`] knows.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        symchess_data::VARIANTS.iter().map(|&(name, _)| name)
    }

    /// A built-in variant, by our name or another program's, with any `+key=value` switches.
    pub fn builtin(reference: &str) -> Result<Variant, VariantError> {
        Variant::load(reference, no_files)
    }

    /// A built-in variant, a file or `FILE.ini:SECTION`, with any switches. `read` supplies the file and its parents.
    pub fn load(
        reference: &str,
        read: impl Fn(&Path) -> io::Result<String>,
    ) -> Result<Variant, VariantError> {
        Variant::compile(Loader::new(&read).reference(reference, "", Some(Format::Two))?)
    }

    /// A variant file's text, whose parent if any is built in. `label` stands for the file in
    /// messages, and is the name if the text gives none.
    pub fn from_toml(label: &str, text: &str) -> Result<Variant, VariantError> {
        Variant::compile(Loader::new(&no_files).text(label, label, text)?)
    }

    /// The same variant with one more switch, such as `castling.chess960=true`.
    pub fn with_switch(&self, switch: &str) -> Result<Variant, VariantError> {
        Variant::compile(self.0.loaded.clone().switched([switch].into_iter(), "", Some(Format::Two))?)
    }

    fn compile(loaded: Loaded) -> Result<Variant, VariantError> {
        let settings = &loaded.settings;
        let (rules, start_fen) = Rules::resolve(settings)?;
        let tables = Tables::new(&rules);
        let start = fen::read(&tables, &start_fen).map_err(|error| start_error(settings, error.cause()))?;
        let resolved = Resolved::new(settings, &rules, &fen::write(&tables, &start));
        let warnings = idle::warnings(settings, &rules);
        let (eight, nine, other_size, fairy_eight) = Default::default();
        let compiled =
            Compiled { loaded, resolved, warnings, start, tables, eight, nine, other_size, fairy_eight };
        let variant = Variant(Arc::new(compiled));
        match variant.start().status() {
            crate::Status::Ongoing => Ok(variant),
            over => {
                Err(start_error(&variant.0.loaded.settings, &format!("the game is already over ({over})")))
            }
        }
    }

    /// Its name, with any switches.
    pub fn name(&self) -> &str {
        &self.0.loaded.name
    }

    /// Whether `name` is its name, as this or another program spells it.
    ///
    /// ```
    /// let variant = symchess_core::Variant::builtin("no-castling")?;
    /// assert!(variant.is_named("nocastle") && variant.is_named("No Castling Chess"));
    /// assert!(!variant.is_named("normal"));
    /// # Ok::<(), symchess_core::VariantError>(())
    /// ```
    pub fn is_named(&self, name: &str) -> bool {
        let canonical = |name| names::builtin(name).map_or_else(|| names::plain(name), |ours| ours.0.into());
        canonical(name) == canonical(self.name())
    }

    /// What its files or switches say that may not mean what their author thinks.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.0.warnings.clone();
        let namesake = names::builtin(self.name()).and_then(|(name, _)| Variant::builtin(name).ok());
        if let Some(other) = namesake.filter(|other| !other.same_rules(self)) {
            warnings.push(format!(
                "the variant named {} has other rules than the built-in {}, but tables and PGN will not show it",
                self.name(),
                other.name()
            ));
        }
        warnings
    }

    /// One line about it. May be empty.
    pub fn description(&self) -> &str {
        &self.0.loaded.description
    }

    /// The board's width.
    pub fn files(&self) -> u8 {
        self.rules().size.files
    }

    /// The board's height.
    pub fn ranks(&self) -> u8 {
        self.rules().size.ranks
    }

    /// The square on a file and rank, both counted from 0.
    pub fn square(&self, file: u8, rank: u8) -> Option<Square> {
        self.rules().size.square(file.into(), rank.into())
    }

    /// A square's name, such as `e4`.
    pub fn square_name(&self, square: Square) -> String {
        self.rules().size.name(square)
    }

    /// The king, and then the other pieces in the order of their letters.
    pub fn pieces(&self) -> impl Iterator<Item = PieceType<'_>> {
        let rules = self.rules();
        let pieces = &rules.kinds[1..rules.shift.map_or(rules.kinds.len(), |shift| shift.unspent.index())];
        pieces.iter().map(|kind| PieceType {
            letter: kind.letter,
            name: &kind.name,
            moves: &kind.betza,
            has_shift: rules.shift.is_some_and(|shift| rules.letter(shift.spent) == kind.letter),
            movement: &kind.movement,
            first_move: &kind.first_move,
        })
    }

    /// The start position.
    pub fn start(&self) -> Position {
        Position::new(self.clone(), self.0.start)
    }

    /// The position that a FEN describes. Missing fields at its end take their usual values.
    pub fn position(&self, fen: &str) -> Result<Position, FenError> {
        Ok(Position::new(self.clone(), fen::read(self.tables(), fen)?))
    }

    /// A variant file with every key written out and no parent.
    pub fn to_toml(&self) -> String {
        self.0.resolved.to_toml(self.name())
    }

    /// Whether the two are one game, with the same letters for its pieces.
    ///
    /// Names do not count, nor spellings such as `Q` and `RB`, nor the order of promotion letters, nor
    /// a key that has nothing to act on. A range counts even where the board is too small to show it.
    pub fn same_rules(&self, other: &Variant) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.resolved.means_the_same(&other.0.resolved)
    }

    /// A text that two variants share if they are one game, or mirror images of one. It is for
    /// comparing many at once, and may differ in another version.
    ///
    /// ```
    /// let game = |start: &str| symchess_core::Variant::builtin(&format!("chess+start={start}")).map(|v| v.identity());
    /// let usual = game("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR")?;
    /// assert_eq!(usual, game("rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR")?);
    /// assert_ne!(usual, game("rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR")?);
    /// # Ok::<(), symchess_core::VariantError>(())
    /// ```
    pub fn identity(&self) -> String {
        // The start's own text has the squares that these keys lead to.
        let placing = ["start", "castling.kingside", "castling.queenside", "castling.king_steps"];
        let (start, promotions) = (self.start(), self.promotion_pieces());
        let appears = |letter| {
            promotions.contains(&letter) || Color::BOTH.iter().any(|&side| start.count(side, letter) > 0)
        };
        let counts = |key: &str| match key.strip_prefix("pieces.") {
            Some(rest) => rest.starts_with(appears),
            None => self.is_shuffled() || !placing.contains(&key),
        };
        let rules = self.0.resolved.meanings().filter(|(key, _)| counts(key));
        format!("{:?}{}", Vec::from_iter(rules), start.text_of_either_image())
    }

    /// Each rule that `now` has changed. There is none exactly when the two have the same rules.
    ///
    /// ```
    /// use symchess_core::Variant;
    ///
    /// let (was, now) = (Variant::builtin("chess")?, Variant::builtin("pawn-sideways+pieces.Q=RB")?);
    /// assert_eq!(was.differences(&now), ["pawn.sideways was false, and is now true"]);
    /// # Ok::<(), symchess_core::VariantError>(())
    /// ```
    pub fn differences(&self, now: &Variant) -> Vec<String> {
        self.0.resolved.differences(&now.0.resolved)
    }
}

#[doc(hidden)]
impl Variant {
    pub fn rules(&self) -> &Rules {
        &self.0.tables.rules
    }

    pub fn tables(&self) -> &Tables<AnySize> {
        &self.0.tables
    }

    pub fn tuned(&self) -> Tuned<'_> {
        let (rules, Compiled { eight, nine, other_size, fairy_eight, .. }) = (self.rules(), &*self.0);
        match (rules.is_fairy, Some(rules.size).filter(|_| rules.holes == 0)) {
            (false, Eight::FIXED_SIZE) => Tuned::Eight(eight.get_or_init(|| Tables::new(rules))),
            (false, Nine::FIXED_SIZE) => Tuned::Nine(nine.get_or_init(|| Tables::new(rules))),
            (false, _) => Tuned::OtherSize(other_size.get_or_init(|| Tables::new(rules))),
            (true, Eight::FIXED_SIZE) => Tuned::FairyEight(fairy_eight.get_or_init(|| Tables::new(rules))),
            (true, _) => Tuned::AnySize(self.tables()),
        }
    }

    /// The built-in variants that this one is or descends from, nearest first.
    pub fn ancestors(&self) -> &[&'static str] {
        &self.0.loaded.ancestors
    }

    /// The same rules, as a child of `parent`. Resolved rules name no parent.
    #[doc(hidden)]
    pub fn adopted_by(&self, parent: &Variant) -> Result<Variant, VariantError> {
        Variant::compile(Loaded { ancestors: parent.ancestors().into(), ..self.0.loaded.clone() })
    }
}

impl fmt::Debug for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Variant({:?})", self.name())
    }
}
