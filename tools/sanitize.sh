#!/usr/bin/env bash
# sanitize.sh BUILD [CTEST OPTION...]: runs the tests of a sanitized build, which `./dev sanitize`
# makes first. A report fails the run even if it comes from a process that a test expects to fail.
set -euo pipefail

build=$1
shift
settings=$(dirname "$(realpath "${BASH_SOURCE[0]}")")/sanitize
reports=$build/reports
rm -rf "$reports"
mkdir "$reports"

common="log_path=$reports/report:external_symbolizer_path=$(command -v llvm-symbolizer-19)"
# Tests crash modules on purpose, and expect the signal.
common+=:handle_segv=0:allocator_may_return_null=1
export ASAN_OPTIONS=$common
export LSAN_OPTIONS=suppressions=$settings/leaks.txt:print_suppressions=0
export UBSAN_OPTIONS=$common:print_stacktrace=1
export TSAN_OPTIONS=$common:suppressions=$settings/races.txt

choice=()
[[ $build != *-thread ]] || choice=(--label-regex without_grpc)

status=0
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error \
    "${choice[@]}" "$@" || status=$?
if [[ -n $(ls "$reports") ]]; then
    head -n 40 "$reports"/*
    echo "The sanitizers' reports are in $reports." >&2
    exit 1
fi
exit "$status"
