// HTTP, as far as a node or a language model needs it.
#pragma once

#include <chrono>
#include <cstddef>
#include <expected>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace assay::chain {

/// An http or https address. Any part but its origin may hold a key, so only that is ever shown.
class Url {
public:
    /// Throws an InputError that does not repeat the text.
    explicit Url(std::string text);

    /// "https://node.example:8545"
    [[nodiscard]] const std::string& origin() const { return origin_; }
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] Url with_path(const std::string& path) const;
    /// The text without those parts of the address that could be keys, which servers may echo.
    [[nodiscard]] std::string redact(std::string text) const;

private:
    friend class HttpClient;

    std::string whole_;
    std::string origin_;
    std::string path_;
    std::vector<std::string> secrets_;
};

/// The text with "[hidden]" for each place where the secret stood.
std::string without_secret(std::string text, std::string_view secret);

struct HttpRequest {
    std::string_view json;
    /// "Name: value"
    std::vector<std::string> headers{};
    std::chrono::milliseconds timeout = std::chrono::seconds(60);
    size_t largest_reply = size_t{1} << 30U;
    std::stop_token stop{};
};

struct HttpReply {
    long status = 0;
    std::string body;
    /// How long the server has asked us to wait.
    std::optional<std::chrono::seconds> retry_after;

    /// Whether the same request may fare better later.
    [[nodiscard]] bool is_transient() const {
        return status == 408 || status == 429 || (status >= 500 && status != 501);
    }
};

/// Keeps its connection open, and belongs to one thread at a time. It follows no redirect, so it
/// talks only to the server that the user named.
class HttpClient {
public:
    explicit HttpClient(Url url);

    /// The reply, whatever its status, or else why there is none, in words that hold no key.
    std::expected<HttpReply, std::string> post(const HttpRequest& request);

    [[nodiscard]] const Url& url() const { return url_; }

private:
    Url url_;
    std::unique_ptr<void, void (*)(void*)> handle_;
};

/// Returns false if it was stopped first.
bool pause_for(std::chrono::milliseconds time, const std::stop_token& stop);

}  // namespace assay::chain
