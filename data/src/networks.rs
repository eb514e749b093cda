//! The shipped networks.

macro_rules! networks {
    ($($name:literal),*) => { &[$(($name, networks!($name: "1", "2", "3"))),*] };
    ($name:literal: $($line:literal),*) => {
        &[$(include_bytes!(concat!("../networks/", $name, "-", $line, ".safetensors"))),*]
    };
}

/// For each variant that has them, network files of one recipe from different seeds.
pub const NETWORKS: &[(&str, &[&[u8]])] = networks!("russian", "modern", "chess");
