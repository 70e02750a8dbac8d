//! The same program as `cookscope`, which on Windows starts without a console.

#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    cookscope::cli::main_without_console()
}
