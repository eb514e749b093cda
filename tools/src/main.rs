//! The `symchess` command.

fn main() -> std::process::ExitCode {
    symchess::main()
}
