//! The rules of one game.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use pyo3::prelude::*;
use symchess_core::{self as core, MoveIndex, Planes};
use symchess_lab::{Inputs, VariantSpec};
use symchess_rl::MoveNumbers;

use crate::errors::{Checked, bad_value};
use crate::moves::Move;
use crate::squares::Place;
use crate::watch::briefly;

/// Compiling the rules takes longer than a random game, so each built-in variant is compiled once.
static BUILT_IN: LazyLock<Mutex<HashMap<PathBuf, Variant>>> = LazyLock::new(Mutex::default);

/// The files that define a variant, with their texts.
type Files = Vec<(PathBuf, String)>;

pub struct Loaded {
    pub rules: core::Variant,
    reference: String,
    pub files: Files,
    numbers: OnceLock<Arc<MoveNumbers>>,
}

/// The rules that a built-in name or a file gives, with any `+key=value` switches.
#[pyclass(module = "symchess", frozen)]
#[derive(Clone)]
pub struct Variant(pub Arc<Loaded>);

/// A `Variant`, or whatever makes one.
impl FromPyObject<'_, '_> for Variant {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Variant> {
        match value.cast::<Variant>() {
            Ok(variant) => Ok(variant.get().clone()),
            Err(_) => Variant::new(value.py(), value.extract()?),
        }
    }
}

impl Variant {
    fn loaded(rules: core::Variant, reference: &str, files: Files) -> Variant {
        Variant(Arc::new(Loaded { rules, reference: reference.into(), files, numbers: OnceLock::new() }))
    }

    /// For rules that are built in, or that come from a run folder.
    pub fn of(rules: &core::Variant) -> Variant {
        match core::Variant::builtin(rules.name()) {
            Ok(named) if named.same_rules(rules) => Variant::loaded(named, rules.name(), Vec::new()),
            _ => Variant::loaded(rules.clone(), STORED, vec![(STORED.into(), rules.to_toml())]),
        }
    }

    /// For a job, which then plays these rules whatever has become of their files.
    pub fn spec(&self) -> VariantSpec {
        VariantSpec::loaded(&self.0.reference, &self.0.files)
    }

    pub fn numbers(&self) -> &Arc<MoveNumbers> {
        self.0.numbers.get_or_init(|| MoveNumbers::new(&self.0.rules).into())
    }

    fn index(&self) -> &MoveIndex {
        self.numbers().index()
    }

    /// What is no number of the index stays as it is.
    fn reflected_if(&self, reflected: bool, number: usize) -> usize {
        let applies = reflected && number < self.index().size();
        if applies { self.numbers().reflected(number as u32) as usize } else { number }
    }
}

const STORED: &str = "rules of a run.toml";

#[pymethods]
impl Variant {
    #[new]
    fn new(py: Python, variant: PathBuf) -> PyResult<Variant> {
        if let Some(known) = BUILT_IN.lock().ok().and_then(|all| all.get(&variant).cloned()) {
            return Ok(known);
        }
        let (reference, mut inputs) = (variant.to_string_lossy(), Inputs::default());
        let rules = briefly(py, |context| inputs.variant(&*reference, context))?;
        let loaded = Variant::loaded(rules, &reference, inputs.variant_files().to_vec());
        if core::Variant::builtin_names().any(|name| name == reference)
            && let Ok(mut all) = BUILT_IN.lock()
        {
            all.insert(variant, loaded.clone());
        }
        Ok(loaded)
    }

