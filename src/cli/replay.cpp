#include "chain/replay/replay.hpp"

#include <csignal>
#include <iostream>
#include <map>

#include "base/error.hpp"
#include "chain/json/genesis.hpp"
#include "chain/replay/replay_chain.hpp"
#include "chain/rpc/replay_node.hpp"
#include "cli/command.hpp"
#include "cli/hook_flags.hpp"
#include "cli/interrupt.hpp"
#include "cli/jobs.hpp"
#include "cli/node_flags.hpp"
#include "cli/options.hpp"
#include "cli/parallel.hpp"
#include "cli/replay_sources.hpp"
#include "project/host.hpp"
#include "report/conflicts.hpp"
#include "report/progress.hpp"
#include "report/replay.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

using Kind = Sources::Kind;

class Replay final : public Command {
public:
    Usage usage() override {
        Usage usage{
            "replay",
            "Execute blocks again, and check them against their headers",
            {{"SOURCE", &sources_,
              "Block files, era1 or RLP files, folders of them, or a node's URL", "", true},
             {"--blocks", &blocks_, "Only these, with both ends; either may be left out",
              "FROM:TO"},
             {"--witnesses", &witnesses_, "Check the state root of each block that has a file here",
              "FOLDER"},
             {"--genesis", &genesis_, "Take the fork schedule and the first state from here",
              "FILE"},
             {"--fork", &fork_, "Run every block under this fork", "FORK"},
             jobs_.option(),
             parallel_.option(),
             {"--conflicts", &conflicts_,
              "Write here which transactions depend on which, as JSON and DOT", "FOLDER"},
             {"--save", &save_, "Write here a block file for each block that matches", "FOLDER"},
             json_option(json_),
             {"--store", &store_, "Keep the state here, and resume from it", "FOLDER"},
             {"--memory", &memory_, "The budget for the state (default: 2G)", "SIZE"},
             {"--root-every", &root_interval_,
              "Check a store's state root this often (default: 100000)", "BLOCKS"},
             {"--fetch",
              &fetch_,
              "witness, tracer or calls (default: the first that the node has)",
              "METHOD",
              false,
              {"witness", "tracer", "calls"}},
             {"--trust-node", &trusts_node_, "Do not ask the node for proofs of its state"},
             {"--follow", &follows_, "Wait for new blocks, until interrupted"},
             {"--confirmations", &confirmations_, "Follow this many blocks behind the tip", "N"}}};
        usage.options.append_range(node_flags_.options());
        return hooks_.extend(usage);
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"A hundred blocks from a node, kept as files",
                 R"(assay replay "$ETH_RPC_URL" --blocks 20000000:20000099 --save blocks)"},
                {"Their logs and calls, as Parquet",
                 "assay replay blocks --dataset logs,traces --out data"},
                {"A chain from its genesis, resuming where it stopped",
                 "assay replay era1 --genesis mainnet.json --store state"}};
    }

    ExitStatus run() override {
        // A limit on the size of files is then a full disk, with a message, and not a crash.
        std::signal(SIGXFSZ, SIG_IGN);
        const chain::ReplayResult result = replay();
        hooks_.report();
        if (conflicts_) write_conflicts(result);
        std::cout << (json_ ? report::to_json(result)
                            : report::replay_text(result, report::wants_colour(stdout)));
        return result.ok() ? exit_passed : exit_failed;
    }

