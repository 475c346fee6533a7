#include "chain/rpc/client.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <variant>

#include "base/parallel.hpp"
#include "chain/rpc/trouble.hpp"

namespace assay::chain {
namespace {

using namespace std::chrono_literals;

constexpr auto first_pause = 25ms;
constexpr auto longest_pause = 2000ms;
/// How long a node may go on saying that it is busy.
constexpr auto longest_throttling = 60s;
/// A node that has never answered is more likely misnamed than down for a moment.
constexpr unsigned retries_at_first_contact = 4;
constexpr size_t longest_quotation = 300;

}  // namespace

/// Some calls, until each has been read.
class RpcClient::Batch {
public:
    Batch(RpcClient& client, std::span<const RpcCall> calls, const Reader& read,
          std::vector<size_t> indices)
        : client_(client), calls_(calls), read_(read), pending_(std::move(indices)) {}

    void settle() {
        while (!pending_.empty()) {
            const size_t before = pending_.size();
            const size_t count = std::min({before, most_at_once_, client_.batch_size_.load()});
            const std::optional<Trouble> trouble = exchange(count);
            const bool has_advanced = pending_.size() < before;
            if (has_advanced) {
                failures_ = 0;
                since_ = Clock::now();
            }
            if (trouble) recover(*trouble, count, has_advanced);
        }
    }

private:
    void recover(const Trouble& trouble, size_t count, bool has_advanced) {
        if (trouble.fault == Fault::too_large && count > 1) {
            client_.batch_size_ = std::min(client_.batch_size_.load(), count / 2);
            return;
        }
        if (trouble.fault == Fault::refused) throw RpcRefusal(message(trouble));
        const auto pause = std::min(first_pause * (1U << std::min(failures_, 8U)), longest_pause);
        const auto waited = Clock::now() - since_;
        if (!has_advanced) ++failures_;
        // The batch may be too large without a word of that: Erigon hangs up, and a provider that
        // counts each call of it against a second's allowance says only that it is busy.
        if (failures_ > 1) most_at_once_ = std::max<size_t>(count / 2, 1);
        const RpcOptions& options = client_.options_;
        if (trouble.fault == Fault::throttled) {
            const Clock::duration asked = trouble.retry_after.value_or(0s);
            const bool is_patient = trouble.retry_after || failures_ <= 2 * options.retries;
            if (!is_patient || waited + asked > longest_throttling) {
                throw SourceError(message(trouble) + "; a lower --rate may help");
            }
            return client_.hold_off(std::max<Clock::duration>(asked, pause));
        }
        const unsigned retries = client_.has_answered_
                                     ? options.retries
                                     : std::min(options.retries, retries_at_first_contact);
        if (failures_ > retries || waited > 2 * options.timeout) {
            if (trouble.fault == Fault::error) throw RpcError(message(trouble));
            throw SourceError(message(trouble));
        }
        if (!has_advanced) client_.wait(pause);
    }

    [[nodiscard]] std::string message(const Trouble& trouble) const {
        // Cutting comes second, since half a key would no longer be recognised.
        const std::string cause = client_.url_.redact(trouble.cause).substr(0, longest_quotation);
        return fmt::format("{}: {} failed: {}{}", client_.url_.origin(), calls_[culprit_].method,
                           cause, trouble.lacks_history ? "; an archive node may be needed" : "");
    }

    /// Sends the first so many pending calls, and drops those that are answered.
    std::optional<Trouble> exchange(size_t count) {
        first_id_ = client_.next_id_.fetch_add(count);
        is_read_.assign(count, false);
        culprit_ = pending_.front();
        worst_.reset();
        const auto reply = client_.post(request(count), count);
        if (!reply) return Trouble{.cause = reply.error()};
        client_.has_answered_ = true;
        read_reply(*reply);
        const auto unread = static_cast<size_t>(std::ranges::count(is_read_, false));
        if (unread > 0 && !worst_) worst_ = Trouble{.cause = "its reply has no answer to the call"};
        for (size_t i = count; i-- > 0;) {
            if (is_read_[i]) pending_.erase(pending_.begin() + static_cast<ptrdiff_t>(i));
        }
        return unread > 0 ? worst_ : std::nullopt;
    }

    /// One call goes bare, which suits a node that takes no batches.
    [[nodiscard]] std::string request(size_t count) const {
        std::string body;
        for (size_t i = 0; i < count; ++i) {
            const RpcCall& call = calls_[pending_[i]];
            body += fmt::format(R"({}{{"jsonrpc":"2.0","id":{},"method":"{}","params":{}}})",
                                i == 0 ? "" : ",", first_id_ + i, call.method, call.parameters);
        }
        return count == 1 ? body : "[" + body + "]";
    }

