#include "hooks/export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <exception>
#include <mutex>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "hooks/extract.hpp"

namespace assay::hooks {
namespace {

/// A block this near a tip that is being followed gets a file of its own, which a reorganisation
/// can remove without taking other blocks along. Ethereum is final after at most three epochs.
constexpr size_t unsettled_blocks = 96;

Query make_query(const std::string& name, const ExportOptions& options) {
    Query query(find_dataset(name), !options.overrides.empty());
    Reads reads;
    for (const std::string& call : options.calls) {
        query.probes.emplace_back(parse_probe(call)).add_reads(reads);
    }
    if (name == "eth_calls" && query.probes.empty()) throw InputError("eth_calls needs a --call");
    if (reads.transaction && options.calls_each_transaction == false) {
        throw InputError("a --call that names `tx` cannot be made after each block");
    }
    if (options.where) {
        const std::string origin = options.datasets.size() > 1 ? "--where, for " + name : "--where";
        query.condition.emplace(*options.where, query.probes, query.columns, origin);
    }
    query.probes_each_transaction = options.calls_each_transaction.value_or(
        reads.transaction || (query.condition && query.condition->reads().transaction));
    if (name == "eth_calls") query.dataset.needs |= reads.needs;
    if (query.condition) query.dataset.needs |= query.condition->reads().needs;
    return query;
}

/// All that decides a dataset's rows.
std::string options_text(const Query& query, const ExportOptions& options) {
    std::vector<std::string> parts;
    if (options.where) parts.push_back(fmt::format("--where {:?}", *options.where));
    const bool lists_calls = query.dataset.name == "eth_calls";
    if (lists_calls || (query.condition && !query.condition->reads().probes.empty())) {
        for (const std::string& call : options.calls) {
            parts.push_back(fmt::format("--call {:?}", call));
        }
    }
    if (lists_calls && query.probes_each_transaction) parts.emplace_back("--call-each transaction");
    for (const auto& [address, code] : options.overrides) {
        const evm::Account account{.code = code};
        parts.push_back(
            fmt::format("--override {}=keccak:{}", to_hex(address), to_hex(account.code_hash())));
    }
    return fmt::format("{}", fmt::join(parts, " "));
}

/// Threads come and go, and an EVM is worth keeping for the code that it has decoded.
class SpareEvms {
public:
    evm::Evm take() {
        const std::scoped_lock lock(mutex_);
        if (idle_.empty()) return evm::Evm();
        evm::Evm evm = std::move(idle_.back());
        idle_.pop_back();
        return evm;
    }

    void give_back(evm::Evm evm) {
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(evm));
    }

private:
    std::mutex mutex_;
    std::vector<evm::Evm> idle_;
};

struct Output {
    Output(const std::string& name, const ExportOptions& options)
        : query(make_query(name, options)),
          series(options.output, query.is_shadow ? "shadow_" + name : name,
                 options_text(query, options), query.fields()) {}

    Query query;
    Series series;
};

/// The rows of one block.
struct Batch {
    std::vector<Output*> outputs;
    std::vector<Table> tables;
    Word chain_id;
    chain::BlockResult result;

    void write() const {
        for (size_t i = 0; i < outputs.size(); ++i) {
            outputs[i]->series.add(result, chain_id, tables[i]);
        }
    }
};

class Exporter final : public Export {
public:
    explicit Exporter(ExportOptions options) : options_(std::move(options)) {
        if (options_.output.chunk_blocks == 0) throw InputError("--chunk must be at least 1");
        std::set<std::string> seen;
        for (const std::string& name : options_.datasets) {
            if (seen.insert(name).second) outputs_.emplace_back(name, options_);
        }
    }

    void begin(std::span<const chain::BlockRange> ranges) override {
        for (Output& output : outputs_) {
            const std::optional<uint64_t> last = output.series.begin(ranges);
            if (last && options_.can_repeat) spot_checks_.insert(*last);
        }
    }

