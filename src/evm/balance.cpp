#include "evm/balance.hpp"

namespace assay::evm {

void Balance::note(const Word& least, const Word& most) const {
    // A loop that reads one balance would otherwise fill the memory.
    if (!notes_->empty()) {
        const Reliance& last = notes_->back();
        if (last.account == account_ && last.seen == value_ && last.least == least &&
            last.most == most) {
            return;
        }
    }
    notes_->push_back({account_, value_, least, most});
}

}  // namespace assay::evm
