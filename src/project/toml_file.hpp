#pragma once

#include <fmt/format.h>

#include <toml++/toml.h>
#include <filesystem>

#include "base/error.hpp"
#include "base/file.hpp"

namespace assay::project {

inline toml::table parse_toml(const std::filesystem::path& file) {
    try {
        return toml::parse(read_file(file));
    } catch (const toml::parse_error& error) {
        const auto [line, column] = error.source().begin;
        throw InputError(
            fmt::format("{}:{}:{}: {}", file.string(), line, column, error.description()));
    }
}

}  // namespace assay::project
