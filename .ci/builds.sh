# shellcheck shell=bash
# The builds for other platforms. They stand apart from their jobs so that `run` can make them ahead.

ARM=aarch64-unknown-linux-gnu
WINDOWS=x86_64-pc-windows-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc

check_for_macos() {
    cross aarch64-apple-darwin clippy --locked --all-targets -- -D warnings
}

build_for_arm() {
    need arm
    cross $ARM build --locked
    probe $ARM test --test kernels --no-run
}

# Its searches are so small that optimising would cost more than it saves.
build_for_windows() {
    need windows
    cross $WINDOWS build --locked --config profile.dev.opt-level=0
}

# sanitized TARGET COMMAND ARGUMENT...: cargo with ThreadSanitizer. The standard library must be
# instrumented too, or its locks would be invisible. Naming the target leaves macros alone.
sanitized() {
    RUSTFLAGS=-Zsanitizer=thread TSAN_OPTIONS=halt_on_error=1 with_own_std "$@"
}

sanitized_library_tests() {
    sanitized "$(rustc --print host-tuple)" test --locked --no-default-features --lib "$@"
}

build_ahead() {
    web/engine/cargo.sh test --test kernels --no-run
    check_for_macos
    build_for_arm
    build_for_windows
    sanitized_library_tests --no-run
}
