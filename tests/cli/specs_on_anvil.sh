#!/usr/bin/env bash
# Deploys the three examples from the artifacts in the given folder, and uses each.
set -euo pipefail
# shellcheck source=tests/support/anvil.sh
source "$(dirname "$0")/../support/anvil.sh"
built=$1

start_anvil "$built/anvil.log"
read -r alice bob _ < <(cast rpc eth_accounts | tr -d '[]"' | tr ',' ' ')

send() { cast send --unlocked --from "$@" >/dev/null; }

deploy() {
    local name=$1
    shift
    cast send --unlocked --from "$alice" --create "$(<"$built/$name.bin")" "$@" |
        awk '$1 == "contractAddress" { print $2 }'
}

is() {
    local wanted=$1 found
    shift
    found=$(cast "$@" | cut -d' ' -f1)
    [[ $found == "$wanted" ]] || { echo "cast $*: $found, not $wanted" >&2 && exit 1; }
}

refuses() {
    local reason=$1 said
    shift
    said=$(cast call --from "$@" 2>&1) && { echo "$* succeeded" >&2 && exit 1; }
    [[ $said == *"$reason"* ]] || { echo "$*: $said" >&2 && exit 1; }
}

token=$(deploy Token 'constructor(uint256)' 1000)
send "$alice" "$token" 'approve(address,uint256)' "$bob" 300
send "$bob" "$token" 'transferFrom(address,address,uint256)' "$alice" "$bob" 200
send "$bob" "$token" 'transfer(address,uint256)' "$bob" 50
is 200 call "$token" 'balanceOf(address)(uint256)' "$bob"
refuses allowance "$bob" "$token" 'transferFrom(address,address,uint256)' "$alice" "$bob" 101

escrow=$(deploy Escrow)
send "$alice" --value 700 "$escrow" 'open(uint256,address,uint64)' 1 "$bob" 99999999999
refuses deadline "$alice" "$escrow" 'refund(uint256)' 1
send "$alice" "$escrow" 'release(uint256)' 1
refuses "$(cast sig 'Short()')" "$bob" "$escrow" 'withdraw(uint256)' 701
send "$bob" "$escrow" 'withdraw(uint256)' 600
is 100 balance "$escrow"

timelock=$(deploy Timelock 'constructor(uint256)' 3600)
send "$alice" "$token" 'transfer(address,uint256)' "$timelock" 500
send "$alice" "$timelock" 'queue(uint256,address,address,uint256)' 7 "$token" "$bob" 40
refuses "$(cast sig 'NotAdmin()')" "$bob" "$timelock" 'cancel(uint256)' 7
refuses "$(cast sig 'TooEarly(uint256)')" "$bob" "$timelock" 'execute(uint256)' 7
cast rpc evm_increaseTime 3600 >/dev/null
cast rpc evm_mine >/dev/null
send "$bob" "$timelock" 'execute(uint256)' 7
is 240 call "$token" 'balanceOf(address)(uint256)' "$bob"
refuses readyAt "$bob" "$timelock" 'execute(uint256)' 7