private:
    chain::ReplayResult replay() {
        const Sources sources = classify(sources_, genesis_);
        check_flags(sources.kind);
        std::optional<Interrupt> interrupt;
        if (follows_) interrupt.emplace();
        std::optional<chain::JsonFile> genesis_file;
        chain::ReplayOptions options{.witnesses = witnesses_,
                                     .jobs = jobs_.count(),
                                     .is_parallel = parallel_.is_on(),
                                     .finds_conflicts = conflicts_.has_value(),
                                     .blocks = parse_range(blocks_.value_or(":")),
                                     .save = save_,
                                     .observer = hooks_.observer(follows_, store_.has_value()),
                                     .keeps_all_blocks = json_};
        if (fork_) options.schedule = chain::single_fork_schedule(*fork_);
        if (genesis_)
            options.schedule =
                chain::read_schedule(genesis_file.emplace(*genesis_).root()["config"]);

        size_t count = sources.kind == Kind::block_files && !blocks_ ? sources.files.size() : 0;
        if (sources.kind != Kind::block_files && options.blocks.last != chain::BlockRange::open) {
            count = options.blocks.last - options.blocks.first + 1;
        }
        report::ProgressBar progress(stderr, count, "blocks");
        options.on_block = [&](const chain::BlockResult& /*block*/) { progress.advance(); };
        if (sources.kind == Kind::block_files) return chain::replay_files(sources.files, options);
        if (sources.kind == Kind::node) {
            return from_node(options, interrupt ? interrupt->token() : std::stop_token{}, progress);
        }
        const chain::StoreOptions store = store_options();
        const chain::Genesis genesis = chain::read_genesis(genesis_file->root(), options.schedule);
        genesis_file.reset();
        return chain::replay_chain(sources.files, genesis, options, store);
    }

    void check_flags(Kind kind) const {
        const auto refuse = [](bool is_wrong, const char* message) {
            if (is_wrong) throw InputError(message);
        };
        refuse(genesis_ && fork_, "--genesis and --fork each give the forks; pass only one");
        refuse(kind != Kind::block_files && witnesses_, "--witnesses goes with block files");
        refuse(kind == Kind::block_files && save_, "--save goes with a node, or era1 or RLP files");
        refuse(
            kind != Kind::archives && (store_ || memory_),
            "--store and --memory go with era1 or RLP files; other blocks bring their own state");
        refuse(kind == Kind::archives && !genesis_,
               "era1 and RLP files hold no state; give the chain's first with --genesis FILE");
        refuse(root_interval_ && !store_, "--root-every goes with --store");
        refuse(root_interval_ == 0U, "--root-every must be at least 1");
        refuse(kind != Kind::node && (fetch_ || trusts_node_ || follows_),
               "--fetch, --trust-node and --follow go with a node's URL");
        refuse(kind == Kind::node && !blocks_ && !follows_,
               "say which of the node's blocks to replay, with --blocks FROM:TO or --follow");
        refuse(confirmations_ && !follows_, "--confirmations goes with --follow");
    }

    [[nodiscard]] chain::StoreOptions store_options() const {
        chain::StoreOptions store{.folder = store_};
        if (memory_) store.memory = parse_size(*memory_);
        if (root_interval_) store.root_interval = *root_interval_;
        return store;
    }

    [[nodiscard]] chain::FetchMethod fetch_method() const {
        using enum chain::FetchMethod;
        if (!fetch_) return automatic;
        if (fetch_ == "witness") return witness;
        if (fetch_ == "tracer") return tracer;
        if (fetch_ == "calls") return calls;
        throw InputError("--fetch takes witness, tracer or calls");
    }

    void settle_schedule(chain::Node& node, chain::Schedule& schedule) const {
        if (!genesis_ && !fork_) {
            if (auto known = node.schedule()) {
                schedule = *std::move(known);
                return;
            }
            throw InputError(node.name() +
                             ": its chain is not mainnet; give its forks with --genesis or --fork");
        }
        const Word id = node.chain_id();
        if (schedule.chain_id.value_or(id) != id) {
            throw InputError(node.name() + ": its chain id is " + to_decimal(id) +
                             ", but that of the genesis is " + to_decimal(*schedule.chain_id));
        }
        schedule.chain_id = id;
    }

    chain::ReplayResult from_node(chain::ReplayOptions& options, const std::stop_token& stop,
                                  report::ProgressBar& progress) const {
        chain::NodeReplayOptions how{.method = fetch_method(), .authenticates = !trusts_node_};
        chain::Node node(sources_.front(), node_flags_.settle(stop));
        settle_schedule(node, options.schedule);
        if (!follows_) return chain::replay_node(node, options, how);

        const auto say = [&](const std::string& line) {
            progress.erase();
            std::cerr << report::printable(line) << '\n';
        };
        how.follow = {.confirmations = confirmations_.value_or(0),
                      .on_trouble = [&](const std::string& cause) { say("waiting: " + cause); }};
        how.on_reorganisation = [&](uint64_t first) {
            say("reorganisation: the blocks from " + std::to_string(first) + " on are replaced");
        };
        how.on_tip = [&](uint64_t last) { say("verified through block " + std::to_string(last)); };
        if (!blocks_) {
            const uint64_t tip = node.tip().number();
            options.blocks.first = tip - std::min(tip, how.follow->confirmations);
        }
        return chain::replay_node(node, options, how);
    }

    void write_conflicts(const chain::ReplayResult& result) const {
        std::map<uint64_t, unsigned> seen;
        for (const chain::BlockResult& block : result.blocks) {
            if (!block.conflicts) continue;
            std::string name = "conflicts-" + std::to_string(block.number);
            const unsigned count = ++seen[block.number];
            if (count > 1) name += "-" + std::to_string(count);
            const std::filesystem::path folder = *conflicts_;
            project::write_file(folder / (name + ".json"), report::conflicts_json(block));
            project::write_file(folder / (name + ".dot"), report::conflicts_dot(block));
        }
    }

    std::vector<std::string> sources_;
    std::optional<std::string> blocks_;
    std::optional<std::string> witnesses_;
    std::optional<std::string> genesis_;
    std::optional<std::string> fork_;
    std::optional<std::string> conflicts_;
    std::optional<std::string> save_;
    HookFlags hooks_;
    Jobs jobs_;
    Parallel parallel_;
    bool json_ = false;

    std::optional<std::string> store_;
    std::optional<std::string> memory_;
    std::optional<unsigned> root_interval_;

    NodeFlags node_flags_;
    std::optional<std::string> fetch_;
    bool trusts_node_ = false;
    bool follows_ = false;
    std::optional<unsigned> confirmations_;
};

}  // namespace

std::unique_ptr<Command> replay_command() { return std::make_unique<Replay>(); }

}  // namespace assay::cli
