//! The program, compiled as a stranger to the library. So this fails if it takes a private name.

use outflank::*;

#[path = "../src/cli/mod.rs"]
mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
