// A scene's text in blocks, so that an edit reads and changes only the entity that it is about.
#pragma once

#include "reflection/value.hpp"

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// A copy shares the text of each block.
class SceneBlocks {
public:
    /// Throws if it is not TOML, or if `entity` is no list of tables. `name` is for messages.
    SceneBlocks(std::string_view content, std::string name);

    /// What was read, in UTF-8, until something is changed.
    [[nodiscard]] std::string text() const;

    [[nodiscard]] std::size_t entry_count() const { return entries_.size(); }
    [[nodiscard]] const Value& entry(std::size_t index) const;

    /// All but the entities.
    [[nodiscard]] Value rest() const;

    void set_entry(std::size_t index, const Value& entity);

    /// Each puts the new entry at `index`.
    void add_entry(std::size_t index, const Value& entity);
    void copy_entry(std::size_t index, std::size_t original);

    /// With the comment just above it.
    void erase_entry(std::size_t index);

    /// Sets or, given null, removes a key of the top level, or with a `member`, one of its keys.
    void set_rest(const std::string& key, const std::string& member, const Value* value);

private:
    /// Valid TOML by itself: one `[[entity]]`, or what lies between two.
    struct Block {
        std::string text;
        Value value;
    };

    void split(const std::string& text);
    void spell_out_entities();
    [[nodiscard]] std::shared_ptr<const Block> block_of(std::string text) const;
    void patch(std::size_t block, const Value& value);
    void insert_entry(std::size_t index, std::string text);
    void find_entries();

    std::string name_;
    std::string mark_; ///< The byte order mark, if the file is UTF-8 and has one.
    std::string line_end_;
    std::shared_ptr<const std::string> original_;
    std::vector<std::shared_ptr<const Block>> blocks_; ///< The first is no entity.
    std::vector<std::size_t> entries_;                 ///< The blocks that are.
};

} // namespace orrery
