"""Answers the requests of docs/testing.md with EELS, the reference specification of Ethereum.

Requests name their signers, so signature recovery is replaced, as is the check of an Ethash seal.
"""

import dataclasses
import json
import sys
from functools import cache
from importlib import import_module
from types import SimpleNamespace
from typing import Any

# The linters run without EELS, and each of its forks has types of its own anyway.
rlp: Any = import_module("ethereum_rlp.rlp")
numeric: Any = import_module("ethereum_types.numeric")
strings: Any = import_module("ethereum_types.bytes")
errors: Any = import_module("ethereum.exceptions")
keccak256: Any = import_module("ethereum.crypto.hash").keccak256
ByBlockNumber: Any = import_module("ethereum.fork_criteria").ByBlockNumber
U8, U64, U256, Uint = numeric.U8, numeric.U64, numeric.U256, numeric.Uint

Json = dict[str, Any]

PACKAGES = {
    "EIP150": "tangerine_whistle",
    "EIP158": "spurious_dragon",
    "ConstantinopleFix": "constantinople",
    "MuirGlacier": "muir_glacier",
    "ArrowGlacier": "arrow_glacier",
    "GrayGlacier": "gray_glacier",
}
TRANSACTION_CLASSES = ["Legacy", "AccessList", "FeeMarket", "Blob", "SetCode"]


def number(record: Json, key: str) -> int:
    return int(record.get(key, "0x0"), 16)


def address(text: str) -> Any:
    return strings.Bytes20(int(text, 16).to_bytes(20))


def word(text: str) -> Any:
    return strings.Bytes32(int(text, 16).to_bytes(32))


def data(record: Json, key: str) -> bytes:
    return bytes.fromhex(record.get(key, "0x")[2:])


def build(kind: Any, **values: Any) -> Any:
    """Makes a record from those of the values that it has fields for in its fork."""
    return kind(**{field.name: values[field.name] for field in dataclasses.fields(kind)})


def signer_in(signed: Any) -> Any:
    """The signer travels in the signature's r, and an s of zero marks a bad signature."""
    if signed.s == 0:
        raise errors.InvalidSignatureError
    return strings.Bytes20(int(signed.r).to_bytes(20))


class BlockHashes:
    """Stands for the list of the hashes of the blocks before this one."""

    def __init__(self, height: int) -> None:
        self.height = height

    def __getitem__(self, index: Any) -> Any:
        return keccak256(str(self.height + int(index)).encode())


