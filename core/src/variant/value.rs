//! The kinds of value that a key can have: how each is read from a file or a switch, and written.

use toml::de::DeValue;

use crate::text::{quote, suggest};

/// A value as the user wrote it.
#[derive(Clone, Copy)]
pub enum Raw<'a> {
    File(&'a DeValue<'a>),
    Switch(&'a str),
}

/// The error completes "the key must be ...".
pub type Read<T> = Result<T, String>;

pub trait Value {
    fn to_toml(&self) -> String;

    /// Whether a file can say it. A key that has no value is left out.
    fn exists(&self) -> bool {
        true
    }
}

/// One of a few words.
pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &[(&str, Self)];
}

/// Gives each choice of an enum its word.
macro_rules! words {
    ($name:ident { $($choice:ident = $word:literal),* $(,)? }) => {
        impl $crate::variant::value::Choice for $name {
            const ALL: &[(&str, Self)] = &[$(($word, $name::$choice)),*];
        }

        impl $crate::variant::value::Value for $name {
            fn to_toml(&self) -> String {
                match self { $($name::$choice => concat!('"', $word, '"').into()),* }
            }
        }
    };
}
pub(super) use words;

/// Defines an enum that only a file needs, with the word for each of its choices.
macro_rules! choice {
    ($name:ident { $($choice:ident = $word:literal),* $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($choice),* }

        $crate::variant::value::words!($name { $($choice = $word),* });
    };
}
pub(super) use choice;

macro_rules! written_as_debug {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn to_toml(&self) -> String {
                format!("{self:?}")
            }
        }
    )*};
}
written_as_debug!(bool, u8, u16, u32, Vec<u8>);

impl Value for String {
    fn to_toml(&self) -> String {
        toml::Value::from(self.as_str()).to_string()
    }
}

impl<T: Value> Value for Option<T> {
    fn to_toml(&self) -> String {
        self.as_ref().map_or("not set".into(), T::to_toml)
    }

    fn exists(&self) -> bool {
        self.is_some()
    }
}

/// For a key that has no value until it is set.
pub fn some<T>(read: impl Fn(Raw) -> Read<T>) -> impl Fn(Raw) -> Read<Option<T>> {
    move |raw| read(raw).map(Some)
}

pub fn flag(raw: Raw) -> Read<bool> {
    let flag = match raw {
        Raw::File(value) => value.as_bool(),
        Raw::Switch(text) => text.to_lowercase().parse().ok(),
    };
    flag.ok_or_else(|| "true or false".into())
}

pub fn number<T: TryFrom<i64>>(low: i64, high: i64) -> impl Fn(Raw) -> Read<T> {
    move |raw| {
        let number = match raw {
            Raw::File(value) => {
                value.as_integer().and_then(|n| i64::from_str_radix(n.as_str(), n.radix()).ok())
            }
            Raw::Switch(text) => text.parse().ok(),
        };
        (number.filter(|n| (low..=high).contains(n)).and_then(|n| n.try_into().ok()))
            .ok_or_else(|| format!("a whole number from {low} to {high}"))
    }
}

/// Sorted, and each once.
pub fn ranks(raw: Raw) -> Read<Vec<u8>> {
    let rank = |raw: Raw| number(1, 16)(raw).ok();
    let ranks: Option<Vec<u8>> = match raw {
        Raw::File(DeValue::Array(items)) => {
            items.iter().map(|item| rank(Raw::File(item.get_ref()))).collect()
        }
        Raw::File(_) => None,
        Raw::Switch(text) if text.eq_ignore_ascii_case("none") => Some(Vec::new()),
        Raw::Switch(text) => {
            let items = text.trim_matches(['[', ']']).split([',', ' ']).filter(|item| !item.is_empty());
            items.map(|item| rank(Raw::Switch(item))).collect()
        }
    };
    let mut ranks = ranks.ok_or("a list of ranks, such as [2, 3]")?;
    ranks.sort_unstable();
    ranks.dedup();
    Ok(ranks)
}

pub fn text(raw: Raw) -> Read<String> {
    match raw {
        Raw::File(value) => Ok(value.as_str().ok_or("text in quotes")?.into()),
        Raw::Switch(text) => Ok(text.into()),
    }
}

pub fn one_of<T: Choice>(raw: Raw) -> Read<T> {
    let words = || T::ALL.iter().map(|choice| choice.0);
    let expected = || format!("one of {}", words().collect::<Vec<_>>().join(", "));
    let word = text(raw).map_err(|_| expected())?;
    let found = T::ALL.iter().find(|choice| choice.0.eq_ignore_ascii_case(word.trim()));
    (found.map(|choice| choice.1))
        .ok_or_else(|| format!("{}, not {}{}", expected(), quote(&word), suggest(&word, words())))
}

/// Where the king lands on one wing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Landing {
    BySteps,
    None,
    File(u8),
}

pub fn landing(raw: Raw) -> Read<Landing> {
    match text(raw).unwrap_or_default().trim().to_lowercase().as_bytes() {
        b"steps" => Ok(Landing::BySteps),
        b"none" => Ok(Landing::None),
        &[file @ b'a'..=b'p'] => Ok(Landing::File(file - b'a')),
        _ => Err("a file's letter, \"none\" or \"steps\"".into()),
    }
}

impl Value for Landing {
    fn to_toml(&self) -> String {
        match self {
            Landing::BySteps => "\"steps\"".into(),
            Landing::None => "\"none\"".into(),
            Landing::File(file) => format!("\"{}\"", char::from(b'a' + file)),
        }
    }
}
