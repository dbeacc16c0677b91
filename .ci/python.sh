#!/usr/bin/env bash
# The Python package: its wheel plays without Rust, and passes its tests, linters and stub check.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

package=bindings/python
fresh=$scratch/venv

# The crates of a build, each with its features.
crates() {
    cargo tree --quiet --locked --prefix none --format '{p} {f}' "$@" | sed '/^outflank/d; /^$/d; s/ (\*)$//' | sort -u
}

need python python_package
step cargo clippy --locked --workspace --all-targets -- -D warnings
step ruff check $package
step ruff format --check $package

diff <(crates --workspace) <(crates --package outflank-python --features like-tests) ||
    fail "the feature like-tests no longer matches the tests, so the engine would be compiled twice"
# The module's own code only passes arguments on, and is not worth optimising for a check.
step maturin build --manifest-path $package/Cargo.toml --features like-tests --out "$scratch" \
    --config 'profile.dev.package.outflank-python.opt-level=0' \
    --config 'profile.dev.package.pyo3.opt-level=0' --config 'profile.dev.package.pyo3-ffi.opt-level=0'

python3 -m venv --without-pip "$fresh"
step pip --python "$fresh/bin/python" install -q --no-compile --disable-pip-version-check "$scratch"/*-abi3-*.whl
step env PATH="$fresh/bin" python $package/examples/agent.py --games 1
step env PATH="$fresh/bin" outflank match --engine depth=2 --engine depth=1 --games 2

# From here on that environment also sees the tools.
packages() { "$1/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))'; }
packages "$tools/python" >"$(packages "$fresh")/tools.pth"
step "$fresh/bin/python" -m mypy $package/python $package/examples
step "$fresh/bin/python" -m mypy.stubtest outflank._outflank
step "$fresh/bin/python" -m pytest -q $package/tests