class Fork:
    def __init__(self, name: str) -> None:
        self.package = "ethereum.forks." + PACKAGES.get(name, name.lower())
        self.fork, self.state, self.vm = map(self.module, ["fork", "state", "vm"])
        self.blocks, self.types = self.module("blocks"), self.module("fork_types")
        self.transactions = self.module("transactions")
        self.outputs: list[Any] = []

        self.fork.recover_sender = lambda *arguments: signer_in(arguments[-1])
        self.fork.validate_proof_of_work = lambda header: None
        if hasattr(self.types, "Authorization"):
            self.module("vm.eoa_delegation").recover_authority = signer_in
        # Receipts have no status before Byzantium, so outcomes are taken on their way there.
        self.call = self.fork.process_message_call
        self.fork.process_message_call = self.call_and_note

    def module(self, name: str) -> Any:
        return import_module(f"{self.package}.{name}")

    def call_and_note(self, message: Any) -> Any:
        output = self.call(message)
        if message.tx_env.tx_hash is not None:
            self.outputs.append(output)
        return output

    def header(self, record: Json, parent_hash: bytes = bytes(32)) -> Any:
        roots = ["state", "transactions", "receipt", "withdrawals", "parent_beacon_block"]
        return build(
            self.blocks.Header,
            **{f"{root}_root": word("0") for root in roots},
            parent_hash=parent_hash,
            ommers_hash=word("1") if record.get("hasOmmers") else keccak256(rlp.encode([])),
            coinbase=address(record.get("coinbase", "0")),
            bloom=bytes(256),
            difficulty=Uint(number(record, "difficulty")),
            number=Uint(number(record, "number")),
            gas_limit=Uint(number(record, "gasLimit")),
            gas_used=Uint(number(record, "gasUsed")),
            timestamp=U256(number(record, "timestamp")),
            extra_data=data(record, "extraData"),
            mix_digest=word("0"),
            prev_randao=word("0"),
            nonce=number(record, "nonce").to_bytes(8),
            base_fee_per_gas=Uint(number(record, "baseFee")),
            blob_gas_used=U64(number(record, "blobGasUsed")),
            excess_blob_gas=U64(number(record, "excessBlobGas")),
            requests_hash=word("0"),
        )

    def environment(self, request: Json) -> Any:
        state = self.state.State()
        for key, account in request.get("accounts", {}).items():
            nonce, balance = Uint(number(account, "nonce")), U256(number(account, "balance"))
            made = self.types.Account(nonce, balance, data(account, "code"))
            self.state.set_account(state, address(key), made)
            for slot, value in account.get("storage", {}).items():
                self.state.set_storage(state, address(key), word(slot), U256(int(value, 16)))
        header = request["header"]
        return build(
            self.vm.BlockEnvironment,
            chain_id=U64(1),
            state=state,
            block_gas_limit=Uint(number(header, "gasLimit")),
            block_hashes=BlockHashes(number(header, "number")),
            coinbase=address(header.get("coinbase", "0")),
            number=Uint(number(header, "number")),
            base_fee_per_gas=Uint(number(header, "baseFee")),
            time=U256(number(header, "timestamp")),
            difficulty=Uint(number(header, "difficulty")),
            prev_randao=word(header.get("prevRandao", "0")),
            excess_blob_gas=U64(number(header, "excessBlobGas")),
            parent_beacon_block_root=word(header.get("parentBeaconRoot", "0")),
        )

    def authorization(self, record: Json) -> Any:
        return self.types.Authorization(
            chain_id=U256(number(record, "chainId")),
            address=address(record.get("delegate", "0")),
            nonce=U64(number(record, "nonce")),
            y_parity=U8(0),
            r=U256(number(record, "authority")),
            s=U256("authority" in record),
        )

    def transaction(self, record: Json) -> Any:
        name = TRANSACTION_CLASSES[number(record, "type")] + "Transaction"
        if name == "LegacyTransaction" and not hasattr(self.transactions, name):
            name = "Transaction"
        if not hasattr(self.transactions, name):
            raise errors.InvalidTransaction("the fork has no such type")
        return build(
            getattr(self.transactions, name),
            chain_id=U64(number(record, "chainId")),
            nonce=U256(number(record, "nonce")),
            gas_price=Uint(number(record, "maxFee")),
            max_fee_per_gas=Uint(number(record, "maxFee")),
            max_priority_fee_per_gas=Uint(number(record, "priorityFee")),
            gas=Uint(number(record, "gas")),
            to=address(record["to"]) if "to" in record else strings.Bytes0(),
            value=U256(number(record, "value")),
            data=data(record, "data"),
            access_list=tuple(
                self.transactions.Access(
                    address(entry.get("address", "0")), tuple(map(word, entry.get("keys", [])))
                )
                for entry in record.get("accessList", [])
            ),
            max_fee_per_blob_gas=U256(number(record, "maxBlobFee")),
            blob_versioned_hashes=tuple(map(word, record.get("blobHashes", []))),
            authorizations=tuple(map(self.authorization, record.get("authorizations", []))),
            v=U256(27),
            y_parity=U256(0),
            r=U256(number(record, "sender")),
            s=U256(1),
        )

    def check_header(self, request: Json) -> None:
        # EELS reads a parent of the fork before as one of its own with zeros, but for London.
        parent = self.header(request["parent"])
        header = self.header(request["header"], keccak256(rlp.encode(parent)))
        if request["fork"] == "London":
            is_first = request["parentFork"] != "London"
            self.fork.FORK_CRITERIA = ByBlockNumber(int(header.number) if is_first else 0)
        chain = SimpleNamespace(blocks=[SimpleNamespace(header=parent)])
        self.fork.validate_header(chain, header)

    def run_block(self, environment: Any, request: Json) -> Any:
        body = request["body"]
        if body.get("isDao"):
            self.module("dao").apply_dao(environment.state)
        transactions = tuple(map(self.transaction, request.get("transactions", [])))
        if hasattr(self.transactions, "encode_transaction"):
            transactions = tuple(map(self.transactions.encode_transaction, transactions))
        if hasattr(self.fork, "pay_rewards"):
            rest = [tuple(map(self.header, body.get("ommers", [])))]
        elif hasattr(self.blocks, "Withdrawal"):
            rest = [tuple(map(self.withdrawal, body.get("withdrawals", [])))]
        else:
            rest = []
        return self.fork.apply_body(environment, transactions, *rest)

    def withdrawal(self, record: Json) -> Any:
        recipient, amount = address(record.get("address", "0")), U256(number(record, "gwei"))
        return self.blocks.Withdrawal(U64(0), U64(0), recipient, amount)

    def run_transactions(self, environment: Any, request: Json) -> Any:
        output = self.vm.BlockOutput()
        for index, record in enumerate(request.get("transactions", [])):
            try:
                transaction = self.transaction(record)
                self.fork.process_transaction(environment, output, transaction, Uint(index))
            except errors.EthereumException:
                continue
        return output

    def cumulative_gas(self, output: Any, key: bytes) -> int:
        receipt = self.module("trie").trie_get(output.receipts_trie, key)
        if isinstance(receipt, bytes):
            receipt = self.blocks.decode_receipt(receipt)
        return int(receipt.cumulative_gas_used)

    def reply_to(self, request: Json) -> Json | str:
        self.outputs.clear()
        environment = self.environment(request)
        try:
            if "parent" in request:
                self.check_header(request)
            run = self.run_block if "body" in request else self.run_transactions
            output = run(environment, request)
        except (errors.EthereumException, rlp.DecodingError):
            return "invalid"
        requests = {entry[0]: entry[1:] for entry in getattr(output, "requests", [])}
        return {
            "receipts": [
                {
                    "succeeded": outcome.error is None,
                    "gas": self.cumulative_gas(output, key),
                    "logs": "0x" + keccak256(rlp.encode(outcome.logs)).hex(),
                }
                for key, outcome in zip(output.receipt_keys, self.outputs, strict=True)
            ],
            "blobGas": int(getattr(output, "blob_gas_used", 0)),
            "requests": ["0x" + requests.get(kind, b"").hex() for kind in range(3)],
            "root": "0x" + self.state.state_root(environment.state).hex(),
        }


def main() -> None:
    fork_named = cache(Fork)
    for line in sys.stdin:
        request = json.loads(line)
        # EELS has the DAO's block, which ran on Homestead's rules, in a package of its own.
        name = "dao_fork" if request.get("body", {}).get("isDao") else request["fork"]
        print(json.dumps(fork_named(name).reply_to(request)), flush=True)


if __name__ == "__main__":
    main()
