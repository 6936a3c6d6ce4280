fn main() -> std::process::ExitCode {
    bumpdiff::run(std::env::args_os())
}