    /// Unpickles without the files, which another process may lack.
    #[staticmethod]
    fn _restore(py: Python, reference: &str, files: Files) -> PyResult<Variant> {
        if files.is_empty() {
            return Variant::new(py, reference.into());
        }
        let read = |path: &Path| {
            let file = files.iter().find(|file| file.0 == path);
            file.map(|file| file.1.clone()).ok_or(io::ErrorKind::NotFound.into())
        };
        Ok(Variant::loaded(core::Variant::load(reference, read).map_err(bad_value)?, reference, files))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String, Files))> {
        Ok((py.get_type::<Variant>().getattr("_restore")?, (self.0.reference.clone(), self.0.files.clone())))
    }

    #[getter]
    fn name(&self) -> &str {
        self.0.rules.name()
    }

    /// The name or file that it was made from, with the switches.
    #[getter]
    fn reference(&self) -> &str {
        &self.0.reference
    }

    #[getter]
    fn description(&self) -> &str {
        self.0.rules.description()
    }

    #[getter]
    fn files(&self) -> u8 {
        self.0.rules.files()
    }

    #[getter]
    fn ranks(&self) -> u8 {
        self.0.rules.ranks()
    }

    #[getter]
    fn chess960(&self) -> bool {
        self.0.rules.is_chess960()
    }

    #[getter]
    fn starting_fen(&self) -> String {
        self.0.rules.start().fen()
    }

    /// Every square but holes, from a1 along each rank.
    #[getter]
    fn squares(&self) -> Vec<u32> {
        let rules = &self.0.rules;
        rules
            .squares()
            .filter(|&at| !rules.is_hole(at))
            .map(|at| Place::of(rules, at).number().into())
            .collect()
    }

    /// Each piece's name, under its capital letter.
    #[getter]
    fn pieces(&self) -> BTreeMap<char, &str> {
        let pawn = ('P', self.0.rules.rules().piece(core::board::PieceType::PAWN).name.as_str());
        self.0.rules.pieces().map(|piece| (piece.letter, piece.name)).chain([pawn]).collect()
    }

    /// The letter of each piece's promoted side, under its own.
    #[getter]
    fn promoted_sides(&self) -> BTreeMap<char, char> {
        self.pieces()
            .into_keys()
            .filter_map(|letter| Some((letter, self.0.rules.promoted_side(letter)?)))
            .collect()
    }

    /// The name of each of its planes, in order.
    #[getter]
    fn planes(&self) -> Vec<String> {
        Planes::new(&self.0.rules).names()
    }

    /// How many moves the index has.
    #[getter]
    fn move_count(&self) -> usize {
        self.index().size()
    }

    /// A move's number in the variant's fixed index, or with `reflected` the one that `from_mover` gives it for Black.
    #[pyo3(signature = (r#move, *, reflected = false))]
    fn move_index(&self, r#move: Move, reflected: bool) -> PyResult<usize> {
        if r#move.lacks_its_piece() {
            let uci = r#move.uci();
            return Err(bad_value(format_args!(
                "{uci} does not say its new piece; read it with Board.parse_uci"
            )));
        }
        let found = r#move
            .coordinates(&self.0.rules)
            .and_then(|mv| self.index().with_wall(mv, r#move.wall(&self.0.rules)))
            .map(|number| self.reflected_if(reflected, number));
        found.ok_or_else(|| bad_value(format_args!("no piece of {} can play {}", self.name(), r#move.uci())))
    }

    /// The move with this number in the index.
    #[pyo3(signature = (index, *, reflected = false))]
    fn move_at(&self, index: Checked<usize>, reflected: bool) -> PyResult<Move> {
        let found = self.index().get(self.reflected_if(reflected, index.0)).map(|(mv, wall)| {
            // A trail has no number of its own, as it is always on the square that was left.
            Move::at(
                &self.0.rules,
                mv,
                wall.or((self.0.rules.walling() == core::Walling::Trail).then_some(mv.0)),
            )
        });
        found.ok_or_else(|| {
            bad_value(format_args!("the index of {} ends at {}", self.name(), self.move_count() - 1))
        })
    }

    /// A variant file that stands alone.
    fn to_toml(&self) -> String {
        self.0.rules.to_toml()
    }

    fn __eq__(&self, other: &Bound<Variant>) -> bool {
        self.0.rules.same_rules(&other.get().0.rules)
    }

    fn __hash__(&self) -> u64 {
        u64::from(self.files()) << 8 | u64::from(self.ranks())
    }

    fn __repr__(&self) -> String {
        format!("Variant('{}')", self.reference().escape_debug())
    }
}

/// The names of the built-in variants.
#[pyfunction]
pub fn variants() -> Vec<&'static str> {
    core::Variant::builtin_names().collect()
}
