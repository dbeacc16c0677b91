#!/usr/bin/env bash
# The crate as `cargo publish` would pack it has all that its tests and examples need.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

step cargo package --locked --no-verify --allow-dirty --target-dir "$scratch"
tar -xzf "$scratch"/package/outflank-*.crate -C "$scratch"
cd "$scratch"/outflank-*/
# The same tests have run optimised, so the cheapest build that can run them will do.
step cargo test --target-dir "$built" --config profile.dev.package.outflank.opt-level=1 --lib --examples
