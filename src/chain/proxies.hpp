// The standard ways in which a proxy names its implementation.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/bytes.hpp"
#include "base/hex.hpp"
#include "crypto/keccak.hpp"

namespace assay::chain {

inline constexpr std::string_view minimal_proxy = "EIP-1167";

struct FixedProxy {
    std::string_view kind;
    Address implementation;
};

/// Code that is nothing but a pointer.
inline std::optional<FixedProxy> fixed_proxy(ByteView code) {
    using Form = std::array<std::string_view, 3>;
    for (const auto& [kind, before, after] :
         {Form{minimal_proxy, "363d3d373d3d3d363d73", "5af43d82803e903d91602b57fd5bf3"},
          Form{"EIP-7702", "ef0100", ""}}) {
        const size_t start = before.size() / 2;
        if (code.size() == start + Address::size() + (after.size() / 2) &&
            std::ranges::starts_with(code, parse_hex(before)) &&
            std::ranges::ends_with(code, parse_hex(after))) {
            return FixedProxy{kind, from_view<Address>(code.subspan(start, Address::size()))};
        }
    }
    return std::nullopt;
}

struct ProxySlot {
    std::string_view kind;
    Word slot;
    /// It holds a contract whose `implementation()` gives the code's address.
    bool is_beacon = false;
};

inline Word slot_named(std::string_view name) { return to_word(crypto::keccak256(as_bytes(name))); }

inline std::array<ProxySlot, 4> proxy_slots() {
    return {{{"EIP-1967", slot_named("eip1967.proxy.implementation") - 1},
             {"EIP-1822", slot_named("PROXIABLE")},
             {"ZeppelinOS", slot_named("org.zeppelinos.proxy.implementation")},
             {"EIP-1967 beacon", slot_named("eip1967.proxy.beacon") - 1, true}}};
}

}  // namespace assay::chain