    [[nodiscard]] bool needs(uint64_t number) const override {
        const auto lacks = [&](const Output& output) { return !output.series.holds(number); };
        return spot_checks_.contains(number) || std::ranges::any_of(outputs_, lacks);
    }

    std::unique_ptr<chain::BlockWatcher> watch(const chain::Block& block,
                                               const evm::Rules& /*rules*/) override {
        return std::make_unique<Watcher>(*this, block.header.number.value);
    }

    /// No file's name then spans a block that failed.
    void reject(const chain::BlockResult& /*failed*/) override { flush(); }

    void retract(uint64_t first) override {
        std::erase_if(unsettled_, [&](const Batch& batch) { return batch.result.number >= first; });
        std::exception_ptr failure;
        for (Output& output : outputs_) {
            try {
                output.series.retract(first);
            } catch (const InputError&) {
                failure = std::current_exception();
            }
        }
        if (failure) std::rethrow_exception(failure);
    }

    [[nodiscard]] bool is_durable() const override {
        const auto is_open = [](const Output& output) { return output.series.is_open(); };
        return unsettled_.empty() && std::ranges::none_of(outputs_, is_open);
    }

    void flush() override {
        close_all();
        for (; !unsettled_.empty(); unsettled_.pop_front()) {
            unsettled_.front().write();
            close_all();
        }
    }

    [[nodiscard]] std::vector<SeriesTotals> totals() const override {
        std::vector<SeriesTotals> all;
        all.reserve(outputs_.size());
        for (const Output& output : outputs_) all.push_back(output.series.totals());
        return all;
    }

private:
    class Watcher final : public chain::BlockWatcher {
    public:
        Watcher(Exporter& owner, uint64_t number) : owner_(owner) {
            for (Output& output : owner.outputs_) {
                if (output.series.holds(number)) continue;
                batch_.outputs.push_back(&output);
                needs_ |= output.query.dataset.needs;
            }
            if (!owner.options_.overrides.empty()) needs_ = {.state = true};
            if (needs_.calls) recorder_.emplace(needs_.call_data);
        }

        evm::Interceptor* interceptor() override { return recorder_ ? &*recorder_ : nullptr; }
        bool wants_state() override { return needs_.state; }

        void end_transaction(size_t /*index*/, const evm::Receipt& /*receipt*/) override {
            if (recorder_) traces_.push_back(recorder_->take());
        }

        void finish(const chain::VerifiedBlock& block) override {
            if (batch_.outputs.empty()) return;
            std::vector<const Query*> queries;
            queries.reserve(batch_.outputs.size());
            for (const Output* output : batch_.outputs) queries.push_back(&output->query);
            evm::Evm evm = owner_.spares_.take();
            batch_.tables = extract(evm, block, traces_, owner_.options_.overrides, queries);
            batch_.chain_id = block.schedule.chain_id_of(block.block);
            owner_.spares_.give_back(std::move(evm));
            traces_.clear();
        }

        void deliver(const chain::BlockResult& result) override {
            batch_.result = result;
            owner_.accept(std::move(batch_));
        }

    private:
        Exporter& owner_;
        Needs needs_;
        std::optional<Recorder> recorder_;
        std::vector<Trace> traces_;
        Batch batch_;
    };

    void accept(Batch batch) {
        for (const Output& output : outputs_) output.series.check_same_chain(batch.result);
        unsettled_.push_back(std::move(batch));
        if (options_.follows && unsettled_.size() <= unsettled_blocks) return;
        const Batch settled = std::move(unsettled_.front());
        unsettled_.pop_front();
        settled.write();
    }

    void close_all() {
        for (Output& output : outputs_) output.series.close();
    }

    ExportOptions options_;
    std::deque<Output> outputs_;
    /// The last block that a dataset already has is run again, to see that the chain is the same.
    std::set<uint64_t> spot_checks_;
    SpareEvms spares_;
    std::deque<Batch> unsettled_;
};

}  // namespace

std::unique_ptr<Export> make_export(ExportOptions options) {
    return std::make_unique<Exporter>(std::move(options));
}

}  // namespace assay::hooks
