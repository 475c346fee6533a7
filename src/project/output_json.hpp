// The parts of a compiler's JSON that digests and artifacts share. Only this layer includes it.
#pragma once

#include <simdjson.h>

#include "base/error.hpp"
#include "project/contract.hpp"

namespace assay::project {

using Element = simdjson::dom::element;
/// An element, or the error of having looked for one that is not there.
using Lookup = simdjson::simdjson_result<Element>;

/// Empty when the member is absent.
inline std::string text_of(Lookup lookup) {
    std::string_view text;
    return lookup.get(text) == simdjson::SUCCESS ? std::string(text) : "";
}

/// Zero or false when the member is absent.
template <class Value>
Value value_of(Lookup lookup) {
    Value value{};
    return lookup.get(value) == simdjson::SUCCESS ? value : Value{};
}

/// Empty when the member is absent.
template <class Read>
auto list_of(Lookup lookup, const Read& read) {
    std::vector<decltype(read(Element{}))> list;
    if (!lookup.is_array()) return list;
    for (const Element item : lookup) list.push_back(read(item));
    return list;
}

template <class Value>
Value choice(const std::string& text,
             std::initializer_list<std::pair<std::string_view, Value>> choices) {
    for (const auto& [name, value] : choices) {
        if (name == text) return value;
    }
    throw InputError("unexpected `" + text + "` in the compiler's output");
}

Function read_abi_function(Element entry);
/// Notes an error, an event, the constructor, or the fallback or receive function.
void read_other_abi_entry(Element entry, Contract& contract);

StorageVariable read_variable(Element entry);
std::map<std::string, StorageType> read_types(Lookup entry);

}  // namespace assay::project
