#include "cli/fork_flags.hpp"

#include "check/machine/forked_chain.hpp"

namespace assay::cli {

ForkFlags::ForkFlags() = default;
ForkFlags::~ForkFlags() = default;

std::vector<Option> ForkFlags::options() {
    std::vector<Option> options{
        {"--fork-url", &url_, "Start tests from the state of this node's chain", "URL"},
        {"--fork-block-number", &number_, "At this block (default: the newest)", "N"}};
    options.append_range(node_flags_.options());
    return options;
}

check::ForkedChain* ForkFlags::open(const std::stop_token& stop) {
    if (number_ && !url_) throw InputError("--fork-block-number goes with --fork-url");
    if (!url_) return nullptr;
    node_.emplace(*url_, node_flags_.settle(stop));
    chain_ = std::make_unique<check::ForkedChain>(*node_, number_);
    return chain_.get();
}

std::string ForkFlags::for_forge() const {
    if (!chain_) return "";
    return " --fork-url \"$ETH_RPC_URL\" --fork-block-number " + std::to_string(chain_->number());
}

}  // namespace assay::cli
