#pragma once

#include <orrery/abi/schema.h>
#include <orrery/storage/v1/storage.pb.h>

#include <deque>
#include <vector>

namespace orrery {

void to_stored(const orr_schema& schema, storage::v1::Schema& stored);

/// A schema from a file, in the form that the interfaces use. Its fields are known to lie inside
/// their row. It points into `stored`, which must outlive it.
class StoredSchema {
public:
    explicit StoredSchema(const storage::v1::Schema& stored);
    StoredSchema(const StoredSchema&) = delete;
    StoredSchema& operator=(const StoredSchema&) = delete;
    ~StoredSchema() = default;

    [[nodiscard]] const orr_schema& abi() const { return schema_; }

private:
    const orr_layout* convert(const storage::v1::Schema::Layout& stored);

    std::deque<std::vector<orr_field>> fields_;
    std::deque<orr_layout> layouts_;
    orr_schema schema_;
};

} // namespace orrery
