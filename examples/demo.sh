#!/usr/bin/env bash
# Reads one sample under each bundled contract. It stops if a record is not accepted.
set -euo pipefail
cd "$(dirname "$0")/.."

# A database of its own, or the next demo would find that the invoice is a duplicate.
ASSAY_DATA_DIR=$(mktemp -d)
export ASSAY_DATA_DIR
export ASSAY_DATABASE_URL="sqlite:///$ASSAY_DATA_DIR/assay.db"
trap 'rm -rf "$ASSAY_DATA_DIR"' EXIT

demo() {
    local title=$1 contract=$2 file=examples/$2/$3
    shift 3
    printf '\n== %s\n\n' "$title"
    sed 's/^/  | /' "$file"
    printf '\n$ %s\n' "assay extract $contract $file${*:+ $*}"
    assay extract "$contract" "$file" "$@" | python examples/show.py
}

cat <<'END'
Four documents, four contracts. With no GPU and no ASSAY_ENGINE_URL, a small model runs on
the CPU: allow a few minutes, and more for the first run, which downloads it.
Each command prints JSON, shown here as a table.
"Printed as" is a value's evidence in the document. A judgement, such as a status, has none.
END

demo '1 of 4. An incident report: the state of each service' incident-digest status-update.txt
demo '2 of 4. A build log: the outcome, and the line that shows it' ci-run-status failed.txt
demo '3 of 4. A support message: where it goes' ticket-triage refund.txt --input ticket_id=T-104233
demo '4 of 4. A GST invoice: amounts that must be printed, and must add up' gst-invoice intra-state.txt

printf '\nAll four were accepted. examples/README.md has more to try.\n'
