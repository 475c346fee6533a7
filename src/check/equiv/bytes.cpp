// Strings of symbolic length are compared at one arbitrary index. Each write that can hold that
// index is a case of its own, in which the byte has a plain origin, and most origins are seen to be
// the same with nothing but linear arithmetic.
#include "check/equiv/bytes.hpp"

#include "symbolic/stop.hpp"

namespace assay::check::equiv {
namespace {

using symbolic::Layer;
using symbolic::Run;
using symbolic::word_size;
using term::small;
using term::zero;

constexpr int64_t longest_by_words = 1 << 16;
constexpr int64_t longest_head = 1024;

/// Byte `index` of `word`, from the high end.
struct Byte {
    Term word;
    Term index;
};
using Visit = std::function<void(const Byte&)>;

class Comparison {
public:
    Comparison(Inputs& inputs, symbolic::Cursor& cursor)
        : inputs_(inputs), cursor_(cursor), store_(cursor.store) {}

    std::vector<Term> run(const Data& a, const Data& b) && {
        const Term same_size = store_.eq(a.size, b.size);
        if (!cursor_.implies(same_size)) found_.push_back(store_.is_zero(same_size));
        supposing(same_size, [&] {
            const auto size = cursor_.only_value(b.size.is_constant() ? b.size : a.size);
            if (size && *size <= longest_by_words) {
                compare_words(a, b, static_cast<int64_t>(size->low()));
            } else {
                compare_bytes(a, b);
            }
        });
        return std::move(found_);
    }

private:
    void supposing(Term condition, const std::function<void()>& action) {
        if (cursor_.recall(condition) == zero) return;
        if (cursor_.recall(condition) == term::one) return action();
        Path outside = cursor_.state.path;
        const Term supposed = std::exchange(supposed_, store_.both(supposed_, condition));
        cursor_.state.path.add(store_, condition);
        try {
            cursor_.settle();
            action();
        } catch (const symbolic::Stop& stop) {
            if (stop.kind != symbolic::Stop::Kind::infeasible) throw;
        }
        cursor_.state.path = std::move(outside);
        supposed_ = supposed;
    }

    void split(Term condition, const std::function<void()>& then,
               const std::function<void()>& otherwise) {
        supposing(condition, then);
        supposing(store_.is_zero(condition), otherwise);
    }

    void note(Term a, Term b) {
        const Term differs = store_.is_zero(inputs_.theory.hashes.equal(cursor_, a, b));
        if (differs != zero) found_.push_back(store_.both(supposed_, differs));
    }

    void compare_words(const Data& a, const Data& b, int64_t size) {
        // Fields are simplest when read whole, and after a selector they begin at its end.
        const int64_t head = size % word_size;
        for (const auto& [from, count] : {std::pair{int64_t{0}, head}, {head, size - head}}) {
            const auto words = [&](const Data& data) {
                const Data part =
                    slice(cursor_, data, store_.constant(from), store_.constant(count));
                return words_of(cursor_, part, count);
            };
            const std::vector<Term> first = words(a);
            const std::vector<Term> second = words(b);
            for (size_t i = 0; i < first.size(); ++i) note(first[i], second[i]);
        }
    }

    /// How many bytes at the start are the same terms.
    int64_t common_head(const Data& a, const Data& b) {
        const auto agree = [&](int64_t from, int64_t count) {
            if (!cursor_.implies(store_.le(store_.constant(from + count), a.size))) return false;
            const auto read = [&](const Data& data) {
                const Data part =
                    slice(cursor_, data, store_.constant(from), store_.constant(count));
                return words_of(cursor_, part, count).front();
            };
            return read(a) == read(b);
        };
        const bool has_selector = cursor_.implies(store_.eq(store_.slice(a.size, 0, 5), small(4)));
        int64_t size = has_selector && agree(0, selector_size) ? selector_size : 0;
        while (size < longest_head && agree(size, word_size)) size += word_size;
        return size;
    }

