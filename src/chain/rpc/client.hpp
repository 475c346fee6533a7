// JSON-RPC to a node that may be slow, busy or faulty.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <semaphore>
#include <span>
#include <stop_token>
#include <string>
#include <type_traits>
#include <vector>

#include "chain/json/json.hpp"
#include "chain/rpc/http.hpp"
#include "chain/source_error.hpp"

namespace assay::chain {

struct RpcOptions {
    /// How many requests may be under way at once.
    unsigned connections = 8;
    /// The most calls in one request. It shrinks by itself if the node takes fewer.
    unsigned batch = 100;
    /// Calls in a second, those within a batch included. Zero means no limit.
    double rate = 0;
    /// How often a call is made again, after ever longer pauses.
    unsigned retries = 8;
    std::chrono::seconds timeout{60};
    std::stop_token stop;
};

struct RpcCall {
    std::string method;
    /// A JSON array.
    std::string parameters = "[]";
    /// If not, null is a fault like any other.
    bool may_be_null = false;
};

/// The node took the call, and each time answered it with an error.
class RpcError : public SourceError {
public:
    using SourceError::SourceError;
};

/// The node lacks the method, or does not take these parameters. Asking again would not help.
class RpcRefusal : public RpcError {
public:
    using RpcError::RpcError;
};

/// Threads may share it. Every failure is a SourceError, whose message holds no key from the URL.
class RpcClient {
public:
    /// May throw InputError to say that the result is malformed or false.
    using Reader = std::function<void(size_t index, const Json& result)>;

    RpcClient(Url url, RpcOptions options);

    /// Makes the calls in batches, side by side, and reads the results one at a time in any order.
    /// A call is made again if its answer is missing, an error, or rejected by `read`.
    void call_each(std::span<const RpcCall> calls, const Reader& read);

    template <typename Read>
    auto call(const RpcCall& one, const Read& read) {
        std::optional<std::invoke_result_t<Read, const Json&>> value;
        call_each({&one, 1},
                  [&](size_t, const Json& result) { value.emplace(std::invoke(read, result)); });
        return *std::move(value);
    }

    [[nodiscard]] const Url& url() const { return url_; }
    [[nodiscard]] const RpcOptions& options() const { return options_; }

private:
    using Clock = std::chrono::steady_clock;
    class Batch;

    std::expected<HttpReply, std::string> post(const std::string& body, size_t calls);
    /// Makes every thread wait this long before its next request.
    void hold_off(Clock::duration time);
    void wait(Clock::duration time) const;

    Url url_;
    RpcOptions options_;
    std::atomic<size_t> batch_size_;
    std::atomic<uint64_t> next_id_ = 1;
    std::atomic<bool> has_answered_ = false;
    std::counting_semaphore<> free_connections_;
    std::mutex mutex_;
    std::vector<HttpClient> idle_;
    Clock::time_point next_turn_;
};

}  // namespace assay::chain
