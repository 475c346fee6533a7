// An observer of your own: for each block file that verifies, its calls and how deep they went.

#include <algorithm>
#include <exception>
#include <filesystem>
#include <iostream>
#include <memory>
#include <vector>

#include "chain/replay/replay.hpp"
#include "hooks/recorder.hpp"

namespace {

using namespace assay;

class CallCounter final : public chain::BlockWatcher {
public:
    evm::Interceptor* interceptor() override { return &recorder_; }

    void end_transaction(size_t /*index*/, const evm::Receipt& /*receipt*/) override {
        for (const hooks::Call& call : recorder_.take().calls) {
            ++calls_;
            depth_ = std::max(depth_, call.depth);
        }
    }

    void finish(const chain::VerifiedBlock& /*block*/) override {}

    void deliver(const chain::BlockResult& block) override {
        std::cout << block.number << ": " << calls_ << " calls, to depth " << depth_ << '\n';
    }

private:
    hooks::Recorder recorder_{/*keeps_data=*/false};
    size_t calls_ = 0;
    unsigned depth_ = 0;
};

class CallObserver final : public chain::Observer {
    std::unique_ptr<chain::BlockWatcher> watch(const chain::Block& /*block*/,
                                               const evm::Rules& /*rules*/) override {
        return std::make_unique<CallCounter>();
    }
};

}  // namespace

int main(int argc, char** argv) {
    try {
        const std::vector<std::filesystem::path> files(argv + 1, argv + argc);
        CallObserver observer;
        return chain::replay_files(files, {.observer = &observer}).ok() ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
