//! What an XBoard engine says about itself, and what it must therefore be told.

use symchess_core::Variant;
use symchess_core::text::{quote, suggest};

use crate::error::{Result, ensure, error};
use crate::files::cells::one_line;
use crate::play::referee::handshake::{VARIANT_OPTION, is_chess, means};

#[derive(Default)]
pub struct Features(Vec<(String, String)>);

/// The `name=value` pairs of a line. A value with spaces is in quotes.
fn pairs(mut rest: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    while let Some((name, after)) = rest.split_once('=') {
        let (text, end) = after.strip_prefix('"').map_or((after, ' '), |quoted| (quoted, '"'));
        let (value, after) = text.split_once(end).unwrap_or((text, ""));
        found.push((name.trim().into(), value.into()));
        rest = after;
    }
    found
}

fn names_variant(option: &str) -> bool {
    ["variant", VARIANT_OPTION].iter().any(|name| name.eq_ignore_ascii_case(option))
}

impl Features {
    /// Returns the answers that a `feature` line is owed.
    pub fn hear(&mut self, line: &str) -> Option<String> {
        let pairs = pairs(line.strip_prefix("feature ")?);
        let answers: Vec<String> = pairs.iter().map(|(name, _)| format!("accepted {name}")).collect();
        self.0.extend(pairs);
        Some(answers.join("\n"))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().rev().find(|pair| pair.0 == name).map(|pair| pair.1.as_str())
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name) == Some("1")
    }

    pub fn id(&self) -> String {
        one_line(self.get("myname").unwrap_or_default())
    }

    /// The commands that set `options`, which know `Hash` and `Threads` as UCI does.
    pub fn settings(&self, options: &[(String, String)]) -> Result<Vec<String>> {
        let offers = self.0.iter().filter(|pair| pair.0 == "option");
        let offers: Vec<&str> = offers.filter_map(|pair| Some(pair.1.split_once(" -")?.0)).collect();
        let command = |(name, value): &(String, String)| match name.to_lowercase().as_str() {
            "hash" if self.has("memory") => Ok(format!("memory {value}")),
            "threads" if self.has("smp") => Ok(format!("cores {value}")),
            _ => (offers.iter().find(|offer| offer.eq_ignore_ascii_case(name)))
                .map(|offer| format!("option {offer}={value}"))
                .ok_or_else(|| {
                    error!(Engine, "it has no option {}{}", quote(name), suggest(name, offers.clone()))
                }),
        };
        options.iter().filter(|option| !names_variant(&option.0)).map(command).collect()
    }

    /// The engine's own name for `variant`, or none for chess.
    pub fn name_for(
        &self,
        variant: &Variant,
        reference: &str,
        options: &[(String, String)],
    ) -> Result<Option<String>> {
        let given =
            options.iter().rev().find(|option| names_variant(&option.0)).map(|option| option.1.clone());
        let ours = self.id().starts_with("symchess").then(|| reference.to_string());
        let offered = self.get("variants").unwrap_or_default().split(',').map(str::trim);
        let listed = offered.into_iter().find(|name| means(name, variant.name())).map(String::from);
        let name = given.or(ours).or(listed.filter(|_| !is_chess(variant)));
        ensure!(
            name.is_some() || is_chess(variant),
            Engine,
            "it does not offer the variant {}; if it has another name for it, give it the option variant=NAME, as in --option 2:variant=NAME",
            variant.name()
        );
        Ok(name)
    }
}
