// time-store FOLDER FIRST MEBIBYTES
//
// Replays a generated chain into FOLDER/store, and times its blocks from FIRST on. The last block
// is timed apart, since its state root takes a pass over all of the store.
#include <fmt/format.h>
#include <sys/resource.h>

#include <ctime>
#include <iostream>

#include "chain/replay/replay_chain.hpp"

namespace assay::chain {
namespace {

/// Of all threads, so that compaction counts.
double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

bool measure(const std::filesystem::path& folder, uint64_t first, size_t mebibytes) {
    const JsonFile file(folder / "genesis.json");
    std::vector<double> ends{0};
    const ReplayOptions options{
        .schedule = read_schedule(file.root()["config"]),
        .on_block = [&](const BlockResult& /*block*/) { ends.push_back(cpu_seconds()); },
        .keeps_all_blocks = false};
    const ReplayResult result = replay_chain(
        std::array{folder / "chain.rlp"}, read_genesis(file.root(), options.schedule), options,
        {.folder = folder / "store", .memory = mebibytes << 20U, .root_interval = UINT64_MAX});
    if (!result.ok() || ends.size() < first + 2) return false;
    const size_t timed = ends.size() - 1 - first;
    const double end = ends[ends.size() - 2];
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::cout
        << fmt::format(
               R"({{"growth_s": {:.1f}, "block_ms": {:.2f}, "root_s": {:.1f}, "peak_mib": {}}})",
               ends[first - 1], (end - ends[first - 1]) * 1000 / static_cast<double>(timed),
               ends.back() - end, usage.ru_maxrss / 1024)
        << '\n';
    return true;
}

}  // namespace
}  // namespace assay::chain

int main(int argc, char** argv) try {
    if (argc != 4) throw std::invalid_argument("usage: time-store FOLDER FIRST MEBIBYTES");
    if (!assay::chain::measure(argv[1], std::stoull(argv[2]), std::stoull(argv[3])))
        throw std::runtime_error("the chain did not replay");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