    void read_reply(const HttpReply& reply) {
        constexpr long ok = 200;
        try {
            const JsonFile document("its reply", reply.body);
            const Json root = document.root();
            for (const Json& answer : root.is_array() ? root.items() : std::vector{root})
                read_answer(answer);
        } catch (const InputError& error) {
            if (reply.status == ok) note({.cause = error.what()});
        }
        if (reply.status == ok) return;
        Trouble trouble = trouble_in(reply);
        if (trouble.fault == Fault::refused && is_read_.size() > 1)
            trouble.fault = Fault::too_large;
        if (!worst_ || trouble.fault == Fault::throttled) worst_ = std::move(trouble);
    }

    /// Gateways put anything in the id of an error that is about the whole request.
    [[nodiscard]] std::optional<uint64_t> place_of(const Json& id) const try {
        const uint64_t place = id.uint64() - first_id_;
        return place < is_read_.size() ? std::optional(place) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }

    void read_answer(const Json& answer) {
        const std::optional<Json> id = answer.find("id");
        const std::optional<Json> error = answer.find("error");
        const std::optional<uint64_t> place = id ? place_of(*id) : std::nullopt;
        if (!place && error) {
            Trouble trouble = trouble_in(*error);
            // What is wrong with the request as a whole may be that it is a batch.
            const bool is_batch = is_read_.size() > 1;
            if (is_batch && trouble.fault != Fault::throttled) trouble.fault = Fault::too_large;
            return note(std::move(trouble));
        }
        if (!place || is_read_[*place]) return;
        const size_t index = pending_[*place];
        if (error) return note(trouble_in(*error), index);
        const std::optional<Json> result = answer.find("result");
        if (!result && !calls_[index].may_be_null)
            return note({.cause = "it answered null"}, index);
        try {
            const auto members = answer.members();
            const auto member = std::ranges::find(members, "result", &JsonMember::key);
            if (member == members.end()) answer.fail("there is no result");
            read_(index, member->value);
            is_read_[*place] = true;
        } catch (const InputError& rejection) {
            note({.cause = rejection.what()}, index);
        }
    }

    void note(Trouble trouble, std::optional<size_t> index = std::nullopt) {
        if (worst_ && worst_->fault >= trouble.fault) return;
        worst_ = std::move(trouble);
        culprit_ = index.value_or(culprit_);
    }

    RpcClient& client_;
    std::span<const RpcCall> calls_;
    const Reader& read_;
    std::vector<size_t> pending_;
    size_t most_at_once_ = SIZE_MAX;
    // Since a call was last answered.
    unsigned failures_ = 0;
    Clock::time_point since_ = Clock::now();
    // Of the request under way.
    uint64_t first_id_ = 0;
    std::vector<bool> is_read_;
    std::optional<Trouble> worst_;
    size_t culprit_ = 0;
};

RpcClient::RpcClient(Url url, RpcOptions options)
    : url_(std::move(url)),
      options_(std::move(options)),
      batch_size_(options_.batch),
      free_connections_(options_.connections) {
    if (options_.rate > 0) batch_size_ = std::clamp<double>(options_.rate, 1, options_.batch);
}

void RpcClient::call_each(std::span<const RpcCall> calls, const Reader& read) {
    std::mutex reading;
    const Reader one_at_a_time = [&](size_t index, const Json& result) {
        const std::scoped_lock lock(reading);
        read(index, result);
    };
    const size_t size = batch_size_;
    const size_t batches = (calls.size() + size - 1) / size;
    for_each_in_parallel<std::monostate>(batches, options_.connections, [&](auto, size_t batch) {
        std::vector<size_t> indices(std::min(size, calls.size() - (batch * size)));
        std::iota(indices.begin(), indices.end(), batch * size);
        Batch(*this, calls, one_at_a_time, std::move(indices)).settle();
    });
}

std::expected<HttpReply, std::string> RpcClient::post(const std::string& body, size_t calls) {
    std::unique_lock lock(mutex_);
    const Clock::time_point turn = std::max(next_turn_, Clock::now());
    const std::chrono::duration<double> share(
        options_.rate > 0 ? static_cast<double>(calls) / options_.rate : 0);
    next_turn_ = turn + std::chrono::duration_cast<Clock::duration>(share);
    lock.unlock();
    wait(turn - Clock::now());

    free_connections_.acquire();
    lock.lock();
    if (idle_.empty()) idle_.emplace_back(url_);
    HttpClient connection = std::move(idle_.back());
    idle_.pop_back();
    lock.unlock();
    auto reply =
        connection.post({.json = body, .timeout = options_.timeout, .stop = options_.stop});
    lock.lock();
    idle_.push_back(std::move(connection));
    free_connections_.release();
    return reply;
}

void RpcClient::hold_off(Clock::duration time) {
    const std::scoped_lock lock(mutex_);
    next_turn_ = std::max(next_turn_, Clock::now() + time);
}

void RpcClient::wait(Clock::duration time) const {
    if (time > 0s) pause_for(std::chrono::ceil<std::chrono::milliseconds>(time), options_.stop);
    if (options_.stop.stop_requested()) throw SourceError("interrupted");
}

}  // namespace assay::chain
