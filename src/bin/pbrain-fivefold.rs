fn main() -> std::process::ExitCode {
    fivefold::brain_main()
}
