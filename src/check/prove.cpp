#include "check/prove.hpp"

namespace assay::check {

std::vector<Result> prove(const project::Project& project, const ProveOptions& options,
                          const OnResult& on_result) {
    std::vector<Result> results;
    for (const project::Test& test : project::find_tests(project, options.filter)) {
        const project::Location place = project.locate(test.function->definition);
        results.push_back({.contract = test.contract->name,
                           .name = test.function->name,
                           .source = {place.file, place.line, place.text},
                           .reason = "this build has no symbolic engine"});
        on_result(results.back());
    }
    return results;
}

}  // namespace assay::check
