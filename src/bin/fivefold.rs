fn main() -> std::process::ExitCode {
    fivefold::tools_main()
}
