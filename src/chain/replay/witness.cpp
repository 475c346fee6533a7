#include "chain/replay/witness.hpp"

#include <utility>

#include "base/error.hpp"
#include "chain/encoding.hpp"
#include "chain/json/records.hpp"

namespace assay::chain {
namespace {

/// Reth gives a header's RLP, and some versions of geth its JSON.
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

Witness read_witness(const std::filesystem::path& path) {
    return read_witness(JsonFile(path).root().without_envelope());
}

Witness read_witness(const Json& root) {
    const std::vector<Json> listed = root["state"].items();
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