    void compare_bytes(const Data& a, const Data& b) {
        const Term index =
            store_.variable_between("index", common_head(a, b), symbolic::farthest_offset);
        supposing(store_.lt(index, a.size), [&] {
            in_log(a.layers.get(), store_.add(a.offset, index), [&](const Byte& first) {
                in_log(b.layers.get(), store_.add(b.offset, index), [&](const Byte& second) {
                    if (cursor_.implies(have_one_origin(first, second))) return;
                    note(store_.byte(first.word, first.index),
                         store_.byte(second.word, second.index));
                });
            });
        });
    }

    Term have_one_origin(const Byte& a, const Byte& b) {
        if (a.word == zero && b.word == zero) return term::one;
        if (!inputs_.is_tape_word(a.word) || !inputs_.is_tape_word(b.word) ||
            store_.function(a.word) != store_.function(b.word)) {
            return store_.both(store_.eq(a.word, b.word), store_.eq(a.index, b.index));
        }
        std::vector<Term> first(std::from_range, store_.operands(a.word));
        std::vector<Term> second(std::from_range, store_.operands(b.word));
        first.back() = store_.add(first.back(), a.index);
        second.back() = store_.add(second.back(), b.index);
        Term same = term::one;
        for (size_t i = 0; i < first.size(); ++i) {
            same = store_.both(same, store_.eq(first[i], second[i]));
        }
        return same;
    }

    Term is_between(Term start, Term offset, Term end) {
        return store_.both(store_.le(start, offset), store_.lt(offset, end));
    }

    void in_log(const Layer* layer, Term offset, const Visit& visit) {
        if (layer == nullptr) return visit({});
        const auto below = [&] { in_log(layer->below.get(), offset, visit); };
        if (const auto* patch = std::get_if<symbolic::Patch>(&layer->write)) {
            if (patch->runs.empty()) return below();
            return in_runs(patch->base, patch->runs, offset, visit, below);
        }
        if (const auto* copy = std::get_if<symbolic::Copy>(&layer->write)) {
            const Term index = store_.add(copy->offset, store_.sub(offset, copy->start));
            const Data& source = copy->source;
            const auto inside = [&] {
                split(
                    store_.lt(index, source.size),
                    [&] { in_log(source.layers.get(), store_.add(source.offset, index), visit); },
                    [&] { visit({}); });
            };
            const Term end = store_.add(copy->start, copy->size);
            return split(is_between(copy->start, offset, end), inside, below);
        }
        if (const auto* tape = std::get_if<symbolic::Tape>(&layer->write)) {
            return visit({tape->word_at(store_, offset), zero});
        }
        const auto& words = std::get<symbolic::Generator>(layer->write);
        visit({words(store_, store_.shr(offset, small(5))), store_.slice(offset, 0, 5)});
    }

    void in_runs(Term base, std::span<const Run> runs, Term offset, const Visit& visit,
                 const std::function<void()>& below) {
        const auto at = [&](int64_t distance) {
            return symbolic::Place{base, distance}.offset(store_);
        };
        const Run& run = runs.front();
        const auto inside = [&] {
            if (runs.size() == 1) {
                return visit({run.word, store_.sub(offset, at(run.start - run.first))});
            }
            const size_t half = runs.size() / 2;
            split(
                store_.lt(offset, at(runs[half].start)),
                [&] { in_runs(base, runs.first(half), offset, visit, below); },
                [&] { in_runs(base, runs.subspan(half), offset, visit, below); });
        };
        split(is_between(at(run.start), offset, at(runs.back().end())), inside, below);
    }

    Inputs& inputs_;
    symbolic::Cursor& cursor_;
    term::Store& store_;
    Term supposed_ = term::one;
    std::vector<Term> found_;
};

}  // namespace

std::vector<Term> differences(Inputs& inputs, symbolic::Cursor& cursor, const Data& a,
                              const Data& b) {
    if (a == b) return {};
    return Comparison(inputs, cursor).run(a, b);
}

}  // namespace assay::check::equiv
