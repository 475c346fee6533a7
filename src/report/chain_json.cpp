#include "report/chain_json.hpp"

#include <nlohmann/json.hpp>

#include "base/hex.hpp"

namespace assay::report {
namespace {

using Json = nlohmann::ordered_json;

/// Rises when a member changes its meaning or goes away.
constexpr int replay_json_version = 1;

/// A file's name need not be valid UTF-8.
std::string dump(const Json& json, int indent) {
    return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

Json block_json(const chain::BlockResult& block) {
    Json json = {{"number", block.number},
                 {"hash", to_hex(block.hash)},
                 {"source", block.source},
                 {"fork", block.fork},
                 {"transactions", block.transactions},
                 {"gasUsed", block.gas_used},
                 {"ok", block.ok()},
                 {"state", name_of(block.state)},
                 {"checked", block.checked},
                 {"mismatches", Json::array()}};
    for (const auto& [field, stated, computed] : block.mismatches) {
        json["mismatches"].push_back(
            {{"field", field}, {"stated", stated}, {"computed", computed}});
    }
    if (!block.unproved.empty()) json["unproved"] = block.unproved;
    if (block.error) json["error"] = *block.error;
    return json;
}

}  // namespace

std::string to_json(const chain::ReplayResult& result) {
    Json blocks = Json::array();
    for (const chain::BlockResult& block : result.blocks) blocks.push_back(block_json(block));
    Json document = {{"version", replay_json_version},
                     {"ok", result.ok()},
                     {"blocks", std::move(blocks)},
                     {"gas", result.gas()},
                     {"seconds", result.seconds}};
    if (result.skipped > 0) document["skipped"] = result.skipped;
    if (const auto& head = result.store_head) {
        document["store"] = {{"block", head->first}, {"stateRoot", to_hex(head->second)}};
    }
    if (!result.reorganisations.empty()) document["reorganisations"] = result.reorganisations;
    if (!result.notes.empty()) document["notes"] = result.notes;
    return dump(document, 2) + "\n";
}

}  // namespace assay::report
