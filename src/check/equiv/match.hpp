// What all the results of one comparison share.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "check/equiv/equiv.hpp"
#include "symbolic/hashes.hpp"

namespace assay::check::equiv {

inline constexpr std::array<size_t, 2> both_sides{0, 1};

/// The calls that one result is about.
struct Door {
    enum class Kind : uint8_t { function, fallback, constructor };

    Kind kind = Kind::function;
    project::Selector selector = 0;
};

/// Bytes of a side's code that are filled in later.
struct Blank {
    /// The same on both sides for the same immutable or library.
    std::string name;
    size_t offset = 0;
    size_t length = 0;
};

/// Which words an immutable's type allows.
struct Padding {
    enum class Kind : uint8_t { zeros_above, sign_above, zeros_below };

    Kind kind = Kind::zeros_above;
    unsigned bits = 256;

    friend bool operator==(const Padding&, const Padding&) = default;
};

class Match {
public:
    Match(const Side& a, const Side& b, const Options& chosen);

    /// The code that is run.
    [[nodiscard]] const project::Code& code(size_t side) const {
        return options.create ? sides[side]->creation : sides[side]->runtime;
    }
    /// Whether it was built from source, so that every blank of its code is known.
    [[nodiscard]] bool has_sources(size_t side) const {
        return sides[side]->project != nullptr && sides[side]->project->syntax;
    }
    /// From either side's ABI, or from the common token standards.
    [[nodiscard]] std::optional<project::Signature> signature_of(project::Selector selector) const;

    const std::array<const Side*, 2> sides;
    const Options& options;
    /// Those of the code that is run, and the immutables of the runtime code.
    std::array<std::vector<Blank>, 2> blanks;
    std::array<std::vector<Blank>, 2> immutables;
    /// All of the runtime code that linking and the constructor fill in.
    std::array<std::vector<Blank>, 2> deployed_blanks;
    /// By the name of a blank.
    std::map<std::string, Padding> paddings;
    symbolic::FindLiterals literals;
    /// Those that have a result of their own. The fallback's covers every other.
    std::set<project::Selector> selectors;
};

/// Whether the opcode is CALL or one of its three kin.
bool is_call(uint8_t opcode);

/// The value of each PUSH, reading the whole as instructions.
std::set<Word> pushed_values(ByteView code);

}  // namespace assay::check::equiv
