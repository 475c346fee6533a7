// Reads JSON with simdjson, which is slow to compile and so stays behind this header. Every failure
// is an InputError that names the file, the place in the document and the cause.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/bytes.hpp"
#include "base/word.hpp"

namespace assay::chain {

class JsonFile;
struct JsonMember;

/// A value inside a JsonFile, which must outlive it.
class Json {
public:
    [[nodiscard]] bool is_null() const;
    [[nodiscard]] bool is_string() const;
    [[nodiscard]] bool is_array() const;

    Json operator[](std::string_view key) const;
    /// Nothing if the member is absent or null.
    [[nodiscard]] std::optional<Json> find(std::string_view key) const;
    [[nodiscard]] std::vector<JsonMember> members() const;
    [[nodiscard]] std::vector<Json> items() const;
    /// The `result` of a JSON-RPC response, and any other object as it is.
    [[nodiscard]] Json without_envelope() const;

    [[nodiscard]] std::string_view string() const;
    [[nodiscard]] bool boolean() const;
    // A quantity is a JSON integer, or a string in decimal or in hexadecimal after "0x".
    [[nodiscard]] Word word() const;
    [[nodiscard]] uint64_t uint64() const;
    /// A JSON integer.
    [[nodiscard]] int64_t int64() const;
    /// A word of storage, which is hexadecimal with or without "0x".
    [[nodiscard]] Word slot() const;
    [[nodiscard]] Bytes bytes() const;
    void append_bytes(Bytes& out) const;
    void read_exactly(std::span<uint8_t> out) const;

    /// A quantity, a byte string or a fixed number of bytes, according to the type.
    template <typename Value>
    [[nodiscard]] Value as() const {
        if constexpr (std::is_same_v<Value, uint64_t>) {
            return uint64();
        } else if constexpr (std::is_same_v<Value, Word>) {
            return word();
        } else if constexpr (std::is_same_v<Value, Bytes>) {
            return bytes();
        } else {
            Value fixed;
            read_exactly(fixed.bytes);
            return fixed;
        }
    }

    template <typename Value>
    void read(std::string_view key, Value& target) const {
        target = (*this)[key].as<Value>();
    }
    template <typename Value>
    void read(std::string_view key, std::optional<Value>& target) const {
        if (const auto member = find(key)) target = member->as<Value>();
    }

    template <typename Value>
    [[nodiscard]] Value value_or(std::string_view key, const Value& fallback) const {
        const std::optional<Json> member = find(key);
        return member ? member->as<Value>() : fallback;
    }

    /// The results of `convert` on each item of an array.
    template <typename Convert>
    auto map(const Convert& convert) const {
        const std::vector<Json> values = items();
        std::vector<std::invoke_result_t<Convert, const Json&>> converted;
        converted.reserve(values.size());
        for (const Json& value : values) converted.push_back(std::invoke(convert, value));
        return converted;
    }

    [[noreturn]] void fail(std::string_view cause) const;

private:
    friend JsonFile;
    friend struct JsonAccess;
    using Element = std::array<uintptr_t, 2>;

    Json(const JsonFile& file, Element element) : file_(&file), element_(element) {}

    const JsonFile* file_;
    Element element_;
};

struct JsonMember {
    std::string_view key;
    Json value;

    [[nodiscard]] Address key_as_address() const;
    [[nodiscard]] Word key_as_slot() const;
    [[nodiscard]] uint64_t key_as_number() const;
};

class JsonFile {
public:
    /// The file may be compressed with zstd.
    explicit JsonFile(const std::filesystem::path& path);
    /// For text that is not in a file. Messages call it by the name.
    JsonFile(std::string name, const std::string& text);
    ~JsonFile();

    [[nodiscard]] Json root() const;
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    struct Document;

    std::string name_;
    std::unique_ptr<Document> document_;
};

}  // namespace assay::chain
