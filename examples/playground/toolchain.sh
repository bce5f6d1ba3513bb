# shellcheck shell=sh
# `need_target NAME` sees to it that Rust can compile for that target. Where rustup cannot fetch it, a toolchain from
# conda-forge goes into `target`, and onto the path.

need_target() {
    has_target "$1" && return
    toolchain=$PWD/target/toolchain
    if [ ! -d "$toolchain" ]; then
        rustup target add "$1" && return
        micromamba create -qy -p "$toolchain" -c conda-forge rust=1.96
    fi
    PATH=$toolchain/bin:$PATH
    has_target "$1" || micromamba install -qy -p "$toolchain" -c conda-forge rust=1.96 "rust-std-$1"
}

has_target() {
    [ -d "$(rustc --print target-libdir --target "$1")" ]
}
