#include "cli/console.hpp"

#include <algorithm>
#include <iostream>

#include "report/terminal.hpp"
#include "report/text.hpp"

namespace assay::cli {

void warn(std::string_view text) { std::cerr << "warning: " << report::printable(text) << '\n'; }

void announce_compiling() { std::cerr << "Compiling...\n"; }

void show_results(std::span<const check::Result> results, double seconds, bool is_verbose) {
    size_t width = 0;
    for (const check::Result& result : results) width = std::max(width, result.name.size());
    report::Terminal terminal(std::cout, {report::wants_colour(stdout), width, is_verbose});
    for (const check::Result& result : results) terminal.add(result);
    terminal.finish(results, seconds);
}

}  // namespace assay::cli
