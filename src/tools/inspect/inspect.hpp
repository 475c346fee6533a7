// What can be read off deployed code alone.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "project/contract.hpp"
#include "tools/inspect/proxy.hpp"

namespace assay::inspect {

/// Over ten times what any chain lets a contract have.
inline constexpr size_t largest_code = size_t{1} << 19U;

struct Instruction {
    size_t pc = 0;
    uint8_t opcode = 0;
    /// The last may be cut short by the end of the code.
    ByteView immediate;

    /// "PUSH1 0x80"
    [[nodiscard]] std::string text() const;
};

/// A check of the caller that lies on a route through the code.
struct Guard {
    enum class Kind : uint8_t {
        none,
        /// It is the address in slot `word`.
        stored,
        /// It is the address `word`.
        fixed,
        self,
        /// A mapping has something for it.
        listed,
    };

    Kind kind = Kind::none;
    Word word{};

    friend auto operator<=>(const Guard&, const Guard&) = default;
};

enum class Power : uint8_t { self_destruct, delegate_call, ether_transfer };

struct Function {
    /// Nothing for all other calldata.
    std::optional<project::Selector> selector;
    size_t entry = 0;
    /// By what its code can do. Nothing if that could not all be followed.
    std::optional<project::Mutability> mutability{};
    /// Whether every jump's target was found. If not, it may reach more than is listed.
    bool is_complete = true;
    /// For each that some route leads to, the last check on each such route.
    std::map<Power, std::set<Guard>> powers{};
};

struct BasicBlock {
    /// Positions in `Inspection::instructions`; `last` is included.
    size_t first = 0;
    size_t last = 0;
    /// The `first` of each block that may come next.
    std::set<size_t> successors{};
    bool has_unknown_successor = false;
};

/// It points into the code.
struct Inspection {
    ByteView code;
    Hash hash;
    /// Up to the metadata. Data among them is read as instructions too.
    std::vector<Instruction> instructions;
    /// What the compiler appended, such as "solc" and "ipfs".
    std::map<std::string, std::string> metadata;
    /// By selector; last comes the fallback, if other calldata can succeed.
    std::vector<Function> functions;
    /// Whether the search for selectors ran to its end.
    bool has_all_selectors = true;
    /// Those that can be reached, by `first`.
    std::map<size_t, BasicBlock> blocks;
    std::optional<Proxy> proxy;
};

/// Leaves out `proxy`, which needs a state. Throws InputError past `largest_code`.
Inspection inspect(ByteView code);

}  // namespace assay::inspect
