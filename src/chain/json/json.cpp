#include "chain/json/json.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <bit>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "chain/json/syntax_error.hpp"

namespace assay::chain {

namespace dom = simdjson::dom;

struct JsonFile::Document {
    dom::parser parser;
    dom::element root;
};

struct JsonAccess {
    static dom::element element(const Json& json) {
        return std::bit_cast<dom::element>(json.element_);
    }
    static Json wrap(const JsonFile& file, dom::element element) {
        return {file, std::bit_cast<Json::Element>(element)};
    }
    static bool same(const Json& a, const Json& b) { return a.element_ == b.element_; }
};

namespace {

template <typename Kind>
Kind expect(const Json& json, std::string_view kind) {
    Kind value;
    if (JsonAccess::element(json).get(value) != simdjson::SUCCESS) {
        json.fail(fmt::format("expected {}", kind));
    }
    return value;
}

/// Gives the errors of `parse` the place of the value.
template <typename Parse>
auto located(const Json& json, const Parse& parse) {
    try {
        return parse();
    } catch (const InputError& error) {
        json.fail(error.what());
    }
}

Word parse_slot(const Json& json, std::string_view text) {
    return text == "0x" ? Word{} : located(json, [&] { return parse_hex_word(text); });
}

uint64_t narrow(const Json& json, const Word& number) {
    if (!number.fits_uint64()) json.fail("the number does not fit in 64 bits");
    return number.low();
}

/// Values do not know their parents, so that reading costs nothing until something is wrong.
std::optional<std::string> path_to(const Json& target, const Json& from) {
    if (JsonAccess::same(target, from)) return "";
    if (from.is_array()) {
        size_t index = 0;
        for (const Json& item : from.items()) {
            if (const auto rest = path_to(target, item)) return fmt::format("[{}]{}", index, *rest);
            ++index;
        }
    } else if (JsonAccess::element(from).is_object()) {
        for (const auto& [key, value] : from.members()) {
            if (const auto rest = path_to(target, value)) return fmt::format(".{}{}", key, *rest);
        }
    }
    return std::nullopt;
}

}  // namespace

JsonFile::JsonFile(const std::filesystem::path& path)
    : JsonFile(path.string(), read_maybe_compressed(path)) {}

JsonFile::JsonFile(std::string name, const std::string& text)
    : name_(std::move(name)), document_(std::make_unique<Document>()) {
    // A genesis file holds the total difficulty as a bare number of 76 bits.
    document_->parser.number_as_string(true);
    if (const auto error = document_->parser.parse(text).get(document_->root)) {
        const std::string cause =
            find_syntax_error(checked_text(name_, text)).value_or(simdjson::error_message(error));
        throw InputError(fmt::format("{}: invalid JSON: {}", name_, cause));
    }
}

JsonFile::~JsonFile() = default;

Json JsonFile::root() const { return JsonAccess::wrap(*this, document_->root); }

void Json::fail(std::string_view cause) const {
    std::string place = path_to(*this, file_->root()).value_or("");
    if (place.starts_with('.')) place.erase(0, 1);
    if (place.empty()) place = "top level";
    throw InputError(fmt::format("{}: {}: {}", file_->name(), place, cause));
}

bool Json::is_null() const { return JsonAccess::element(*this).is_null(); }
bool Json::is_string() const { return JsonAccess::element(*this).is_string(); }
bool Json::is_array() const { return JsonAccess::element(*this).is_array(); }

std::optional<Json> Json::find(std::string_view key) const {
    for (const auto [name, value] : expect<dom::object>(*this, "an object")) {
        if (name != key) continue;
        if (value.is_null()) break;
        return JsonAccess::wrap(*file_, value);
    }
    return std::nullopt;
}

Json Json::operator[](std::string_view key) const {
    const std::optional<Json> member = find(key);
    if (!member) fail(fmt::format("\"{}\" is missing", key));
    return *member;
}

std::vector<JsonMember> Json::members() const {
    const auto object = expect<dom::object>(*this, "an object");
    std::vector<JsonMember> members;
    members.reserve(object.size());
    for (const auto [key, value] : object)
        members.emplace_back(key, JsonAccess::wrap(*file_, value));
    return members;
}

std::vector<Json> Json::items() const {
    const auto array = expect<dom::array>(*this, "an array");
    std::vector<Json> items;
    items.reserve(array.size());
    for (const dom::element item : array) items.push_back(JsonAccess::wrap(*file_, item));
    return items;
}

Json Json::without_envelope() const {
    const dom::element element = JsonAccess::element(*this);
    if (element.at(0)["jsonrpc"].is_string()) {
        const std::vector<Json> answers = items();
        if (answers.size() == 1) return answers.front().without_envelope();
        fail(fmt::format("this is a batch of {} answers from a node; keep one", answers.size()));
    }
    if (!element.is_object()) return *this;
    if (const auto result = find("result")) return *result;
    if (!find("jsonrpc")) return *this;
    if (find("method")) fail("this is a request to a node, and not its answer");
    const auto error = find("error");
    if (!error) fail("the node's answer is empty, so it does not have what was asked for");
    fail(fmt::format("the node answered with an error: {}",
                     (error->is_string() ? *error : (*error)["message"]).string()));
}

std::string_view Json::string() const { return expect<std::string_view>(*this, "a string"); }

int64_t Json::int64() const { return expect<int64_t>(*this, "an integer"); }

bool Json::boolean() const { return expect<bool>(*this, "true or false"); }

Word Json::word() const {
    const dom::element element = JsonAccess::element(*this);
    std::string_view digits;
    if (element.get(digits) != simdjson::SUCCESS &&
        element.get_bigint().get(digits) != simdjson::SUCCESS) {
        return expect<uint64_t>(*this, "a whole number, with no sign or point");
    }
    // Old test vectors write zero without digits.
    if (digits == "0x") return 0;
    return located(*this, [&] { return parse_word(digits); });
}

uint64_t Json::uint64() const { return narrow(*this, word()); }

Word Json::slot() const { return parse_slot(*this, string()); }

Bytes Json::bytes() const {
    const std::string_view text = string();
    return located(*this, [&] { return parse_hex(text); });
}

void Json::append_bytes(Bytes& out) const {
    const std::string_view text = string();
    const size_t size = (text.size() - hex_prefix_size(text)) / 2;
    out.resize(out.size() + size);
    located(*this, [&] { parse_hex_into(text, std::span{out}.last(size)); });
}

void Json::read_exactly(std::span<uint8_t> out) const {
    const std::string_view text = string();
    located(*this, [&] { parse_hex_into(text, out); });
}

Address JsonMember::key_as_address() const {
    return located(value, [&] { return parse_address(key); });
}

Word JsonMember::key_as_slot() const { return parse_slot(value, key); }

uint64_t JsonMember::key_as_number() const {
    return narrow(value, located(value, [&] { return parse_word(key); }));
}

}  // namespace assay::chain
