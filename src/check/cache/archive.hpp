// Values as bytes. A struct is taken apart by the compiler, so a new field cannot be forgotten.
// The bytes mean something only to the build that wrote them.
#pragma once

#include <optional>
#include <ranges>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "base/word.hpp"

namespace assay::check::archive {

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
template <class Struct, class Visit>
void for_each_field(Struct& value, const Visit& visit) {
    auto& [... fields] = value;
    (visit(fields), ...);
}

template <class Struct, class Visit>
void for_each_pair(Struct& first, const Struct& second, const Visit& visit) {
    auto& [... firsts] = first;
    const auto& [... seconds] = second;
    (visit(firsts, seconds), ...);
}
#pragma clang diagnostic pop

/// A pointer is none of these, so a struct that holds one does not compile.
template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, Word>;

template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;

template <class T>
concept PlainRange = std::ranges::contiguous_range<T> && Plain<std::ranges::range_value_t<T>>;

/// No two values of one type give the same bytes, nor does one give the start of another's.
template <class T>
void write(std::string& out, const T& value) {
    if constexpr (Plain<T>) {
        out.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (Optional<T>) {
        write(out, value.has_value());
        if (value) write(out, *value);
    } else if constexpr (PlainRange<T>) {
        const auto bytes = std::as_bytes(std::span(value));
        write(out, std::ranges::size(value));
        out.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    } else if constexpr (std::ranges::range<T>) {
        write(out, std::ranges::size(value));
        for (const auto& item : value) write(out, item);
    } else {
        for_each_field(value, [&](const auto& field) { write(out, field); });
    }
}

/// Throws std::out_of_range if the bytes end too soon.
template <class T>
void read(std::string_view& in, T& value) {
    if constexpr (Plain<T>) {
        const std::string_view rest = in.substr(sizeof value);
        in.copy(reinterpret_cast<char*>(&value), sizeof value);
        in = rest;
    } else if constexpr (Optional<T>) {
        uint8_t has_value = 0;
        read(in, has_value);
        if (has_value != 0) read(in, value.emplace());
    } else if constexpr (std::ranges::range<T>) {
        size_t size = 0;
        read(in, size);
        if (size > in.size()) throw std::out_of_range("a list is longer than its archive");
        if constexpr (requires { typename T::mapped_type; }) {
            for (typename T::key_type key; size > 0; --size) {
                read(in, key);
                read(in, value[key]);
            }
        } else {
            if constexpr (requires { value.resize(size); }) value.resize(size);
            for (auto& item : value) read(in, item);
        }
    } else {
        for_each_field(value, [&](auto& field) { read(in, field); });
    }
}

}  // namespace assay::check::archive
