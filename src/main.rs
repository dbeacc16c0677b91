//! The `outflank` program.

fn main() -> std::process::ExitCode {
    outflank::main()
}
