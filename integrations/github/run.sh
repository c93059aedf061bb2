#!/usr/bin/env bash
# The step of action.yml.
set -euo pipefail

if [[ -z $COMMAND ]]; then
    if [[ -d $SCAN_PATH ]]; then COMMAND=bulk; else COMMAND=scan; fi
fi
if [[ $COMMAND != scan && $COMMAND != bulk ]]; then
    echo "::error::The input 'command' is scan or bulk."
    exit 2
fi
if [[ -n ${ARCHIVE:-} ]]; then
    prebuilt=$(mktemp -d)
    curl --fail --silent --show-error --location --output "$prebuilt/archive" --url "$ARCHIVE"
    if command -v sha256sum >/dev/null; then sum=(sha256sum); else sum=(shasum -a 256); fi
    if [[ $("${sum[@]}" <"$prebuilt/archive" | cut -d' ' -f1) != "${SHA256:-}" ]]; then
        echo "::error::The archive does not have the SHA-256 that the input 'sha256' gives."
        exit 2
    fi
    tar -xzf "$prebuilt/archive" -C "$prebuilt" --strip-components=1
    PATH=$prebuilt:$PATH
fi
# Cargo reads settings from the folder that it runs in, which must not be the one under scan.
command -v soulsieve >/dev/null || (cd "$GITHUB_ACTION_PATH" && cargo install --locked --path .)

scan() {
    soulsieve "$COMMAND" --format "$1" --fail-on "$FAIL_ON" --min-score "$MIN_SCORE" \
        ${CONFIG:+--config "$CONFIG"} -- "$SCAN_PATH"
}
if [[ -n $SARIF_FILE ]]; then
    # Written afterwards, or a scan of the repository would read its own output.
    sarif=$(scan sarif) || true
    trap 'printf "%s\n" "$sarif" >"$SARIF_FILE"' EXIT
fi
scan github
