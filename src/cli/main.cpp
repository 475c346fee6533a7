#include <cstdio>
#include <exception>
#include <iostream>

#include "base/error.hpp"
#include "cli/shell/help.hpp"
#include "cli/shell/parser.hpp"
#include "report/text.hpp"

namespace assay::cli {
namespace {

ExitStatus serve(const Request& request) {
    const Entry& entry = *request.entry;
    if (request.kind == Request::Kind::version) {
        // Test tools recognise geth's interface by the start of this line.
        std::puts(entry.path.starts_with("assay evm") ? "evm version " ASSAY_VERSION "-assay"
                                                      : "assay " ASSAY_VERSION);
        return exit_passed;
    }
    const bool asks_for_help = request.kind == Request::Kind::help;
    if (entry.command && !asks_for_help) return entry.command->run();
    std::FILE* stream = asks_for_help ? stdout : stderr;
    std::fputs(help_text(entry, report::wants_colour(stream)).c_str(), stream);
    return asks_for_help ? exit_passed : exit_bad_input;
}

ExitStatus run(int argc, char** argv) {
    const Entry menu = make_menu();
    const ExitStatus status = serve(parse(menu, {argv + 1, argv + argc}));
    if (!std::cout.flush() || std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        throw InputError("cannot write to standard output, so what it holds is incomplete");
    }
    return status;
}

}  // namespace
}  // namespace assay::cli

int main(int argc, char** argv) {
    try {
        return assay::cli::run(argc, argv);
    } catch (const assay::InputError& error) {
        std::fprintf(stderr, "error: %s\n", assay::report::printable_lines(error.what()).c_str());
        return assay::cli::exit_bad_input;
    } catch (const std::bad_alloc&) {
        std::fputs("error: out of memory\n", stderr);
        return assay::cli::exit_undecided;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "internal error: %s\n",
                     assay::report::printable(error.what()).c_str());
        return assay::cli::exit_undecided;
    }
}
