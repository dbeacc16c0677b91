#!/usr/bin/env bash
# Makes the program's archive and the Python wheel, with checksums, for each platform whose tools are present.
#
#   scripts/release.sh [TARGET...]
#
# The target `site` is the browser's page. A target that is named must build.
# The files go to target/dist, or to the folder in DIST.
# Wheels need maturin: pip install 'maturin[zig]'
set -euo pipefail

if [[ ${1:-} == -* ]]; then
    sed -n '2,8s/^# *//p' "$0"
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
version=$(cargo pkgid)
version=${version##*[#@]}
stage=$(mktemp -d)
# maturin packs the licences that lie beside pyproject.toml.
wheel_notices=$root/bindings/python/LICENSE-THIRD-PARTY
trap 'rm -rf "$stage" "$wheel_notices"' EXIT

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

# notices TARGET PACKAGE [FLAG]: the licences of the crates in it ask that their notices go with it.
notices() {
    local name release licence file
    cargo tree --locked --target "$1" --package "${@:2}" --edges normal,no-proc-macro --prefix none --format '{p} {l}' |
        sed '/^outflank/d; s/ (\*)$//' | sort -u | while read -r name release licence; do
        printf '\n==== %s %s: %s\n' "$name" "$release" "$licence"
        for file in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$name-${release#v}"/{LICEN,COPY}*; do
            if [[ -f $file ]]; then cat "$file"; fi
        done
    done
}

# Moves a file of the current folder to the others, with its checksum.
deliver() {
    local file=${1#./}
    if command -v sha256sum >/dev/null; then sha256sum "$file"; else shasum -a 256 "$file"; fi >"$file.sha256"
    mv "$file" "$file.sha256" "$dist"
    echo "made $dist/$file"
}

pack() (
    local name=outflank-$version-$1 program=outflank archive
    [[ $1 != *-windows-* ]] || program=outflank.exe
    mkdir "$stage/$name"
    cp -R "$built/$1/release/$program" ./*.md LICENSE-* docs samples "$stage/$name"
    notices "$1" outflank >"$stage/$name/THIRD-PARTY.txt"
    cd "$stage"
    if [[ $1 == *-windows-* ]]; then
        archive=$name.zip
        if command -v zip >/dev/null; then zip -qr "$archive" "$name"; else 7z a -bso0 "$archive" "$name"; fi
    else
        archive=$name.tar.gz
        tar -czf "$archive" "$name"
    fi
    deliver "$archive"
)

# One wheel serves CPython 3.11 and later, but for the free-threaded builds.
wheel() {
    local settings=()
    # Zig links against an old C library, so that the wheel installs on any current Linux.
    [[ $1 != *-linux-gnu ]] || settings=(--zig --compatibility manylinux2014)
    notices "$1" outflank-python >"$wheel_notices"
    maturin build --manifest-path bindings/python/Cargo.toml --release --strip --target "$1" \
        --out "$stage" ${settings[@]+"${settings[@]}"}
    rm "$wheel_notices"
    (cd "$stage" && deliver ./*.whl)
}

source_package() {
    maturin sdist --manifest-path bindings/python/Cargo.toml --out "$stage"
    (cd "$stage" && deliver "outflank-$version.tar.gz")
}

site() (
    local name=outflank-$version-site
    scripts/build_web.sh "$stage/$name"
    notices wasm32-unknown-unknown outflank --no-default-features >>"$stage/$name/licences.txt"
    cd "$stage"
    tar -czf "$name.tar.gz" "$name"
    deliver "$name.tar.gz"
)

if (($# == 0)); then
    if command -v npm >/dev/null; then set -- site; else echo "left out the site: it needs Node.js" >&2; fi
    for target in "${PLATFORMS[@]}"; do
        missing=$(missing_for "$target")
        if [[ -n $missing ]]; then echo "left out $target: $missing" >&2; else set -- "$@" "$target"; fi
    done
fi
for target; do
    if [[ $target == site ]]; then
        site
        continue
    fi
    build "$target"
    pack "$target"
    if [[ $target == *-windows-gnu ]]; then
        echo "left out the wheel for $target: Python for Windows is built with MSVC" >&2
    elif ! command -v maturin >/dev/null; then
        echo "left out the wheel for $target: it needs maturin" >&2
    else
        wheel "$target"
        # It is the same everywhere, so one platform makes it.
        [[ $target != "${PLATFORMS[0]}" ]] || source_package
    fi
done
