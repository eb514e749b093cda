//! The rules of one game, loaded from a built-in name or a file.

mod castling;
mod effects;
mod endings;
mod error;
mod idle;

mod keys;
mod large;
pub(crate) mod load;
pub(crate) mod names;
mod pawns;
pub(crate) mod pieces;
pub(crate) mod region;
mod resolve;
mod resolved;
mod roles;
mod royalty;
mod setting;
mod settings;
pub(crate) mod sides;
mod start;
mod turning;
mod turns;
mod unmoved;
pub(crate) mod value;
mod verdicts;

use std::fmt;

use std::sync::Arc;

pub use error::VariantError;

use load::{Loaded, Loader};
use resolved::Resolved;
use start::start_error;

use crate::betza::{Format, Movement};
use crate::board::{
    AnyBoard, AnyTables, General, GeometryTask, Large, Past, PawnZones, Tables, Tuned, TunedTables, U256,
};
use crate::fen;
use crate::piece::PieceType;
use crate::rules::Rules;
use crate::square::{Color, Square};
use crate::with_tables;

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
    start: AnyBoard,
    tables: AnyTables,
    tuned: TunedTables,
}

/// One of a variant's pieces, other than the pawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PieceInfo<'a> {
    /// Its capital letter in FEN and SAN.
    pub letter: char,
    /// Its name, such as `minister`.
    pub name: &'a str,
    /// Its moves in Betza notation, as Fairy-Stockfish and a variant file of format 2 read it.
    pub moves: &'a str,
    /// Whether it is the bishop of a variant with the shift.
    pub has_shift: bool,
    /// Whether its side may not leave it attacked.
    pub is_royal: bool,
    /// Whether it is the K of which a side has at most one, and which it cannot afford to lose.
    pub is_king: bool,
    pub(crate) movement: &'a Movement,
    pub(crate) first_move: &'a Movement,
}

impl Variant {
    /// The names that [`Variant::builtin`] knows.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        symchess_data::VARIANTS.iter().map(|&(name, _)| name)
    }

    /// A built-in variant, by our name or another program's, with any `+key=value` switches.
    pub fn builtin(reference: &str) -> Result<Variant, VariantError> {
        Variant::compile(Loader::builtins_only().reference(reference, "", Some(Format::Two))?)
    }

    /// A variant file's text, whose parent if any is built in. `label` stands for the file in
    /// messages, and is the name if the text gives none.
    pub fn from_toml(label: &str, text: &str) -> Result<Variant, VariantError> {
        Variant::compile(Loader::builtins_only().text(label, label, text)?)
    }

    /// The same variant with one more switch, such as `castling.chess960=true`.
    pub fn with_switch(&self, switch: &str) -> Result<Variant, VariantError> {
        Variant::compile(self.0.loaded.clone().switched([switch].into_iter(), "", Some(Format::Two))?)
    }

    pub(crate) fn compile(loaded: Loaded) -> Result<Variant, VariantError> {
        let settings = &loaded.settings;
        let (rules, start_fen) = Rules::resolve(settings)?;
        let tables = AnyTables::new(&rules);
        let (start, written, ending) = with_tables!(&tables, |t| {
            let start = fen::read(t, &start_fen).map_err(|error| start_error(settings, error.cause()))?;
            let ending = start.ending(t, Past::default(), |_| start.move_count(t) == 0);
            (AnyBoard::from(start), fen::write(t, &start), ending)
        });
        let resolved = Resolved::new(settings, &rules, &written);
        let warnings = idle::warnings(settings, &rules);
        if let Some(ending) = ending {
            return Err(start_error(settings, &format!("the game is already over ({})", ending.status)));
        }
        Ok(Variant(Arc::new(Compiled {
            loaded,
            resolved,
            warnings,
            start,
            tables,
            tuned: TunedTables::default(),
        })))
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

    /// The king if there is one, and then the other pieces in the order of their letters.
    pub fn pieces(&self) -> impl Iterator<Item = PieceInfo<'_>> {
        let rules = self.rules();
        rules.types().skip(1).filter(|&own| !rules.can_shift(own)).map(|piece_type| {
            let piece = rules.piece(piece_type);
            PieceInfo {
                letter: piece.letter,
                name: &piece.name,
                moves: &piece.betza,

                has_shift: rules.shift.is_some_and(|shift| shift.spent == piece_type),
                is_royal: piece.is_royal,
                is_king: piece_type == PieceType::KING,
                movement: &piece.movement,
                first_move: &piece.first_move,
            }
        })
    }

    pub(crate) fn start_board(&self) -> &AnyBoard {
        &self.0.start
    }

    /// Each key and its meaning, which is the same for every spelling.
    pub(crate) fn meanings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.resolved.meanings()
    }

    /// A variant file that states all its rules, and has no parent.
    pub fn to_toml(&self) -> String {
        self.0.resolved.to_toml(self.name(), "")
    }

    /// As [`Variant::to_toml`], for people to read.
    pub fn to_toml_with_description(&self) -> String {
        self.0.resolved.to_toml(self.name(), &self.description().replace(char::is_control, " "))
    }

    /// Whether the two are one game, with the same letters for its pieces.
    ///
    /// Names do not count, nor spellings such as `Q` and `RB`, nor the order of promotion letters, nor
    /// a key that has nothing to act on. A range counts even where the board is too small to show it.
    pub fn same_rules(&self, other: &Variant) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.resolved.means_the_same(&other.0.resolved)
    }

    /// Whether the two differ at most in their start positions, and in how the king castles from those.
    pub fn same_rules_after_the_start(&self, other: &Variant) -> bool {
        self.0.resolved.means_the_same_after_the_start(&other.0.resolved)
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
    #[inline]
    pub fn rules(&self) -> &Rules {
        with_tables!(self.any_tables(), |t| &t.rules)
    }

    #[inline(always)]
    pub fn any_tables(&self) -> &AnyTables {
        &self.0.tables
    }

    /// # Panics
    /// If the board is large.
    #[inline(always)]
    pub fn general_tables(&self) -> &Tables<General> {
        match self.any_tables() {
            AnyTables::General(tables) => tables,
            AnyTables::Large(_) => panic!("the board is large"),
        }
    }

    /// # Panics
    /// If the board is not large.
    #[inline(always)]
    pub fn large_tables(&self) -> &Tables<Large> {
        match self.any_tables() {
            AnyTables::General(_) => panic!("the board is not large"),
            AnyTables::Large(tables) => tables,
        }
    }

    pub fn pawn_zones(&self, color: Color) -> PawnZones<U256> {
        with_tables!(self.any_tables(), |t| t.pawn_zones[color.index()].widen())
    }

    /// # Panics
    /// If the board is large.
    pub fn tuned(&self) -> Tuned<'_> {
        self.0.tuned.of(self.general_tables())
    }

    /// Runs `task` on the fastest geometry that fits.
    pub fn run<T: GeometryTask>(&self, task: T) -> T::Output {
        self.0.tuned.run(self.any_tables(), task)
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
