#include "hooks/output/formats.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <bit>
#include <filesystem>
#include <iterator>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/partial_file.hpp"
#include "hooks/output/text.hpp"

namespace assay::hooks {
namespace {

/// A format with a line for each row.
class LineWriter : public Writer {
public:
    LineWriter(const Layout& layout, int descriptor)
        : fields_(layout.fields), descriptor_(descriptor) {}

    void write(const Table& table) final {
        std::vector<size_t> next(table.size());
        for (size_t row = 0; row < row_count(table); ++row) {
            for (size_t column = 0; column < table.size(); ++column) {
                const bool is_present = table[column].is_present[row] != 0;
                begin_cell(column, is_present);
                if (is_present) add_value(fields_[column].storage, table[column], next[column]++);
            }
            end_line();
        }
        finish();
    }

    void finish() final {
        write_all(descriptor_, lines_);
        lines_.clear();
    }

protected:
    virtual void begin_cell(size_t column, bool is_present) = 0;
    virtual void add_ascii(std::string_view ascii) = 0;
    virtual void add_text(std::string_view text) = 0;
    virtual void end_line() = 0;

    std::span<const Field> fields_;
    std::string lines_;

private:
    void add_value(Storage storage, const Values& values, size_t index) {
        const uint64_t number = values.numbers[index];
        switch (storage) {
            case Storage::uint32:
            case Storage::uint64: lines_ += std::to_string(number); break;
            case Storage::boolean: lines_ += number != 0 ? "true" : "false"; break;
            case Storage::float64:
                lines_ += fmt::format("{}", std::bit_cast<double>(number));
                break;
            case Storage::binary: add_ascii(to_hex(as_bytes(values.string(index)))); break;
            case Storage::ascii: add_ascii(values.string(index)); break;
            case Storage::text: add_text(values.string(index)); break;
        }
    }

    int descriptor_;
};

class CsvWriter final : public LineWriter {
public:
    CsvWriter(const Layout& layout, int descriptor) : LineWriter(layout, descriptor) {
        for (const Field& field : fields_) lines_ += field.name + ',';
        lines_.back() = '\n';
    }

private:
    void begin_cell(size_t column, bool /*is_present*/) override {
        if (column > 0) lines_ += ',';
    }
    void add_ascii(std::string_view ascii) override { lines_ += ascii; }
    void add_text(std::string_view text) override { lines_ += csv_string(text); }
    void end_line() override { lines_ += '\n'; }
};

class JsonWriter final : public LineWriter {
public:
    using LineWriter::LineWriter;

private:
    void begin_cell(size_t column, bool is_present) override {
        lines_.append(column == 0 ? "{\"" : ",\"").append(fields_[column].name).append("\":");
        if (!is_present) lines_ += "null";
    }
    void add_ascii(std::string_view ascii) override {
        lines_.append("\"").append(ascii).append("\"");
    }
    void add_text(std::string_view text) override { lines_ += json_string(text); }
    void end_line() override { lines_ += "}\n"; }
};

template <typename Kind>
void make(const Layout& layout, int descriptor, std::unique_ptr<Writer>& made) {
    made = std::make_unique<Kind>(layout, descriptor);
}

/// Arrow's libraries take longer to load than most commands take to run.
WriterFactory load_parquet() {
    std::string causes;
    for (const char* path : {ASSAY_PARQUET_PLACES}) {
        if (void* module = dlopen(path, RTLD_LAZY | RTLD_LOCAL)) {
            if (void* factory = dlsym(module, "assay_make_parquet_writer")) {
                return reinterpret_cast<WriterFactory>(factory);
            }
        }
        causes += fmt::format("\n  {}", dlerror());  // NOLINT(concurrency-mt-unsafe)
    }
    throw InputError("cannot load the Parquet writer; --format csv and jsonl do without it" +
                     causes);
}

}  // namespace

std::string parquet_module() {
    Dl_info module{};
    dladdr(reinterpret_cast<void*>(load_parquet()), &module);
    return std::filesystem::path(module.dli_fname).lexically_normal();
}

Format find_format(std::string_view name) {
    if (name == "parquet") return {"parquet", load_parquet()};
    if (name == "csv") return {"csv", make<CsvWriter>};
    if (name == "jsonl") return {"jsonl", make<JsonWriter>};
    throw InputError(fmt::format("--format: `{}` is not one of parquet, csv and jsonl", name));
}

}  // namespace assay::hooks
