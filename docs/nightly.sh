#!/usr/bin/env bash
# Checks a cook against its budget, reports on it, and adds it to the history of its platform.
# Usage: nightly.sh PROJECT BUDGET HISTORY_FOLDER OUTPUT_FOLDER LABEL [OPTION...]
# The options, such as --ini FILE, go to every command. --platform picks the build.
# It exits with 0 if the budget holds, with 1 if it does not, and with 2 on an error.
set -euo pipefail
project=$1 budget=$2 history=$3 output=$4 label=$5
shift 5

# Whatever happens below, last night's verdict must not be left for someone to read.
mkdir -p "$output"
rm -f "$output/budget.xml" "$output/report.html"
echo '### The build could not be checked. See the log of the job.' >"$output/summary.md"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A limit that nothing exceeds passes only if the build is whole. The answer also names the build.
echo 'total = "1000000 GB"' >"$scratch/whole.toml"
is_whole=0
cookscope check "$project" --budget "$scratch/whole.toml" --format json "$@" >"$scratch/whole.json" 2>"$scratch/log" || is_whole=$?
if [ "$is_whole" -gt 1 ]; then
    cat "$scratch/log" >&2
    exit "$is_whole"
fi
value_of() { sed -n "s/^ *\"$1\": \"\(.*\)\",\$/\1/p" "$scratch/whole.json" | head -n 1; }
platform=$(value_of platform)
history=$history/${platform//[^A-Za-z0-9._-]/_}
mkdir -p "$history"
case " $* " in
*" --platform"[\ =]*) ;;
*) set -- --platform "$(value_of build)" "$@" ;;
esac

# The baseline is the last build that passed. On the first night there is none.
baseline=$history/accepted/baseline.cookscope
compared=(--budget "$budget")
if [ -f "$baseline" ]; then
    compared+=(--baseline "$baseline")
fi

status=0
cookscope check "$project" "${compared[@]}" --junit "$output/budget.xml" "$@" || status=$?
if [ "$status" -gt 1 ]; then
    exit "$status"
fi

snapshot=$history/${label//[^A-Za-z0-9._-]/_}.cookscope
cookscope snapshot "$project" --label "$label" --out "$snapshot" "$@"
cookscope report "$project" "${compared[@]}" --summary --out "$output/summary.md" "$@"
cookscope report "$project" "${compared[@]}" --history "$history" --out "$output/report.html" "$@"

# A growth limit cannot pass without a baseline, so the first whole build becomes one in any case.
if [ "$status" -eq 0 ] || { [ ! -f "$baseline" ] && [ "$is_whole" -eq 0 ]; }; then
    mkdir -p "$history/accepted"
    cp "$snapshot" "$baseline.new"
    mv "$baseline.new" "$baseline"
fi
exit "$status"
