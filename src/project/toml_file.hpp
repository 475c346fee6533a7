#pragma once

#include <fmt/format.h>

#include <toml++/toml.h>
#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"

namespace assay::project {

inline toml::table parse_toml(const std::filesystem::path& file) {
    constexpr size_t largest_file = size_t{1} << 20U;
    // Each dot of a key opens a table, and toml++ recurses through those with no limit of its own.
    constexpr ptrdiff_t most_dots = 8192;
    const std::string text = read_text(file, largest_file);
    if (std::ranges::count(text, '.') > most_dots) {
        throw InputError(
            fmt::format("{}: holds more than the limit of {} dots", file.string(), most_dots));
    }
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        const auto [line, column] = error.source().begin;
        throw InputError(
            fmt::format("{}:{}:{}: {}", file.string(), line, column, error.description()));
    }
}

}  // namespace assay::project
