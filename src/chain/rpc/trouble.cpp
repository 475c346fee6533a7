#include "chain/rpc/trouble.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace assay::chain {
namespace {

constexpr int64_t execution_reverted = 3;
/// By EIP-4444.
constexpr int64_t history_pruned = 4444;
/// No such method, bad parameters, and EIP-1474's "method not supported".
constexpr std::array<int64_t, 5> refusals{-32601, -32602, -32004, execution_reverted,
                                          history_pruned};
/// EIP-1474's "limit exceeded", reth's "server is busy", and Alchemy's.
constexpr std::array<int64_t, 3> limits{-32005, -32009, 429};

/// Zero unless it is a number.
int64_t code_of(const Json& error) try {
    const std::optional<Json> code = error.is_string() ? std::nullopt : error.find("code");
    return code ? code->int64() : 0;
} catch (const InputError&) {
    return 0;
}

/// Some leave the message at "Internal error", and give the cause as data.
std::string message_of(const Json& error) {
    if (error.is_string()) return std::string(error.string());
    std::string words;
    for (const char* key : {"message", "data"}) {
        const std::optional<Json> part = error.find(key);
        if (!part || !part->is_string() || part->string().starts_with("0x")) continue;
        words += fmt::format("{}{}", words.empty() ? "" : ": ", part->string());
    }
    return words;
}

}  // namespace

Trouble trouble_in(const Json& error) {
    const int64_t code = code_of(error);
    std::string words = message_of(error);
    Trouble trouble{Fault::error, words.empty() ? fmt::format("it answered with error {}", code)
                                                : fmt::format("it answered \"{}\"", words)};
    words = lower_case(words);
    const auto says = [&](std::initializer_list<std::string_view> phrases) {
        return std::ranges::any_of(phrases,
                                   [&](std::string_view phrase) { return words.contains(phrase); });
    };
    // The rest of a revert's message is the contract's own.
    if (code == execution_reverted || words.starts_with("execution reverted")) {
        trouble.fault = Fault::refused;
        return trouble;
    }
    trouble.lacks_history =
        code == history_pruned || says({"missing trie node", "historical state", "pruned",
                                        "no state available", "proof window"});
    const bool is_about_size = says({"batch", "response too large", "is too big"});
    if (says({"rate limit", "too many requests", "per second", "request limit reached"}) ||
        (std::ranges::contains(limits, code) && !is_about_size)) {
        trouble.fault = Fault::throttled;
    } else if (is_about_size) {
        trouble.fault = Fault::too_large;
    } else if (std::ranges::contains(refusals, code) ||
               (says({"method"}) && says({"not ", "unsupported", "unknown", "disabled"})) ||
               says({"not supported", "invalid argument", "invalid params", "current plan",
                     "free tier"})) {
        trouble.fault = Fault::refused;
    }
    return trouble;
}

Trouble trouble_in(const HttpReply& reply) {
    constexpr long too_many_requests = 429;
    constexpr long too_large = 413;
    Trouble trouble{Fault::refused, fmt::format("it answered with HTTP status {}", reply.status),
                    reply.retry_after};
    // Such as geth's "invalid host specified". A page of HTML would say nothing in its first line.
    const std::string_view line =
        std::string_view(reply.body).substr(0, reply.body.find_first_of("\r\n"));
    if (!line.empty() && !line.starts_with('<')) trouble.cause += fmt::format(" and \"{}\"", line);
    if (reply.is_transient()) trouble.fault = Fault::passing;
    if (reply.status == too_many_requests) trouble.fault = Fault::throttled;
    if (reply.status == too_large) trouble.fault = Fault::too_large;
    return trouble;
}

}  // namespace assay::chain
