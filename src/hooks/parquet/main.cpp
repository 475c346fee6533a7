// The Parquet writer. It is a module of its own, which is loaded only when it is asked for.

#include <arrow/io/file.h>
#include <arrow/memory_pool.h>
#include <arrow/util/key_value_metadata.h>
#include <fcntl.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include <bit>
#include <stdexcept>

#include "hooks/output/table.hpp"

namespace assay::hooks {
namespace {

/// Bounds the memory that writing and reading take. It counts bytes before compression.
constexpr size_t row_group_bytes = size_t{128} << 20U;
constexpr int64_t page_bytes = 256L * 1024;

parquet::schema::NodePtr node_of(const Field& field) {
    using parquet::LogicalType;
    using parquet::Type;
    const auto make = [&](const std::shared_ptr<const LogicalType>& logical, Type::type physical) {
        return parquet::schema::PrimitiveNode::Make(field.name, parquet::Repetition::OPTIONAL,
                                                    logical, physical);
    };
    switch (field.storage) {
        case Storage::uint32: return make(LogicalType::Int(32, false), Type::INT32);
        case Storage::uint64: return make(LogicalType::Int(64, false), Type::INT64);
        case Storage::boolean: return make(LogicalType::None(), Type::BOOLEAN);
        case Storage::float64: return make(LogicalType::None(), Type::DOUBLE);
        case Storage::binary: return make(LogicalType::None(), Type::BYTE_ARRAY);
        case Storage::ascii:
        case Storage::text: break;
    }
    return make(LogicalType::String(), Type::BYTE_ARRAY);
}

std::unique_ptr<parquet::ParquetFileWriter> open_file(const Layout& layout, int descriptor) {
    parquet::schema::NodeVector nodes;
    parquet::WriterProperties::Builder properties;
    // What does not repeat here is mostly random, so entropy coding, from level 1 on, gains little.
    properties.compression(parquet::Compression::ZSTD)->compression_level(-1)->disable_dictionary();
    // Arrow's own pool takes huge pages, and clearing those costs more than compressing does.
    properties.memory_pool(arrow::system_memory_pool())->data_pagesize(page_bytes);
    for (const Field& field : layout.fields) {
        nodes.push_back(node_of(field));
        if (field.repeats) properties.enable_dictionary(field.name);
        // The least and the greatest of some hashes help no query.
        if (field.storage >= Storage::binary) properties.disable_statistics(field.name);
    }
    auto metadata = std::make_shared<arrow::KeyValueMetadata>();
    for (const auto& [key, value] : layout.metadata) metadata->Append(key, value);
    // The stream closes its descriptor.
    PARQUET_ASSIGN_OR_THROW(
        auto stream, arrow::io::FileOutputStream::Open(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)));
    const auto schema =
        parquet::schema::GroupNode::Make("row", parquet::Repetition::REQUIRED, nodes);
    return parquet::ParquetFileWriter::Open(
        stream, std::static_pointer_cast<parquet::schema::GroupNode>(schema), properties.build(),
        metadata);
}

template <typename Typed, typename Convert>
void write_as(parquet::ColumnWriter& column, const Values& values, const Convert& convert) {
    const size_t count = values.numbers.size();
    const auto converted = std::make_unique_for_overwrite<typename Typed::T[]>(count);
    for (size_t i = 0; i < count; ++i) converted[i] = convert(i);
    static_cast<Typed&>(column).WriteBatch(static_cast<int64_t>(values.is_present.size()),
                                           values.is_present.data(), nullptr, converted.get());
}

void write_column(parquet::ColumnWriter& column, const Values& values) {
    const std::vector<uint64_t>& numbers = values.numbers;
    switch (column.type()) {
        case parquet::Type::INT32:
            write_as<parquet::Int32Writer>(
                column, values, [&](size_t i) { return static_cast<int32_t>(numbers[i]); });
            break;
        case parquet::Type::INT64:
            write_as<parquet::Int64Writer>(
                column, values, [&](size_t i) { return static_cast<int64_t>(numbers[i]); });
            break;
        case parquet::Type::BOOLEAN:
            write_as<parquet::BoolWriter>(column, values,
                                          [&](size_t i) { return numbers[i] != 0; });
            break;
        case parquet::Type::DOUBLE:
            write_as<parquet::DoubleWriter>(
                column, values, [&](size_t i) { return std::bit_cast<double>(numbers[i]); });
            break;
        default:
            write_as<parquet::ByteArrayWriter>(
                column, values, [&](size_t i) { return parquet::ByteArray(values.string(i)); });
    }
}

/// Arrow's exceptions are not runtime errors.
template <typename Action>
void guarded(const Action& action) {
    try {
        action();
    } catch (const parquet::ParquetException& error) {
        throw std::runtime_error(error.what());
    }
}

class ParquetWriter final : public Writer {
public:
    ParquetWriter(const Layout& layout, int descriptor) : file_(open_file(layout, descriptor)) {}

    void write(const Table& table) override {
        if (row_count(table) == 0) return;
        guarded([&] {
            if (group_ == nullptr || group_bytes_ >= row_group_bytes) {
                group_ = file_->AppendBufferedRowGroup();
                group_bytes_ = 0;
            }
            for (int index = 0; const Values& values : table) {
                write_column(*group_->column(index++), values);
                group_bytes_ += values.strings.size() + (values.numbers.size() * sizeof(uint64_t));
            }
        });
    }

    void finish() override {
        guarded([&] { file_->Close(); });
    }

private:
    std::unique_ptr<parquet::ParquetFileWriter> file_;
    parquet::RowGroupWriter* group_ = nullptr;
    size_t group_bytes_ = 0;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] void assay_make_parquet_writer(
    const Layout& layout, int descriptor, std::unique_ptr<Writer>& made) {
    guarded([&] { made = std::make_unique<ParquetWriter>(layout, descriptor); });
}

}  // namespace assay::hooks
