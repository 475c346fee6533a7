#include "chain/replay/witness.hpp"

#include <utility>

#include "base/error.hpp"
#include "chain/encoding.hpp"
#include "chain/json/records.hpp"

namespace assay::chain {
namespace {

/// Reth, Nethermind and Erigon give a header's RLP, and geth its JSON.
Header read_any_header(const Json& json) {
    if (!json.is_string()) return read_header(json);
    const Bytes encoded = json.bytes();
    try {
        return decode_header(encoded);
    } catch (const InputError& error) {
        json.fail(error.what());
    }
}

}  // namespace

std::vector<Json> listed_in(const Json& part) {
    if (part.is_array()) return part.items();
    std::vector<Json> values;
    for (const JsonMember& member : part.members()) values.push_back(member.value);
    return values;
}

Witness read_witness(const std::filesystem::path& path) {
    return read_witness(JsonFile(path).root().without_envelope());
}

Witness read_witness(const Json& root) {
    const std::vector<Json> listed = listed_in(root["state"]);
    size_t digits = 0;
    for (const Json& node : listed) digits += node.string().size();
    ByteStrings nodes;
    nodes.reserve_bytes(digits / 2);
    for (const Json& node : listed) nodes.add([&](Bytes& out) { node.append_bytes(out); });

    Witness witness{NodeSet(std::move(nodes)), root["headers"].map(read_any_header)};
    if (witness.headers.empty()) root["headers"].fail("the parent's header is missing");
    return witness;
}

}  // namespace assay::chain
