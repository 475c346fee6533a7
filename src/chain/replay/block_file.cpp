#include "chain/replay/block_file.hpp"

#include "chain/json/records.hpp"

namespace assay::chain {

BlockFile read_block_file(const std::filesystem::path& path) {
    const JsonFile document(path);
    const Json root = document.root();
    if (!root.find("block")) {
        root.fail(R"(this is not a block file, which is an object with "block" and "prestate")");
    }
    const Json block = root["block"].without_envelope();
    BlockFile file{.block = read_block(block),
                   .prestate = read_accounts(root["prestate"].without_envelope())};

    block.read("hash", file.stated_hash);
    for (const Json& transaction : block["transactions"].items()) {
        transaction.read("from", file.stated_senders.emplace_back());
    }
    if (const auto hashes = root.find("blockHashes")) {
        for (const JsonMember& entry : hashes->members()) {
            if (!file.block_hashes.emplace(entry.key_as_number(), entry.value.as<Hash>()).second) {
                entry.value.fail("this block is listed twice");
            }
        }
    }
    const std::optional<Json> ommers = root.find("ommers");
    if (ommers) file.block.ommers = ommers->map(read_header);
    file.ommers_are_known = ommers || !file.block.header.has_ommers;
    return file;
}

}  // namespace assay::chain
