# shellcheck shell=bash disable=SC2154 # `built` comes from common.sh.
# The builds for other platforms and profiles. They stand apart from their jobs so that `run` can make them ahead.

ARM=aarch64-unknown-linux-gnu
WINDOWS=x86_64-pc-windows-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc

check_for_macos() {
    cross aarch64-apple-darwin clippy --locked -- -D warnings
}

# The program has no code of its own for this CPU, and the check for macOS covers it.
library_tests_for_arm() {
    need arm
    cross $ARM test --locked --no-default-features --lib "$@"
}

build_for_windows() {
    need windows
    cross $WINDOWS build --locked
}

# In a folder of its own, so that no other build waits for it.
build_release() {
    cargo build --locked --release --target-dir "$built/apart"
}

# Unoptimised, since they only read their seeds here.
build_fuzz_targets() {
    cp Cargo.lock fuzz/
    CARGO_PROFILE_DEV_DEBUG=false cargo build --quiet --manifest-path fuzz/Cargo.toml --target-dir "$built/fuzz"
}

# sanitized TARGET COMMAND ARGUMENT...: cargo with ThreadSanitizer. The standard library must be
# instrumented too, or its locks would be invisible. Naming the target leaves macros alone. With a
# folder of its own it need not wait for the other builds.
sanitized() {
    lane=sanitized RUSTFLAGS=-Zsanitizer=thread TSAN_OPTIONS=halt_on_error=1 with_own_std "$@"
}

sanitized_library_tests() {
    sanitized "$(rustc --print host-tuple)" test --locked --no-default-features --lib "$@"
}

# each_test_named RUNNER PART...: runs the tests with those parts in their names. Each must be in one.
each_test_named() {
    local names part
    names=$("$1" -- --list)
    for part in "${@:2}"; do
        [[ $names == *"$part"* ]] || fail "no test has '$part' in its name"
    done
    "$1" -- "${@:2}"
}

build_ahead() {
    (sanitized_library_tests --no-run && build_release) &
    web/engine/cargo.sh test --test kernels --no-run
    build_fuzz_targets
    check_for_macos
    library_tests_for_arm --no-run
    build_for_windows
    wait
}
