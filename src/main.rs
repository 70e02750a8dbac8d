//! The `cookscope` program: the command line, or with no command the window.

fn main() -> std::process::ExitCode {
    cookscope::cli::main()
}
