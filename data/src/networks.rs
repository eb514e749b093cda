//! The shipped networks.

macro_rules! networks {
    ($($name:literal),*) => { &[$(($name, networks!($name: "1", "2", "3"))),*] };
    ($name:literal: $($line:literal),*) => {
        &[$(include_bytes!(concat!("../networks/", $name, "-", $line, ".safetensors"))),*]
    };
}

/// For each variant that has them, network files of one recipe from different seeds.
pub const NETWORKS: &[(&str, &[&[u8]])] = networks!("russian", "modern", "chess");

/// The network that is baked for every other variant.
pub const GENERAL_NETWORK: &[u8] = include_bytes!("../networks/general.safetensors");
