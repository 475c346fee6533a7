#include "chain/conformance/vectors.hpp"

#include <algorithm>
#include <iterator>
#include <mutex>

#include "base/parallel.hpp"
#include "chain/schedule.hpp"

namespace assay::chain {

bool VectorOptions::selects(std::string_view case_fork, size_t case_index) const {
    if (index && *index != case_index) return false;
    if (!fork || case_fork == *fork) return true;
    const std::optional<NamedRules> wanted = find_fork(*fork);
    const std::optional<NamedRules> found = find_fork(case_fork);
    return wanted && found && wanted->name == found->name;
}

std::vector<CaseResult> run_vectors(std::span<const std::filesystem::path> files, TestRunner runner,
                                    const VectorOptions& options) {
    std::vector<std::vector<CaseResult>> by_file(files.size());
    std::mutex observer;
    const unsigned jobs = options.tracer != nullptr ? 1 : options.jobs;
    for_each_in_parallel<evm::Evm>(files.size(), jobs, [&](evm::Evm& evm, size_t index) {
        evm.set_tracer(options.tracer);
        if (options.is_parallel && !evm.is_parallel()) {
            evm.set_parallelism(evm::Parallelism{.threads = 2, .shuffle = index});
        }
        const JsonFile file(files[index]);
        for (const JsonMember& test : file.root().members()) {
            if (options.matches_name && !options.matches_name(test.key)) continue;
            runner(evm, test, options, [&](CaseResult result) {
                result.file = file.name();
                result.name = test.key;
                const std::scoped_lock lock(observer);
                if (options.on_case) options.on_case(result);
                by_file[index].push_back(std::move(result));
            });
        }
        const std::scoped_lock lock(observer);
        if (options.on_file) options.on_file();
    });
    std::vector<CaseResult> results;
    for (auto& cases : by_file) std::ranges::move(cases, std::back_inserter(results));
    return results;
}

}  // namespace assay::chain
