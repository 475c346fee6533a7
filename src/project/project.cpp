#include "project/project.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/hex.hpp"

namespace assay::project {
namespace {

std::string describe_panic(const Word& code) {
    const auto meaning = [&] {
        switch (code.fits_uint64() ? code.low() : 0) {
            case 0x01: return ": assertion failed";
            case 0x11: return ": arithmetic overflow";
            case 0x12: return ": division by zero";
            case 0x21: return ": enum value out of range";
            case 0x22: return ": badly encoded storage bytes";
            case 0x31: return ": pop of an empty array";
            case 0x32: return ": index out of range";
            case 0x41: return ": out of memory";
            case 0x51: return ": call of an unset function";
            default: return "";
        }
    };
    return fmt::format("Panic(0x{:0>2}){}", to_hex(code).substr(2), meaning());
}

const Signature* find_error(const std::vector<Contract>& contracts, Selector selector) {
    for (const Contract& contract : contracts) {
        const auto found = std::ranges::find(contract.errors, selector, &Signature::selector);
        if (found != contract.errors.end()) return &*found;
    }
    return nullptr;
}

/// Nothing unless the log has the event's shape.
std::optional<std::string> describe_event(const Event& event, std::span<const Word> topics,
                                          ByteView data) {
    std::vector<AbiType> in_data;
    for (size_t i = 0; i < event.inputs.size(); ++i) {
        if (!event.is_indexed[i]) in_data.push_back(event.inputs[i]);
    }
    const auto values = decode(in_data, data);
    if (!values || in_data.size() + topics.size() != event.inputs.size() + 1) return std::nullopt;
    std::string list;
    for (size_t i = 0, topic = 1, field = 0; i < event.inputs.size(); ++i) {
        const AbiType& type = event.inputs[i];
        if (i > 0) list += ", ";
        if (!type.name.empty()) list += type.name + " = ";
        if (!event.is_indexed[i]) {
            list += format_value(type, (*values)[field++]);
            continue;
        }
        const Word& word = topics[topic++];
        const bool is_hashed = type.is_dynamic() || !type.components.empty();
        list += is_hashed ? to_hex(to_hash(word)) : format_value(type, {.word = word});
    }
    return event.name + "(" + list + ")";
}

}  // namespace

Location Project::locate(const SourceRange& range) const {
    const Source& source = sources.at(range.source);
    const std::string_view text = source.text;
    const std::string_view before = text.substr(0, range.offset);
    const std::string_view within = text.substr(before.size(), range.length);
    return {.file = source.path,
            .line = static_cast<unsigned>(std::ranges::count(before, '\n') + 1),
            .text = std::string(within.substr(0, within.find_first_of("\r\n")))};
}

std::vector<const Contract*> Project::find_contracts(std::string_view name) const {
    const auto ends_with_name = [&](const std::string& path) {
        return path == name || path.ends_with(fmt::format("/{}", name));
    };
    std::vector<const Contract*> found;
    for (const Contract& contract : contracts) {
        if (contract.name == name || ends_with_name(contract.id) ||
            ends_with_name(sources[contract.definition.source].path)) {
            found.push_back(&contract);
        }
    }
    return found;
}

const Contract* Project::find_by_runtime_code(ByteView code) const {
    const auto found = std::ranges::find_if(contracts, [&](const Contract& contract) {
        return contract.runtime.bytes.size() == code.size() && contract.runtime.is_prefix_of(code);
    });
    return found == contracts.end() ? nullptr : &*found;
}

const Contract* Project::find_by_creation_code(ByteView code) const {
    const auto found = std::ranges::find_if(
        contracts, [&](const Contract& contract) { return contract.creation.is_prefix_of(code); });
    return found == contracts.end() ? nullptr : &*found;
}

std::string Project::describe_revert(ByteView data) const {
    if (data.empty()) return "no reason given";
    const Signature message = parse_signature("Error(string)");
    if (const auto arguments = decode_call(message, data)) {
        return format_value(message.inputs[0], arguments->front());
    }
    if (const auto arguments = decode_call(parse_signature("Panic(uint256)"), data)) {
        return describe_panic(arguments->front().word);
    }
    const auto selector = leading_selector(data);
    if (const Signature* error = selector ? find_error(contracts, *selector) : nullptr) {
        if (const auto arguments = decode_call(*error, data))
            return format_call(*error, *arguments);
    }
    return to_hex(data);
}

std::string Project::describe_revert(Selector selector) const {
    for (const char* built_in : {"Error(string)", "Panic(uint256)"}) {
        if (selector == selector_of(built_in)) return built_in;
    }
    const Signature* error = find_error(contracts, selector);
    return error != nullptr ? error->canonical() : fmt::format("0x{:08x}", selector);
}

std::string Project::describe_log(std::span<const Word> topics, ByteView data) const {
    for (const Contract& contract : contracts) {
        for (const Event& event : contract.events) {
            if (topics.empty() || (topics[0] >> 224) != Word{event.selector}) continue;
            if (const auto text = describe_event(event, topics, data)) return *text;
        }
    }
    std::string list;
    for (const Word& topic : topics) list += to_hex(topic) + ", ";
    return "log(" + list + to_hex(data) + ")";
}

}  // namespace assay::project
