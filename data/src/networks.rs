//! The shipped networks.

/// For each variant that has them, networks of one recipe from different seeds.
pub const NETWORKS: &[(&str, &[&[u8]])] = &[];
