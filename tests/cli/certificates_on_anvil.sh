#!/usr/bin/env bash
# Certifies tests/cli/gate, deploys it from Forge's own build, and verifies what is on the chain.
set -euo pipefail
# shellcheck source=tests/support/anvil.sh
source "$(dirname "$0")/../support/anvil.sh"
assay=$1
cp -r tests/cli/gate "$2/project"
cd "$2"

"$assay" cert keygen key
"$assay" cert keygen other
"$assay" gate project --key key --cert cert --fuzz-calls 100 >&2
FOUNDRY_SOLC=$(command -v solc) forge build --root project --offline --quiet
start_anvil anvil.log
alice=$(cast rpc eth_accounts | cut -d'"' -f2)

code_of() { node -p "require('./project/out/All.sol/$1.json').bytecode.object"; }

# Sets $address and $transaction.
send() {
    cast send --unlocked --from "$alice" "$@" >receipt
    address=$(awk '$1 == "contractAddress" { print $2 }' receipt)
    transaction=$(awk '$1 == "transactionHash" { print $2 }' receipt)
}

# gives STATUS TEXT ARGUMENTS...
gives() {
    local status=0
    "$assay" cert verify cert "${@:3}" >said 2>&1 || status=$?
    [[ $status == "$1" ]] && grep -qF -- "$2" said && return
    echo "verify ${*:3}: wanted status $1 and '$2', and got $status: $(<said)" >&2
    exit 1
}
on_chain() { gives "$1" "$2" --key key.pub --rpc "$ETH_RPC_URL" --address "$address" "${@:3}"; }

# alerts STATUS TEXT: what `watch` says of the code at $address.
alerts() {
    local status=0
    "$assay" watch "$address" --rpc "$ETH_RPC_URL" --cert cert --key key.pub --to-block 1 \
        >said 2>&1 || status=$?
    [[ $status == "$1" ]] && grep -q -- "$2" said && return
    echo "watch: wanted status $1 and '$2', and got $status: $(<said)" >&2
    exit 1
}

send --create "$(code_of Plain)"
plain=$address made_plain=$transaction code=$(cast code "$address")
hash=$(cast keccak "$code")
gives 0 "\"keccak256\": \"${hash#0x}\"" --key key.pub --statement
on_chain 0 "ran the certified constructor"
on_chain 0 '"startingStateChecked": true' --creation-tx "$transaction" --json
on_chain 1 "is not that of Cloned" --contract Cloned
gives 1 "not signed with" --key other.pub --rpc "$ETH_RPC_URL" --address "$address"
echo "$code" >code.hex
gives 0 "$hash" --key key.pub --bytecode code.hex
echo "0x61${code:4}" >code.hex
gives 1 "not in the certificate" --key key.pub --bytecode code.hex

# The same code, from a constructor that only copies it.
send --create "0x61$(printf %04x $((${#code} / 2 - 1)))80600a5f395ff3${code#0x}"
on_chain 1 "other code than the certified constructor"
on_chain 1 "other code than the certified constructor" --creation-tx "$transaction"
on_chain 1 instead --creation-tx "$made_plain"

salt=$(cast keccak salt)
send 0x4e59b44847b379578588920ca78fbf26c0b4956c "$(cast concat-hex "$salt" "$(code_of Plain)")"
address=$(cast create2 --salt "$salt" --init-code "$(code_of Plain)" | cut -f1)
on_chain 0 "ran the certified constructor" --creation-tx "$transaction"

deploy_linked() {
    send --create "$(code_of Linked | sed -E "s/__.{36}__/${1#0x}/g")" 'constructor(uint256)' 255
}
send --create "$(code_of Half)"
deploy_linked "$address"
on_chain 0 "the immutable base is 0xff" --creation-tx "$transaction"
on_chain 0 "ran the certified constructor"
alerts 0 "watching from"
code=$(cast code "$address")
echo "$code" >code.hex
gives 3 "only a node can tell" --key key.pub --bytecode code.hex
# Immutables that no constructor set.
address=0x0000000000000000000000000000000000012345
cast rpc anvil_setCode "$address" "$code" >receipt
on_chain 0 "unchecked  the starting state and any immutables"
deploy_linked "$plain"
on_chain 1 "is not src/All.sol:Half"
alerts 1 '"alert":"code".*is not src/All.sol:Half'

clone() {
    send --create "0x3d602d80600a3d3981f3363d3d373d3d3d363d73${1#0x}5af43d82803e903d91602b57fd5bf3"
}
send --create "$(code_of Cloned)"
cloned=$address
clone "$cloned"
on_chain 0 "is a proxy (EIP-1167)"
alerts 0 "watching from"
clone "$plain"
on_chain 3 "not proved from empty storage"
alerts 1 '"alert":"unchecked".*not proved from empty storage'

# Any code at all may hold an address in the slot of EIP-1967.
slot=0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc
send --create "0x73${cloned#0x}7f${slot#0x}5560015ff3"
on_chain 3 "is a proxy (EIP-1967)"
address=$alice
on_chain 1 "there is no code"
