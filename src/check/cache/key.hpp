// All that a proof depends on, but for assay's own build, which the cache adds.
#pragma once

#include <string>
#include <string_view>

#include "check/cache/archive.hpp"
#include "check/effort.hpp"

namespace assay::check {

class Key {
public:
    /// Keys of one kind add the same types in the same order.
    Key(std::string_view kind, const Effort& effort);

    template <class... Parts>
    [[nodiscard]] Key with(const Parts&... parts) const {
        Key longer = *this;
        (archive::write(longer.bytes_, parts), ...);
        return longer;
    }

    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    std::string bytes_;
};

}  // namespace assay::check
