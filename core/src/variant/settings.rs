//! The keys of a variant file, and the layers of files and switches that set them.

use std::collections::BTreeMap;
use std::fmt::Write;

use toml::de::{DeTable, DeValue};

use super::VariantError;
use crate::text::{line_at, quote, suggest};

const FORMAT: i64 = 1;

#[derive(Clone, Copy)]
enum Type {
    Flag,
    Number(i64, i64),
    Ranks,
    Text,
    Choice(&'static [&'static str]),
}

/// Each key, its type and its default as a switch would write it. The order is that of a resolved file.
const KEYS: &[(&str, Type, Option<&str>)] = &[
    ("format", Type::Number(0, i64::MAX), None),
    ("name", Type::Text, None),
    ("description", Type::Text, None),
    ("parent", Type::Text, None),
    ("start", Type::Text, None),
    ("self_capture", Type::Flag, Some("false")),
    ("board.files", Type::Number(5, 12), None),
    ("board.ranks", Type::Number(5, 10), None),
    ("bishop.shift", Type::Choice(&["none", "each", "once-per-side"]), Some("none")),
    ("bishop.shift_captures", Type::Flag, Some("false")),
    ("pawn.double_step_ranks", Type::Ranks, Some("2")),
    ("pawn.en_passant", Type::Flag, Some("true")),
    ("pawn.sideways", Type::Flag, Some("false")),
    ("pawn.backward", Type::Flag, Some("false")),
    ("pawn.veteran_rank", Type::Number(0, 10), Some("0")),
    ("pawn.veteran_captures", Type::Choice(&["all", "diagonal"]), Some("all")),
    ("promotion.pieces", Type::Text, None),
    ("promotion.zone", Type::Number(1, 8), Some("1")),
    ("promotion.lost_only", Type::Flag, Some("false")),
    ("promotion.without_vacancy", Type::Choice(&["wait", "blocked"]), Some("wait")),
    ("promotion.optional", Type::Flag, Some("false")),
    ("castling.king_steps", Type::Number(0, 10), Some("0")),
    ("castling.banned_plies", Type::Number(0, 1000), Some("0")),
    ("end.stalemate", Type::Choice(&["draw", "win", "loss"]), Some("draw")),
    ("end.move_rule", Type::Number(0, 1000), Some("50")),
    ("end.repetitions", Type::Number(0, 100), Some("3")),
];

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Flag(bool),
    Number(i64),
    Ranks(Vec<i64>),
    Text(String),
}

#[derive(Clone)]
struct Entry {
    value: Value,
    /// The file and line, or the switch, that set it.
    place: String,
    /// A later layer has a higher number.
    layer: usize,
}

/// Typed values by dotted key. A piece has the keys `pieces.X.moves` and `pieces.X.name`.
#[derive(Clone, Default)]
pub struct Settings {
    entries: BTreeMap<String, Entry>,
    top_layer: usize,
}

impl Type {
    fn expected(self) -> String {
        match self {
            Type::Flag => "true or false".into(),
            Type::Number(low, high) => format!("a whole number from {low} to {high}"),
            Type::Ranks => "a list of ranks, such as [2, 3]".into(),
            Type::Text => "text in quotes".into(),
            Type::Choice(choices) => format!("one of {}", choices.join(", ")),
        }
    }

    fn read_switch(self, text: &str) -> Option<Value> {
        Some(match self {
            Type::Flag => Value::Flag(text.to_lowercase().parse().ok()?),
            Type::Number(..) => Value::Number(text.parse().ok()?),
            Type::Ranks if text.eq_ignore_ascii_case("none") => Value::Ranks(Vec::new()),
            Type::Ranks => {
                let items = text.trim_matches(['[', ']']).split([',', ' ']).filter(|item| !item.is_empty());
                Value::Ranks(items.map(|item| item.parse().ok()).collect::<Option<_>>()?)
            }
            Type::Text | Type::Choice(_) => Value::Text(text.into()),
        })
    }

