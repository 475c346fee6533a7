#include "chain/replay/block_file.hpp"

#include "chain/json/records.hpp"

namespace assay::chain {

BlockFile read_block_alone(const Json& block) {
    BlockFile file{.block = read_block(block)};
    file.ommers_are_known = !file.block.header.has_ommers;
    block.read("hash", file.stated_hash);
    for (const Json& transaction : block["transactions"].items()) {
        transaction.read("from", file.stated_senders.emplace_back());
    }
    return file;
}

BlockFile read_block_file(const std::filesystem::path& path) {
    const JsonFile document(path);
    const Json root = document.root().without_envelope();
    if (root.is_array() || !root.find("block")) {
        root.fail(R"(this is not a block file, which is an object with "block" and "prestate")");
    }
    BlockFile file = read_block_alone(root["block"].without_envelope());
    const Json prestate = root["prestate"].without_envelope();
    if (prestate.is_array()) {
        prestate.fail(
            "this is a list, as a tracer gives for a block's transactions; one object must "
            "hold the state before the block, and `assay replay URL --save` writes that");
    }
    file.prestate = read_accounts(prestate);
    if (const auto hashes = root.find("blockHashes")) {
        for (const JsonMember& entry : hashes->members()) {
            if (!file.block_hashes.emplace(entry.key_as_number(), entry.value.as<Hash>()).second) {
                entry.value.fail("this block is listed twice");
            }
        }
    }
    if (const std::optional<Json> ommers = root.find("ommers")) {
        file.block.ommers = ommers->map(read_header);
        file.ommers_are_known = true;
    }
    return file;
}

evm::State prestate_of(const evm::State& executed, evm::Source& start) {
    evm::State prestate;
    for (const evm::AccountEntry& entry : executed.accounts()) {
        if (entry.origin == evm::Origin::unread) continue;
        std::optional<evm::Account> account = start.account(entry.address);
        if (!account) continue;
        prestate.set_account(entry.address, *std::move(account));
        executed.for_each_slot(entry, [&](const evm::SlotEntry& slot) {
            if (slot.origin != evm::Origin::fetched) return;
            prestate.set_storage(entry.address, slot.key, start.storage(entry.address, slot.key));
        });
    }
    return prestate;
}

}  // namespace assay::chain
