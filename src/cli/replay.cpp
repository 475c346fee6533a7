#include "chain/replay/replay.hpp"

#include <iostream>
#include <map>

#include "base/error.hpp"
#include "chain/files.hpp"
#include "chain/json/genesis.hpp"
#include "cli/command.hpp"
#include "cli/jobs.hpp"
#include "cli/parallel.hpp"
#include "project/host.hpp"
#include "report/chain_json.hpp"
#include "report/conflicts.hpp"
#include "report/progress.hpp"
#include "report/replay.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

class Replay final : public Command {
public:
    Usage usage() override {
        return {"replay",
                "Execute blocks again, and check them against their headers",
                {{"SOURCE", &sources_, "Block files with their pre-state, or folders of them", "",
                  true},
                 {"--witnesses", &witnesses_,
                  "Check the state root of each block that has a file here", "FOLDER"},
                 {"--genesis", &genesis_, "Take the fork schedule from here (default: mainnet's)",
                  "FILE"},
                 {"--fork", &fork_, "Run every block under this fork", "NAME"},
                 jobs_.option(),
                 parallel_.option(),
                 {"--conflicts", &conflicts_,
                  "Write here which transactions depend on which, as JSON and DOT", "FOLDER"},
                 {"--json", &json_, "Print one JSON document, and nothing else"}}};
    }

    ExitStatus run() override {
        const chain::ReplayResult result = replay();
        if (conflicts_) write_conflicts(result);
        std::cout << (json_ ? report::to_json(result)
                            : report::replay_text(result, report::wants_colour(stdout)));
        return result.ok() ? exit_passed : exit_failed;
    }

private:
    [[nodiscard]] chain::Schedule schedule() const {
        if (!genesis_)
            return fork_ ? chain::single_fork_schedule(*fork_) : chain::mainnet_schedule();
        if (fork_) throw InputError("--genesis and --fork each give the forks; pass only one");
        return chain::read_schedule(chain::JsonFile(*genesis_).root()["config"]);
    }

    void write_conflicts(const chain::ReplayResult& result) const {
        std::map<uint64_t, unsigned> seen;
        for (const chain::BlockResult& block : result.blocks) {
            std::string name = "conflicts-" + std::to_string(block.number);
            const unsigned count = ++seen[block.number];
            if (count > 1) name += "-" + std::to_string(count);
            const std::filesystem::path folder = *conflicts_;
            project::write_file(folder / (name + ".json"), report::conflicts_json(block));
            project::write_file(folder / (name + ".dot"), report::conflicts_dot(block));
        }
    }

    [[nodiscard]] chain::ReplayResult replay() const {
        chain::ReplayOptions options{.schedule = schedule(),
                                     .witnesses = witnesses_,
                                     .jobs = jobs_.count(),
                                     .is_parallel = parallel_.is_on(),
                                     .finds_conflicts = conflicts_.has_value()};
        std::vector<std::filesystem::path> files =
            chain::json_files(sources_, chain::Subfolders::skip);
        // A chain's genesis is often kept beside its blocks.
        if (genesis_ && files.size() > 1) {
            std::erase_if(files, [&](const std::filesystem::path& file) {
                std::error_code unreadable;
                return equivalent(file, *genesis_, unreadable);
            });
        }
        report::ProgressBar progress(stderr, files.size(), "blocks");
        options.on_block = [&](const chain::BlockResult& /*block*/) { progress.advance(); };
        return chain::replay_files(files, options);
    }

    std::vector<std::string> sources_;
    std::optional<std::string> witnesses_;
    std::optional<std::string> genesis_;
    std::optional<std::string> fork_;
    std::optional<std::string> conflicts_;
    Jobs jobs_;
    Parallel parallel_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> replay_command() { return std::make_unique<Replay>(); }

}  // namespace assay::cli
