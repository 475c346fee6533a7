#include "project/contract.hpp"

#include <algorithm>

namespace assay::project {

Bytes Code::link(const std::function<Address(const std::string&)>& address_of) const {
    Bytes linked = bytes;
    for (const Placeholder& library : libraries) {
        std::ranges::copy(address_of(library.name), linked.data() + library.offset);
    }
    return linked;
}

bool Code::is_prefix_of(ByteView code) const {
    if (bytes.empty() || code.size() < bytes.size()) return false;
    Bytes blanked = to_bytes(code.first(bytes.size()));
    for (const auto* placeholders : {&libraries, &immutables}) {
        for (const Placeholder& placeholder : *placeholders) {
            std::fill_n(blanked.data() + placeholder.offset, placeholder.length, 0);
        }
    }
    return blanked == bytes;
}

const Function* Contract::find_function(Selector selector) const {
    const auto found = std::ranges::find(functions, selector, &Function::selector);
    return found == functions.end() ? nullptr : &*found;
}

const Function* Contract::find_function(std::string_view signature) const {
    const Function* function = find_function(selector_of(signature));
    return function != nullptr && function->canonical() == signature ? function : nullptr;
}

}  // namespace assay::project
