#include "cli/replay_sources.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "chain/archive/archive.hpp"
#include "chain/files.hpp"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;

constexpr double mebibyte = 1U << 20U;

/// It may hold a key, so it must not be repeated as the name of a missing file.
bool lacks_its_scheme(const std::string& argument) {
    const size_t slash = argument.find('/');
    const std::string host = argument.substr(0, slash);
    const bool has_domain = slash != std::string::npos && host.find_last_of('.') + 1 > 2;
    std::error_code unreadable;
    return (host.contains(':') || has_domain) && !fs::exists(host, unreadable);
}

std::vector<fs::path> archives_in(const fs::path& source) {
    std::error_code error;
    if (!fs::is_directory(source, error)) {
        return fs::exists(source, error) && chain::is_archive(source) ? std::vector{source}
                                                                      : std::vector<fs::path>{};
    }
    std::vector<fs::path> found;
    for (const fs::directory_entry& entry : fs::directory_iterator(source, error)) {
        const std::string name = entry.path().filename();
        const bool is_named =
            name.ends_with(".era1") || name.ends_with(".rlp") || name.ends_with(".rlp.gz");
        if (is_named && !name.starts_with('.')) found.push_back(entry.path());
    }
    return found;
}

uint64_t parse_block_number(std::string text, uint64_t fallback) {
    std::erase_if(text, [](char letter) { return letter == '_' || letter == ' '; });
    if (text.empty()) return fallback;
    const Word number = parse_word(text);
    if (number >= uint64_t{INT64_MAX}) throw InputError("a number is too large");
    return number.low();
}

}  // namespace

Sources classify(std::span<const std::string> arguments,
                 const std::optional<std::string>& genesis) {
    if (std::ranges::any_of(arguments,
                            [](const std::string& text) { return text.contains("://"); })) {
        if (arguments.size() > 1) throw InputError("a node's URL must be the only source");
        return {.kind = Sources::Kind::node};
    }
    if (std::ranges::any_of(arguments, lacks_its_scheme)) {
        throw InputError(
            "a source is no file or folder; a node's URL must start with http:// or https://");
    }
    Sources sources{.kind = Sources::Kind::archives};
    std::vector<std::string> others;
    for (const std::string& argument : arguments) {
        const std::vector<fs::path> archives = archives_in(argument);
        sources.files.append_range(archives);
        if (archives.empty()) others.push_back(argument);
    }
    if (others.empty()) return sources;
    std::vector<fs::path> files = chain::json_files(others, chain::Subfolders::skip);
    if (genesis && files.size() + sources.files.size() > 1) {
        std::error_code unreadable;
        std::erase_if(files,
                      [&](const fs::path& file) { return equivalent(file, *genesis, unreadable); });
    }
    if (sources.files.empty()) return {Sources::Kind::block_files, files};
    if (files.empty()) return sources;
    throw InputError(files.front().string() +
                     ": block files cannot be replayed together with era1 or RLP files");
}

chain::BlockRange parse_range(const std::string& text) {
    const size_t colon = text.find(':');
    const std::string last = colon == std::string::npos ? text : text.substr(colon + 1);
    chain::BlockRange range;
    try {
        range.first = parse_block_number(text.substr(0, colon), range.first);
        if (last != "latest") range.last = parse_block_number(last, range.last);
    } catch (const InputError& error) {
        throw InputError(std::string("--blocks takes FROM:TO, such as 100:199: ") + error.what());
    }
    if (range.first > range.last) throw InputError("--blocks " + text + " ends before it begins");
    return range;
}

size_t parse_size(const std::string& text) {
    double number = 0;
    const char* const end = text.data() + text.size();
    std::string unit(std::from_chars(text.data(), end, number).ptr, end);
    unit = lower_case(unit);
    std::erase(unit, ' ');
    if (unit == "g" || unit == "gb" || unit == "gib") {
        number *= 1024;
    } else if (!unit.empty() && unit != "m" && unit != "mb" && unit != "mib") {
        number = 0;
    }
    if (!(number >= 64 && number <= mebibyte * 16))
        throw InputError("--memory takes a size of at least 64M, such as 512M or 2G");
    return static_cast<size_t>(number * mebibyte);
}

}  // namespace assay::cli
