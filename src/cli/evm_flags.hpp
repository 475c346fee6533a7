// What the commands under `assay evm` share.
#pragma once

#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "chain/trace.hpp"
#include "cli/command.hpp"

namespace assay::cli {

/// The flags with which geth's `run`, `statetest` and `blocktest` ask for a trace.
class TraceFlags {
public:
    void add_to(std::vector<Option>& options) {
        options.insert(
            options.end(),
            {{"--trace,--json", &is_on_, "Write an EIP-3155 trace to standard error"},
             {"--trace.format", &format_, "Only json", "NAME"},
             {"--trace.nostack,--nostack", &no_stack_, "Leave out the stack"},
             {"--trace.nomemory,--nomemory", &no_memory_, "With =false, include memory"},
             {"--trace.noreturndata,--noreturndata", &no_return_data_,
              "With =false, include return data"},
             {"--trace.nostorage,--nostorage", &no_storage_, "No effect: a trace has no storage"}});
    }

    /// Null unless a trace was asked for.
    [[nodiscard]] std::unique_ptr<chain::JsonTracer> tracer() const {
        if (format_ != "json") throw InputError("--trace.format: the only format is json");
        if (!is_on_) return nullptr;
        return std::make_unique<chain::JsonTracer>(
            &std::cerr, chain::TraceOptions{!no_stack_, !no_memory_, !no_return_data_});
    }

private:
    bool is_on_ = false;
    std::string format_ = "json";
    bool no_stack_ = false;
    bool no_memory_ = true;
    bool no_return_data_ = true;
    bool no_storage_ = false;
};

inline uint64_t parse_uint64(std::string_view text) {
    const Word number = parse_word(text);
    if (!number.fits_uint64()) throw InputError("the number does not fit in 64 bits");
    return number.low();
}

}  // namespace assay::cli
