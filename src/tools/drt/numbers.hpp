#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/word.hpp"
#include "tools/drt/choices.hpp"
#include "tools/drt/json.hpp"

namespace assay::drt {

/// The numbers that a schema allows, as the multiples of a step.
class Numbers {
public:
    /// Nothing if there is none. The schema's bounds and `multipleOf` are numbers, where given.
    static std::optional<Numbers> whole(const Json& schema);
    static std::optional<Numbers> fractional(const Json& schema);

    void write(Choices& choices, std::string& out) const;

private:
    /// How many steps from zero, to one side of it.
    struct Side {
        bool is_negative = false;
        Word nearest;
        Word farthest;
    };

    static std::optional<Numbers> of(const Json& schema, bool is_whole);

    std::vector<Side> sides_;
    std::vector<Word> hints_;
    /// The step is this, over ten to the `decimals_`.
    Word step_;
    size_t decimals_ = 0;
};

}  // namespace assay::drt
