#include "cli/hook_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/strings.hpp"
#include "hooks/export.hpp"
#include "project/artifact.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

hooks::Overrides read_overrides(const std::vector<std::string>& texts) {
    hooks::Overrides overrides;
    for (const std::string& text : texts) {
        const size_t equals = text.find('=');
        try {
            if (equals == std::string::npos) throw InputError("write it as ADDRESS=CODE");
            const Address address = parse_address(text.substr(0, equals));
            if (overrides.contains(address)) throw InputError("the address is given twice");
            overrides[address] =
                evm::make_code(project::load_artifact(text.substr(equals + 1)).runnable_code());
        } catch (const InputError& error) {
            throw InputError(
                fmt::format("--override {}: {}", text.substr(0, equals), error.what()));
        }
    }
    return overrides;
}

}  // namespace

HookFlags::HookFlags() = default;
HookFlags::~HookFlags() = default;

Usage HookFlags::extend(Usage usage) {
    const std::vector<std::string> tables{"blocks",           "transactions",     "logs",
                                          "traces",           "native_transfers", "erc20_transfers",
                                          "erc721_transfers", "storage_diffs",    "balance_diffs",
                                          "nonce_diffs",      "false_transfers",  "sandwiches"};
    usage.options.insert(
        usage.options.end(),
        {{"--dataset", &datasets_, fmt::format("Write these tables: {}", fmt::join(tables, ", ")),
          "NAME,...", false, tables},
         {"--where", &where_, "Keep only the rows for which this holds", "EXPR"},
         {"--call", &calls_,
          "Write what a view function returns, as in 'supply=0x... totalSupply()(uint256)'",
          "CALL"},
         {"--call-each",
          &call_each_,
          "Call after each block or transaction (default: transaction if `tx` is named)",
          "WHEN",
          false,
          {"block", "transaction"}},
         {"--override", &overrides_, "Write what would have happened with this runtime code",
          "ADDRESS=CODE"},
         {"--out", &folder_, "Where the tables go (default: the current folder)", "FOLDER"},
         {"--format",
          &format_,
          "parquet (the default), csv or jsonl",
          "NAME",
          false,
          {"parquet", "csv", "jsonl"}},
         {"--chunk", &chunk_, "The most blocks in one file (default: 1000)", "N"},
         {"--overwrite", &overwrites_, "Replace the files of these tables, in place of resuming"}});
    return usage;
}

std::vector<std::string> HookFlags::datasets() const {
    std::vector<std::string> names;
    for (std::string list : datasets_) {
        std::ranges::replace(list, ' ', ',');
        for (const std::string_view name : pieces_of(list, ',')) names.emplace_back(name);
    }
    if (!calls_.empty()) names.emplace_back("eth_calls");
    return names;
}

std::optional<bool> HookFlags::calls_each_transaction() const {
    if (!call_each_) return std::nullopt;
    if (calls_.empty()) throw InputError("--call-each needs a --call");
    if (call_each_ != "block" && call_each_ != "transaction") {
        throw InputError("--call-each: `" + *call_each_ + "` is neither block nor transaction");
    }
    return call_each_ == "transaction";
}

chain::Observer* HookFlags::observer(bool follows, bool has_store) {
    hooks::ExportOptions options{.datasets = datasets(),
                                 .where = where_,
                                 .calls = calls_,
                                 .calls_each_transaction = calls_each_transaction(),
                                 .overrides = read_overrides(overrides_),
                                 .output = {.overwrites = overwrites_},
                                 .follows = follows,
                                 .can_repeat = !has_store};
    if (options.datasets.empty()) {
        if (datasets_.empty() && !where_ && overrides_.empty() && !folder_ && !format_ && !chunk_ &&
            !overwrites_) {
            return nullptr;
        }
        throw InputError("say what to write, with --dataset or --call");
    }
    if (folder_) options.output.folder = *folder_;
    if (format_) options.output.format = *format_;
    if (chunk_) options.output.chunk_blocks = *chunk_;
    export_ = hooks::make_export(std::move(options));
    return export_.get();
}

void HookFlags::report() const {
    if (!export_) return;
    for (const hooks::SeriesTotals& totals : export_->totals()) {
        const std::string kept = "; kept " + counted(totals.kept_files, "file") + " from before";
        fmt::println(stderr, "{}: wrote {} in {} to {}{}", totals.dataset,
                     counted(totals.rows, "row"), counted(totals.files, "file"),
                     report::printable(folder_.value_or(".")), totals.kept_files > 0 ? kept : "");
    }
}

}  // namespace assay::cli