    fn check(self, key: &str, value: Option<Value>) -> Result<Value, String> {
        let wrong = format!("{key} must be {}", self.expected());
        match (self, value) {
            (Type::Flag, Some(value @ Value::Flag(_))) | (Type::Text, Some(value @ Value::Text(_))) => {
                Ok(value)
            }
            (Type::Number(low, high), Some(Value::Number(n))) if (low..=high).contains(&n) => {
                Ok(Value::Number(n))
            }
            (Type::Ranks, Some(Value::Ranks(mut ranks)))
                if ranks.iter().all(|rank| (1..=10).contains(rank)) =>
            {
                ranks.sort_unstable();
                ranks.dedup();
                Ok(Value::Ranks(ranks))
            }
            (Type::Choice(choices), Some(Value::Text(text))) => {
                match choices.iter().find(|choice| choice.eq_ignore_ascii_case(text.trim())) {
                    Some(&choice) => Ok(Value::Text(choice.into())),
                    None => Err(format!(
                        "{wrong}, not {}{}",
                        quote(&text),
                        suggest(&text, choices.iter().copied())
                    )),
                }
            }
            _ => Err(wrong),
        }
    }
}

/// The canonical spelling and type of a key in any letter case.
fn look_up(key: &str) -> Result<(String, Type), String> {
    let lower = key.trim().to_lowercase();
    if let Some(rest) = lower.strip_prefix("pieces.") {
        let (letter, field) = rest.split_once('.').unwrap_or((rest, "moves"));
        if !matches!(letter.as_bytes(), [b'a'..=b'z']) {
            return Err(format!("a piece is keyed by one letter, not {}", quote(letter)));
        }
        if !["moves", "name"].contains(&field) {
            return Err(format!("unknown key {}{}", quote(key), suggest(field, ["moves", "name"])));
        }
        return Ok((format!("pieces.{}.{field}", letter.to_uppercase()), Type::Text));
    }
    match KEYS.iter().find(|known| known.0 == lower) {
        Some(&(_, kind, _)) => Ok((lower, kind)),
        None => Err(format!("unknown key {}{}", quote(key), suggest(key, KEYS.iter().map(|known| known.0)))),
    }
}

fn read_toml_value(value: &DeValue) -> Option<Value> {
    let number =
        |value: &DeValue| value.as_integer().and_then(|n| i64::from_str_radix(n.as_str(), n.radix()).ok());
    match value {
        DeValue::Boolean(flag) => Some(Value::Flag(*flag)),
        DeValue::String(text) => Some(Value::Text(text.to_string())),
        DeValue::Array(items) => {
            items.iter().map(|item| number(item.get_ref())).collect::<Option<_>>().map(Value::Ranks)
        }
        other => number(other).map(Value::Number),
    }
}

impl Settings {
    pub fn defaults() -> Settings {
        let mut settings = Settings::default();
        for &(key, kind, default) in KEYS {
            if let Some(value) = default.and_then(|text| kind.read_switch(text)) {
                settings.entries.insert(key.into(), Entry { value, place: String::new(), layer: 0 });
            }
        }
        settings
    }

    pub fn from_file(label: &str, text: &str) -> Result<Settings, VariantError> {
        let text = text.trim_start_matches('\u{feff}');
        let place = |offset| format!("{label}, line {}", line_at(text, offset));
        let table = DeTable::parse(text).map_err(|error| {
            VariantError::new(&place(error.span().map_or(0, |span| span.start)), error.message())
        })?;
        // A later format may have keys unknown here, and its number is the better explanation.
        if let Some((key, value)) = table.get_ref().iter().find(|(key, _)| key.get_ref() == "format")
            && read_toml_value(value.get_ref()) != Some(Value::Number(FORMAT))
        {
            let cause = format!("this version of symchess reads only format {FORMAT}");
            return Err(VariantError::new(&place(key.span().start), cause));
        }
        let mut settings = Settings::default();
        settings.read_table(table.get_ref(), "", &place)?;
        Ok(settings)
    }

    fn read_table(
        &mut self,
        table: &DeTable,
        prefix: &str,
        place: &dyn Fn(usize) -> String,
    ) -> Result<(), VariantError> {
        for (key, value) in table {
            let path = format!("{prefix}{}", key.get_ref());
            match value.get_ref() {
                DeValue::Table(inner) => self.read_table(inner, &format!("{path}."), place)?,
                other => self.set(&path, place(key.span().start), |_| read_toml_value(other))?,
            }
        }
        Ok(())
    }

