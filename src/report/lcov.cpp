#include "report/lcov.hpp"

#include "report/text.hpp"

namespace assay::report {

std::string to_lcov(const check::LineCounts& files) {
    std::string text;
    for (const auto& [file, lines] : files) {
        text += "TN:\nSF:" + printable(file) + "\n";
        size_t hit = 0;
        for (const auto& [line, count] : lines) {
            text += "DA:" + std::to_string(line) + "," + std::to_string(count) + "\n";
            if (count > 0) ++hit;
        }
        text += "LF:" + std::to_string(lines.size()) + "\nLH:" + std::to_string(hit) + "\n";
        text += "end_of_record\n";
    }
    return text;
}

}  // namespace assay::report
