// Shows and edits a row of any table, from its schema alone.
//
// property_grid.cpp walks through structs and arrays, and property_tagged.cpp through tagged
// values. property_fields.cpp has the control for each type, and property_lines.cpp what is around
// it.
#pragma once

#include "entity_list.hpp"
#include "field_edits.hpp"
#include "rotation_degrees.hpp"
#include "value_boxes.hpp"

#include "ui/file_dialog.hpp"

#include <array>
#include <map>
#include <span>

namespace orrery::studio {

class PropertyGrid {
public:
    struct Subject {
        TableInfo table;
        Entity entity; ///< None for a singleton.
        bool is_read_only = false;

        /// All that are selected, and the bytes of the row in which they differ.
        std::span<const Entity> selected;
        std::span<const std::byte> differences;
    };

    explicit PropertyGrid(Workbench& bench) : edits_(bench) {}

    /// A header that folds, and the fields under it. Returns whether it is open.
    bool draw(World world, const Subject& subject);

    /// A component of one field, as one line under the component's name. It may be absent.
    void draw_as_line(World world, const Subject& subject);

    /// One more line under the fields. Commas part the choices.
    void draw_option(const std::string& path, const std::string& choice,
                     const std::string& choices);

    /// From the panel's `update`.
    void update();

    /// For another selection.
    void forget();

private:
    struct Line {
        Place place; ///< Its label is the line's path.
        std::string name;
        Value value;
        Value standard; ///< Its default, if `has_standard`.
        bool has_standard = false;

        bool is_in_row = true;  ///< Whether the place's offset is one of the subject's row.
        bool may_differ = true; ///< False where the selected entities are known to agree.
        bool is_tagged = false;
        bool is_unreachable = false; ///< No path leads to it.

        /// What takes it out of its list or table, if anything.
        std::optional<FieldEdit> removal;

        [[nodiscard]] const std::string& path() const { return place.label; }
    };

    /// Reads the element of that number.
    using Elements = std::function<Value(std::uint32_t)>;

    [[nodiscard]] bool draw_header();
    void draw_member(const Place& place, const std::byte* row, std::string name);
    void draw_line(const Line& line);
    void draw_struct(const Line& line);
    void draw_array(const Line& line, std::uint32_t length, const Elements& read);
    void draw_page(const std::string& path, std::size_t length,
                   const std::function<void(std::uint32_t)>& draw_one);

    /// Between these go the line's controls, in a width of `room_`.
    void begin_line(const Line& line, std::optional<bool> is_open = {});
    void end_line(const Line& line);

    /// Returns whether it is open. `offer` may add a button.
    bool draw_group(const Line& line, const std::string& summary, bool opens_first,
                    const std::function<void()>& offer = {});
    void draw_label(const Line& line, std::optional<bool> is_open);
    void draw_menu(const Line& line);
    void draw_refusal(const std::string& path);

    /// A bit for each part of a vector in which the selected entities differ; the lowest for any
    /// other value.
    [[nodiscard]] unsigned mixed_parts(const Line& line) const;
    [[nodiscard]] bool differs_in(std::uint32_t offset, std::uint32_t size) const;

    void draw_control(const Line& line);
    void draw_truth(const Line& line);
    void draw_number(const Line& line);
    void draw_vector(const Line& line);
    void draw_rotation(const Line& line);
    void draw_color(const Line& line);
    void draw_color_picker(const Line& line);
    void draw_choice(const Line& line);
    void draw_entity(const Line& line);
    void draw_entity_picker(const Line& line);
    void draw_text(const Line& line);
    void set(const Line& line, Value value, bool is_ongoing = false);

    /// Boxes side by side. Returns the one that was changed, and how.
    std::optional<std::pair<std::size_t, ValueBoxes::Entry>>
    draw_parts(const Line& line, const Value::List& parts, unsigned mixed, bool are_degrees);

    void draw_tagged(const Line& line);
    void draw_entries(const Line& line);
    void offer_entry(const Line& line);

    /// What takes one out of a list.
    static FieldEdit removal_from(const std::string& list, std::uint32_t index);

    FieldEdits edits_;
    ValueBoxes boxes_;
    FileDialog dialog_;
    std::optional<World> world_;
    Subject subject_;
    float room_ = 0;
    ImVec2 line_start_;
    int depth_ = 0;

    std::map<std::string, bool> opened_;
    std::map<std::string, std::size_t> pages_;
    std::map<std::string, Degrees> degrees_; ///< As they were last shown.
    std::array<float, 4> picked_{};          ///< The colour picker's own, in sRGB.
    EntityList candidates_;
    std::uint64_t pickers_opened_ = 0;
    std::string typed_; ///< In the pop-up that is open.
};

} // namespace orrery::studio
