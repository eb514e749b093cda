//! A job's keyword arguments, which are the command's flags.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use symchess_core::text::{quote, suggest};
use symchess_lab::Context;

use crate::errors::{Checked, bad_value};
use crate::watch;

pub const THREADS: RangeInclusive<usize> = 1..=1024;

/// Hands out each keyword by name, and refuses those that nobody asked for. `None` counts as not given.
pub struct Keywords<'py> {
    given: Bound<'py, PyDict>,
    asked: Vec<&'static str>,
}

impl<'py> FromPyObject<'_, 'py> for Keywords<'py> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Keywords { given: value.cast::<PyDict>()?.to_owned(), asked: Vec::new() })
    }
}

impl<'py> Keywords<'py> {
    fn raw(&mut self, name: &'static str) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.asked.push(name);
        Ok(self.given.get_item(name)?.filter(|value| !value.is_none()))
    }

    fn convert<T: FromPyObjectOwned<'py>>(name: &str, value: &Bound<'py, PyAny>) -> PyResult<T> {
        value.extract().map(|Checked(value)| value).map_err(|error: PyErr| {
            let message = format!("{name}: {}", error.value(value.py()));
            if error.is_instance_of::<PyTypeError>(value.py()) {
                PyTypeError::new_err(message)
            } else {
                bad_value(message)
            }
        })
    }

    pub fn get<T: FromPyObjectOwned<'py>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        self.raw(name)?.map(|value| Keywords::convert(name, &value)).transpose()
    }

    pub fn need<T: FromPyObjectOwned<'py>>(&mut self, name: &'static str) -> PyResult<T> {
        self.get(name)?.ok_or_else(|| PyTypeError::new_err(format!("{name} must be given")))
    }

    /// Leaves `setting` as it is unless the keyword is given.
    pub fn set<T: FromPyObjectOwned<'py>>(&mut self, name: &'static str, setting: &mut T) -> PyResult<()> {
        self.get(name).map(|given| given.into_iter().for_each(|value| *setting = value))
    }

    /// As `set`, where one item also stands for a list of one.
    pub fn set_list<T: FromPyObjectOwned<'py>>(
        &mut self,
        name: &'static str,
        list: &mut Vec<T>,
    ) -> PyResult<()> {
        if let Some(value) = self.raw(name)? {
            let is_list = value.is_instance_of::<PyList>();
            *list = if is_list {
                Keywords::convert(name, &value)?
            } else {
                vec![Keywords::convert(name, &value)?]
            };
        }
        Ok(())
    }

    pub fn list<T: FromPyObjectOwned<'py>>(&mut self, name: &'static str) -> PyResult<Vec<T>> {
        let mut list = Vec::new();
        self.set_list(name, &mut list).map(|()| list)
    }

    pub fn flag(&mut self, name: &'static str) -> PyResult<bool> {
        Ok(self.get(name)?.unwrap_or(false))
    }

    pub fn parsed<T: FromStr<Err: Display>>(&mut self, name: &'static str) -> PyResult<Option<T>> {
        let parse = |text: String| {
            text.parse().map_err(|why| bad_value(format!("{name} is {}: {why}", quote(&text))))
        };
        self.get(name)?.map(parse).transpose()
    }

    pub fn choice<T: Copy>(&mut self, name: &'static str, choices: &[(&str, T)]) -> PyResult<Option<T>> {
        let choose = |text: String| {
            let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(&text));
            let names: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
            found
                .map(|choice| choice.1)
                .ok_or_else(|| bad_value(format!("{name} must be {}", names.join(" or "))))
        };
        self.get(name)?.map(choose).transpose()
    }

    pub fn within(&mut self, name: &'static str, range: RangeInclusive<usize>) -> PyResult<Option<usize>> {
        match self.get(name)? {
            Some(value) if !range.contains(&value) => {
                Err(bad_value(format!("{name} must be from {} to {}", range.start(), range.end())))
            }
            value => Ok(value),
        }
    }

    /// Refuses any of `names` unless `allowed`, since it would be ignored.
    pub fn only_if(&mut self, allowed: bool, names: &[&'static str], otherwise: &str) -> PyResult<()> {
        for name in names {
            if self.raw(name)?.is_some() && !allowed {
                return Err(bad_value(format!("{name} {otherwise}")));
            }
        }
        Ok(())
    }

    pub fn refuse_others(&self) -> PyResult<()> {
        let names: Vec<String> = self.given.keys().extract()?;
        let Some(name) = names.iter().find(|name| !self.asked.contains(&name.as_str())) else {
            return Ok(());
        };
        let hint = suggest(name, self.asked.iter().copied());
        Err(PyTypeError::new_err(format!("unexpected keyword argument {}{hint}", quote(name))))
    }

    /// Runs a job once all its settings have been taken.
    pub fn run<T: Send>(
        mut self,
        work: impl FnOnce(&Context) -> symchess_lab::Result<T> + Send,
    ) -> PyResult<T> {
        let (threads, listener) = (self.within("threads", THREADS)?, self.need::<Bound<PyAny>>("progress")?);
        self.refuse_others()?;
        watch::job(&listener, threads, work)
    }
}
