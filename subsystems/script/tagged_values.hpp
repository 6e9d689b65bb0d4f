// Turns what a variable can hold into Lua values, and back.
#pragma once

#include <orrery/tagged_table.hpp>

#include <string>

struct lua_State;

namespace orrery::script {

class Runtime;

/// Nil is pushed for an item with no tag.
void push_item(Runtime& runtime, const TableItem& item);
void push_tagged(Runtime& runtime, const Tagged& tagged);

/// An item with no tag if the value at `index` cannot be a key. It points into `bytes` or the
/// stack.
TableItem key_item(lua_State* lua, int index, std::string& bytes);

/// The same for the value of a variable, but it throws an error that says what cannot be stored.
TableItem variable_item(Runtime& runtime, int key, int value, std::string& bytes);

/// `what` names the value in an error.
Tagged to_tagged(Runtime& runtime, int index, std::string_view what);

/// Throws if a table's entries are too large to store.
void check_size(std::string_view entries);

} // namespace orrery::script
