#!/usr/bin/env bash
# Checks a cook against its budget, reports on it, and adds it to the history.
# Usage: nightly.sh PROJECT BUDGET HISTORY_FOLDER OUTPUT_FOLDER LABEL [OPTION...]
# The options, such as --platform Windows, go to every command.
# It exits with 0 if the budget holds, with 1 if it does not, and with 2 on an error.
set -euo pipefail
project=$1 budget=$2 history=$3 output=$4 label=$5
shift 5
mkdir -p "$history" "$output"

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

# A growth limit cannot pass without a baseline, so the first build becomes one in any case.
if [ "$status" -eq 0 ] || [ ! -f "$baseline" ]; then
    mkdir -p "$history/accepted"
    cp "$snapshot" "$baseline.new"
    mv "$baseline.new" "$baseline"
fi
exit "$status"
