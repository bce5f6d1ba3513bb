fn main() {
    std::process::exit(pegboard::bootstrap());
}