    pub fn from_switch(switch: &str) -> Result<Settings, VariantError> {
        let place = format!("switch {}", quote(switch));
        let (key, text) = switch.split_once('=').unwrap_or((switch, ""));
        let (known, _) = look_up(key).map_err(|cause| VariantError::new(&place, cause))?;
        if !switch.contains('=') {
            return Err(VariantError::new(&place, "a switch is written key=value"));
        }
        if ["parent", "format"].contains(&known.as_str()) {
            return Err(VariantError::new(&place, format!("{known} can be set only in a file")));
        }
        let mut settings = Settings::default();
        settings.set(key, place, |kind| kind.read_switch(text.trim()))?;
        Ok(settings)
    }

    fn set(
        &mut self,
        key: &str,
        place: String,
        read: impl Fn(Type) -> Option<Value>,
    ) -> Result<(), VariantError> {
        let fail = |cause| VariantError::new(&place, cause);
        let (key, kind) = look_up(key).map_err(fail)?;
        let value = kind.check(&key, read(kind)).map_err(fail)?;
        if self.entries.contains_key(&key) {
            return Err(fail(format!("{key} is set twice")));
        }
        self.entries.insert(key, Entry { value, place, layer: 0 });
        Ok(())
    }

    /// Lays `layer` over these settings.
    pub fn overlay(&mut self, layer: Settings) {
        self.top_layer += 1;
        for (key, entry) in layer.entries {
            // A piece with new moves is no longer what the parent called it.
            if let Some(piece) = key.strip_suffix(".moves") {
                self.entries.remove(&format!("{piece}.name"));
            }
            self.entries.insert(key, Entry { layer: self.top_layer, ..entry });
        }
    }

    /// Removes a text key, and returns it with its place.
    pub fn take(&mut self, key: &str) -> Option<(String, String)> {
        match self.entries.remove(key)? {
            Entry { value: Value::Text(text), place, .. } => Some((text, place)),
            _ => None,
        }
    }

    fn value(&self, key: &str) -> Option<&Value> {
        self.entries.get(key).map(|entry| &entry.value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.value(key) == Some(&Value::Flag(true))
    }

    pub fn number<T: TryFrom<i64> + Default>(&self, key: &str) -> T {
        match self.value(key) {
            Some(&Value::Number(number)) => T::try_from(number).unwrap_or_default(),
            _ => T::default(),
        }
    }

    pub fn ranks(&self, key: &str) -> Vec<u8> {
        match self.value(key) {
            Some(Value::Ranks(ranks)) => ranks.iter().map(|&rank| rank as u8).collect(),
            _ => Vec::new(),
        }
    }

    pub fn text(&self, key: &str) -> &str {
        match self.value(key) {
            Some(Value::Text(text)) => text,
            _ => "",
        }
    }

    /// The letters that have a key under `pieces`, in alphabetical order.
    pub fn piece_letters(&self) -> Vec<char> {
        let mut letters: Vec<char> =
            self.entries.keys().filter_map(|key| key.strip_prefix("pieces.")?.chars().next()).collect();
        letters.dedup();
        letters
    }

    pub fn set_later(&self, key: &str, than: &str) -> bool {
        self.entries.get(key).map(|entry| entry.layer) > self.entries.get(than).map(|entry| entry.layer)
    }

    /// An error placed at whichever of `keys` was set last, or the first named where they tie.
    pub fn blame(&self, keys: &[&str], cause: impl Into<String>) -> VariantError {
        let entries = keys.iter().rev().filter_map(|&key| self.entries.get(key));
        VariantError::new(entries.max_by_key(|entry| entry.layer).map_or("", |entry| &entry.place), cause)
    }

    /// Every rule but the start position and the pieces, as TOML tables.
    pub fn write_tables(&self, out: &mut String) {
        let mut open_table = "";
        for &(path, ..) in KEYS.iter().skip_while(|known| known.0 != "self_capture") {
            let (table, key) = path.split_once('.').unwrap_or(("", path));
            if table != open_table {
                let _ = writeln!(out, "\n[{table}]");
                open_table = table;
            }
            let _ = match self.value(path) {
                Some(Value::Flag(flag)) => writeln!(out, "{key} = {flag}"),
                Some(Value::Number(number)) => writeln!(out, "{key} = {number}"),
                Some(Value::Ranks(ranks)) => writeln!(out, "{key} = {ranks:?}"),
                Some(Value::Text(text)) => writeln!(out, "{key} = {}", toml::Value::from(text.as_str())),
                None => Ok(()),
            };
        }
    }
}
