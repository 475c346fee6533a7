// What a node's error means for the caller. Clients and providers disagree on the codes, and reuse
// one another's, so the words count too.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "chain/json/json.hpp"
#include "chain/rpc/http.hpp"

namespace assay::chain {

/// Of several in one reply, the last in this list decides what is done.
enum class Fault : uint8_t { passing, error, throttled, too_large, refused };

struct Trouble {
    Fault fault = Fault::passing;
    std::string cause;
    std::optional<std::chrono::seconds> retry_after = std::nullopt;
    /// The node may have pruned what was asked for.
    bool lacks_history = false;
};

/// From the `error` of an answer.
Trouble trouble_in(const Json& error);
/// From a reply whose status is not 200.
Trouble trouble_in(const HttpReply& reply);

}  // namespace assay::chain
