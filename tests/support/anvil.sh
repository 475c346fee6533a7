#!/usr/bin/env bash
# Sourced by scripts that need a real anvil on loopback.

# start_anvil LOG runs it until the script ends, and points cast at it.
start_anvil() {
    local port
    touch "$1"
    anvil --host 127.0.0.1 --port 0 >"$1" &
    node=$!
    trap 'kill "$node"' EXIT
    for _ in {1..300}; do
        port=$(sed -n 's/^Listening on 127.0.0.1://p' "$1")
        [[ -n $port ]] && break
        sleep 0.1
    done
    export ETH_RPC_URL=http://127.0.0.1:${port:?anvil did not start}
}
