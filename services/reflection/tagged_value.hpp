// Reads and edits a tagged value, down through its tables. docs/scenes.md gives the notation.
#pragma once

#include "field_writer.hpp"

namespace orrery {

/// A path into a tagged value that has no such part, as before a script has set it.
class Unset : public Absent {
public:
    using Absent::Absent;
};

/// Throws `Unset` where the steps lead to nothing. `label` is what a message calls the value.
Value read_tagged(World world, const Tagged& tagged, std::string label, Steps steps);

/// The tagged value with `value` where the steps lead, and with every other entry as it was.
/// `writer` reads the numbers, vectors, rotations and entities. Throws a `ValueError`.
Tagged write_tagged(FieldWriter& writer, World world, const Tagged& old, const std::string& label,
                    Steps steps, const Value& value);

} // namespace orrery
