// Precompiled, since parsing these takes a third of the time of each source file.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cassert>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <deque>
#include <expected>
#include <filesystem>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

// tools/ccache/precompiled adds the libraries that a target links. The linter does without them,
// and so notices a file that fails to include one.
#if defined(ASSAY_PRECOMPILING) && defined(FMT_SHARED)
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

/// Never called. What it instantiates is then not instantiated in each file.
inline std::string precompiled_templates(const std::string& text) {
    return fmt::format("{} {}", text, 1U) + nlohmann::json::parse(text).dump() +
           nlohmann::ordered_json{{"text", text}, {"number", 1}}.dump();
}
#endif

#if defined(ASSAY_PRECOMPILING) && defined(GTEST_LINKED_AS_SHARED_LIBRARY)
#include <gtest/gtest.h>
#endif
