//! Whether weights were made for the rules that they are used with.

use symchess_core::Variant;

/// The other variant that some weights were made for.
#[derive(Clone)]
pub struct Lender {
    pub name: String,
    /// None if the weights' file does not state them.
    pub rules: Option<Variant>,
}

impl Lender {
    /// By what a file says of its variant. None if that is `user`, whatever it is called.
    pub fn of_file(name: String, rules: Option<&str>, user: &Variant) -> Option<Lender> {
        let stated = match rules {
            Some(rules) => Variant::from_toml(&name, rules).ok(),
            None if name != user.name() => None,
            None if Variant::builtin_names().any(|builtin| builtin == name) => Variant::builtin(&name).ok(),
            // The name is all that such a file has to go by.
            None => return None,
        };
        let is_own = stated.as_ref().is_some_and(|stated| stated.same_rules(user));
        (!is_own).then_some(Lender { name, rules: stated })
    }
}
