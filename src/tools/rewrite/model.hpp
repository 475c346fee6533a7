// A language model, behind an endpoint or a command.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

namespace assay::rewrite {

struct Conversation {
    std::string instructions;
    /// Ours and the model's by turns, with ours first and last.
    std::vector<std::string> messages;
};

struct Reply {
    std::string text;
    /// The model reached its limit on length.
    bool is_cut_off = false;
};

/// The model gave no reply, and asking again would not help. The message holds no key.
class ModelError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws ModelError.
using Model = std::function<Reply(const Conversation&)>;

struct Patience {
    /// For one request.
    std::chrono::milliseconds timeout = std::chrono::minutes(10);
    /// Told why a request is about to be repeated.
    std::function<void(const std::string&)> on_retry = [](const std::string&) {};
    std::stop_token stop{};
};

inline constexpr size_t largest_reply = size_t{8} << 20U;
/// A shorter one is a stand-in for a server that wants none, and may be any word of the code.
inline constexpr size_t shortest_key = 16;

struct Endpoint {
    enum class Api : uint8_t { openai, anthropic };

    /// The base, as for the vendors' own libraries, or the whole address.
    std::string url;
    /// If there is none, the address tells.
    std::optional<Api> api;
    std::string model;
    /// The variable that holds the key, if not the vendor's usual one.
    std::optional<std::string> key_variable;
    std::optional<unsigned> most_tokens;
};

/// Throws InputError.
Model model_at(const Endpoint& endpoint, Patience patience);

/// A shell command that reads the whole conversation, and writes the next reply.
Model model_behind(std::string command, Patience patience);

}  // namespace assay::rewrite
