#!/usr/bin/env bash
# Makes an archive of the program, and its checksum, for each platform whose tools are present.
#
#   scripts/release.sh [TARGET...]
#
# A target that is named must build. The files go to target/dist, or to the folder in DIST.
set -euo pipefail

if [[ ${1:-} == -* ]]; then
    sed -n '2,6s/^# *//p' "$0"
    [[ $1 == -h || $1 == --help ]]
    exit
fi
root=$(cd "$(dirname "$0")/.." && pwd)
built=${CARGO_TARGET_DIR:-$root/target}
mkdir -p "${DIST:=$built/dist}"
dist=$(cd "$DIST" && pwd)
cd "$root"

PLATFORMS=(
    x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu
    x86_64-pc-windows-msvc x86_64-pc-windows-gnu
    aarch64-apple-darwin x86_64-apple-darwin
)
host=$(rustc --print host-tuple)
version=$(sed -n 's/^version = "\(.*\)".*/\1/p' Cargo.toml)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# The program that links for a target, or nothing if only that target's own system can.
linker() {
    case $1 in
    "$host") echo rustc ;;
    *-linux-gnu) echo "${1%%-*}-linux-gnu-gcc" ;;
    *-windows-gnu) echo x86_64-w64-mingw32-gcc ;;
    *-apple-darwin) [[ $host != *-apple-darwin ]] || echo cc ;;
    esac
}

# Prints what is missing, if anything.
missing_for() {
    local linker
    linker=$(linker "$1")
    if [[ -z $linker ]]; then
        echo "it is built on its own system"
    elif [[ ! -d $(rustc --print target-libdir --target "$1") ]]; then
        echo "it needs 'rustup target add $1'"
    elif ! command -v "$linker" >/dev/null; then
        echo "it needs $linker"
    fi
}

build() {
    # With the C library linked in, the program starts on any release of its system.
    local settings=(--config "target.$1.rustflags=['-C', 'target-feature=+crt-static']")
    if [[ $1 != "$host" && $1 == *-linux-gnu ]]; then
        settings+=(--config "target.$1.linker='$(linker "$1")'")
    fi
    cargo build --release --locked --target "$1" --config 'profile.release.strip=true' "${settings[@]}"
}

# The licences of the crates in the program ask that their notices go with it.
notices() {
    local name release licence file
    cargo tree --locked --target "$1" --edges normal,no-proc-macro --prefix none --format '{p} {l}' |
        sed '1d; s/ (\*)$//' | sort -u | while read -r name release licence; do
        printf '\n==== %s %s: %s\n' "$name" "$release" "$licence"
        for file in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$name-${release#v}"/{LICEN,COPY}*; do
            if [[ -f $file ]]; then cat "$file"; fi
        done
    done
}

pack() (
    local name=outflank-$version-$1 program=outflank archive
    [[ $1 != *-windows-* ]] || program=outflank.exe
    mkdir "$stage/$name"
    cp -R "$built/$1/release/$program" README.md protocol.md LICENSE-* docs samples "$stage/$name"
    notices "$1" >"$stage/$name/THIRD-PARTY.txt"
    cd "$stage"
    if [[ $1 == *-windows-* ]]; then
        archive=$name.zip
        if command -v zip >/dev/null; then zip -qr "$archive" "$name"; else 7z a -bso0 "$archive" "$name"; fi
    else
        archive=$name.tar.gz
        tar -czf "$archive" "$name"
    fi
    if command -v sha256sum >/dev/null; then sha256sum "$archive"; else shasum -a 256 "$archive"; fi >"$archive.sha256"
    mv "$archive" "$archive.sha256" "$dist"
    echo "made $dist/$archive"
)

if (($# == 0)); then
    for target in "${PLATFORMS[@]}"; do
        missing=$(missing_for "$target")
        if [[ -n $missing ]]; then echo "left out $target: $missing" >&2; else set -- "$@" "$target"; fi
    done
fi
for target; do
    build "$target"
    pack "$target"
done
