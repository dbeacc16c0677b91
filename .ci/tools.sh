# shellcheck shell=bash disable=SC2154 # `tools` and `built` come from common.sh.
# Outside tools. `need NAME...` installs those that are missing, or waits for whoever is doing so.

need() {
    local name
    for name; do
        (
            flock 9
            "install_$name"
        ) 9>"$tools/$name.lock"
    done
}

# The lock comes first, as dpkg also knows of a package that is still being set up.
debian() (
    flock 9
    if dpkg -s "$@" >/dev/null 2>&1; then return; fi
    if [[ -z $(find "$tools" -maxdepth 1 -name apt.updated -mmin -30) ]]; then
        apt-get update -qq
        touch "$tools/apt.updated"
    fi
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
) 9>"$tools/apt.lock"

# conda_forge FOLDER PACKAGE...
conda_forge() {
    local folder=$tools/$1
    shift
    if [[ -e $folder/complete ]]; then return; fi
    command -v micromamba >/dev/null || fail "install $*, or micromamba to fetch that"
    rm -rf "$folder"
    micromamba create --quiet --yes --no-deps --prefix "$folder" --channel conda-forge "$@"
    touch "$folder/complete"
}

install_front_ends() { debian grhino quarry xvfb xdotool openbox imagemagick; }
install_jq() { command -v jq >/dev/null || debian jq; }
install_lychee() { command -v lychee >/dev/null || conda_forge lychee lychee; }
# Debian's plain `cbindgen` is too old for this edition of Rust.
install_cbindgen() { command -v cbindgen >/dev/null || debian cbindgen-web; }
install_qemu() { debian qemu-user; }
install_arm() { debian gcc-aarch64-linux-gnu libc6-dev-arm64-cross; }
install_windows() { debian gcc-mingw-w64-x86-64-win32 wine wine64; }
install_node() { command -v npm >/dev/null || debian npm; }
install_chromium() { [[ -n ${CHROMIUM-} ]] || command -v chromium >/dev/null || debian chromium fonts-dejavu-core; }
install_firefox() { [[ -n ${FIREFOX-} ]] || command -v firefox-esr >/dev/null || debian firefox-esr; }

install_web_packages() {
    [[ web/node_modules/.package-lock.json -nt web/package-lock.json ]] ||
        npm ci --prefix web --ignore-scripts --no-audit --no-fund
}

install_linters() {
    command -v shellcheck >/dev/null || debian shellcheck
    command -v actionlint >/dev/null || conda_forge linters actionlint
}

install_python() {
    [[ -x $tools/python/bin/pip ]] || python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install -q --no-compile --disable-pip-version-check -r scripts/requirements-dev.txt
}

# Call it after `python`.
install_python_package() {
    "$tools/python/bin/pip" install -q --no-compile --disable-pip-version-check --no-deps \
        -r bindings/python/requirements-dev.txt
}

rust_version=$(rustc --version | cut -d ' ' -f 2)
std_source=$(rustc --print sysroot)/lib/rustlib/src/rust/library
[[ -d $std_source ]] || std_source=$tools/rust-src-$rust_version/lib/rustlib/src/rust/library

install_std_source() {
    [[ -f $std_source/Cargo.lock ]] || conda_forge "rust-src-$rust_version" "rust-src=$rust_version"
}

# with_own_std TARGET COMMAND ARGUMENT...: cargo, which first compiles the standard library.
with_own_std() {
    need std_source
    local crates=std
    # With `test` always among them, a build and its tests share what they compile.
    [[ $1 != wasm* ]] || crates=std,panic_abort,test
    RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$std_source cheaply "$1" "$2" "-Zbuild-std=$crates" "${@:3}"
}

# cross TARGET COMMAND ARGUMENT...: cargo for a target, whether or not `rustup` has added it.
cross() {
    if [[ -d $(rustc --print target-libdir --target "$1") ]]; then
        cheaply "$@"
    else
        with_own_std "$@"
    fi
}

# Only our own code is worth optimising for a check, and the assertions are left to this machine's tests.
cheaply() {
    cargo "$2" --quiet --target "$1" --target-dir "$built/${lane:-cross}" \
        --config 'profile.dev.package."*".opt-level=0' --config profile.dev.debug-assertions=false "${@:3}"
}
