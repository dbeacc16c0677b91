#!/usr/bin/env bash
# Writes the page and the worker as static files. docs/browser.md has more.
#
#   scripts/build_web.sh FOLDER
set -euo pipefail

if (($# != 1)) || [[ $1 == -* ]]; then
    echo "usage: $0 FOLDER" >&2
    [[ ${1-} == -h || ${1-} == --help ]] && exit 0
    exit 2
fi
mkdir -p "$1"
folder=$(cd "$1" && pwd)
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/../.ci/common.sh"

# Not through `need`, whose locks only Linux has.
install_node
install_web_packages

echo "Compiling the engine to WebAssembly."
web/engine/cargo.sh build
node web/build.mjs "$built/cross/wasm32-unknown-unknown/release/outflank_web.wasm" "$folder"
echo "To see the page: python3 -m http.server --bind 127.0.0.1 --directory '$folder'"
