#include "property_grid.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery::studio {
namespace {

constexpr std::size_t page_length = 20;

/// With more selected than this, what lies outside the row is not compared.
constexpr std::size_t most_compared = 32;

Value defaults_of(World world, const Place& place, const orr_layout& layout) {
    const std::vector<std::byte> zeros(layout.size);
    return read_place(world, place,
                      layout.defaults != nullptr ? static_cast<const std::byte*>(layout.defaults)
                                                 : zeros.data());
}

/// What a list grows by: a struct with its defaults, or the plainest value in the range.
Value new_element(World world, const Place& array) {
    const Place place = element(array, 0);
    const orr_field& field = place.field;
    if (field.type == ORR_TYPE_STRUCT) {
        return Value::Table{};
    }
    if (field.type == ORR_TYPE_QUAT || field.type == ORR_TYPE_COLOR) {
        return field.type == ORR_TYPE_QUAT ? Value::List{0, 0, 0, 1} : Value::List{1, 1, 1, 1};
    }
    const bool is_open = (field.range & ORR_RANGE_ABOVE_MIN) != 0 && field.min >= 0;
    double number = (field.range & ORR_RANGE_MIN) != 0 ? std::max(field.min, 0.0) : 0;
    number = is_open ? field.min + 1 : number;
    number = (field.range & ORR_RANGE_MAX) != 0 ? std::min(number, field.max) : number;
    if (number != 0) {
        return part_count(field) != 0 ? Value(Value::List(part_count(field), number)) : number;
    }
    return defaults_of(world, place, {.size = orr_element_size(&field)});
}

} // namespace

bool PropertyGrid::draw(World world, const Subject& subject) {
    world_ = world;
    subject_ = subject;
    depth_ = 0;
    const std::byte* row = WorldReader(world).row(subject.table, subject.entity.slot);
    if (row == nullptr || !draw_header()) {
        return false;
    }
    for (const Place& place : members(whole_row(*subject.table.schema))) {
        draw_member(place, row, ui::spaced(view(place.field.name)));
    }
    return true;
}

void PropertyGrid::draw_as_line(World world, const Subject& subject) {
    world_ = world;
    subject_ = subject;
    depth_ = 0;
    const orr_schema& schema = *subject.table.schema;
    const void* row = WorldReader(world).row(subject.table, subject.entity.slot);
    draw_member(members(whole_row(schema)).front(),
                static_cast<const std::byte*>(row != nullptr ? row : schema.layout->defaults),
                std::string(subject.table.name()));
}

void PropertyGrid::draw_option(const std::string& path, const std::string& choice,
                               const std::string& choices) {
    Line line{.place = {.label = path},
              .name = ui::spaced(path.substr(path.find('.') + 1)),
              .value = choice,
              .may_differ = false};
    line.place.field.type = ORR_TYPE_ENUM;
    line.place.field.enumerators = to_abi(choices);
    draw_line(line);
}

void PropertyGrid::update() {
    dialog_.update();
    edits_.update();
}

void PropertyGrid::forget() {
    boxes_.forget();
    edits_.forget_refusal();
    pages_.clear();
    degrees_.clear();
}

/// An array may be long, so only the elements that show are read.
void PropertyGrid::draw_member(const Place& place, const std::byte* row, std::string name) {
    Line line{.place = place,
              .name = std::move(name),
              .standard = defaults_of(*world_, place, *subject_.table.schema->layout),
              .has_standard = place.field.type != ORR_TYPE_TAGGED,
              .may_differ = !subject_.differences.empty()};
    if (place.is_indirect()) {
        draw_array(line, array_length(*world_, place, row), [&](std::uint32_t index) {
            const Step step{.index = index};
            return read_place(*world_, place, row, {&step, 1});
        });
    } else {
        line.value = read_place(*world_, place, row);
        draw_line(line);
    }
}

void PropertyGrid::draw_line(const Line& line) {
    if (line.place.is_array()) {
        const Value::List& list = *line.value.as<Value::List>();
        draw_array(line, static_cast<std::uint32_t>(list.size()),
                   [&](std::uint32_t index) { return list[index]; });
    } else if (line.place.field.type == ORR_TYPE_STRUCT) {
        draw_struct(line);
    } else if (line.place.field.type == ORR_TYPE_TAGGED) {
        draw_tagged(line);
    } else {
        begin_line(line);
        draw_control(line);
        end_line(line);
    }
}

void PropertyGrid::draw_struct(const Line& line) {
    if (!draw_group(line, "", false)) {
        return;
    }
    ++depth_;
    for (const Place& place : members(line.place)) {
        const std::string_view name = view(place.field.name);
        const Value* standard = line.standard.find(name);
        draw_line({.place = place,
                   .name = ui::spaced(name),
                   .value = *line.value.find(name),
                   .standard = standard != nullptr ? *standard : Value(),
                   .has_standard = standard != nullptr && place.field.type != ORR_TYPE_TAGGED,
                   .is_in_row = line.is_in_row,
                   .may_differ = line.may_differ});
    }
    --depth_;
}

void PropertyGrid::draw_array(const Line& line, std::uint32_t length, const Elements& read) {
    const Place& array = line.place;
    const auto offer = [&] {
        if (ui::icon_button(ui::Icon::plus, "Add to " + line.path())) {
            opened_[line.path()] = true;
            pages_[line.path()] = length / page_length;
            const auto grow = [added = new_element(*world_, array)](const Value& old) {
                Value::List list = *old.as<Value::List>();
                list.push_back(added);
                return list;
            };
            edits_.ask({line.path(), line.path(), grow, line.path()});
        }
        ui::tooltip("Add one at the end.");
    };
    if (!draw_group(line, fmt::format("{} {}", length, length == 1 ? "item" : "items"), false,
                    array.is_indirect() ? std::function(offer) : nullptr)) {
        return;
    }
    const bool may_differ =
        line.may_differ &&
        (!line.is_in_row || differs_in(array.field.offset, orr_field_size(&array.field)));
    const auto* standards = line.standard.as<Value::List>();
    draw_page(line.path(), length, [&](std::uint32_t index) {
        Line item{.place = element(array, index),
                  .name = fmt::format("[{}]", index),
                  .value = read(index),
                  .is_in_row = line.is_in_row && !array.is_indirect(),
                  .may_differ = may_differ};
        if (array.is_indirect()) {
            item.removal = removal_from(line.path(), index);
            if (array.field.type == ORR_TYPE_STRUCT) {
                item.standard = defaults_of(*world_, item.place, *array.field.nested);
            }
        } else if (standards != nullptr) {
            item.standard = standards->at(index);
        }
        item.has_standard = !item.standard.is_null();
        draw_line(item);
    });
}

FieldEdit PropertyGrid::removal_from(const std::string& list, std::uint32_t index) {
    const auto shrink = [index](const Value& old) -> Value {
        const auto* before = old.as<Value::List>();
        if (before == nullptr || index >= before->size()) {
            return old;
        }
        Value::List items = *before;
        items.erase(items.begin() + index);
        return items;
    };
    return {list, list, shrink, list};
}

void PropertyGrid::draw_page(const std::string& path, std::size_t length,
                             const std::function<void(std::uint32_t)>& draw_one) {
    std::size_t first = 0;
    ++depth_;
    if (length > page_length) {
        const int last_page = static_cast<int>((length - 1) / page_length);
        int page = std::min(static_cast<int>(pages_[path]), last_page);
        first = page * page_length;
        const std::string shown =
            fmt::format("{} to {}", first, std::min(first + page_length, length) - 1);
        ImGui::PushID(path.c_str());
        ImGui::SetNextItemWidth(-1);
        ImGui::SliderInt("##page", &page, 0, last_page, shown.c_str(), ImGuiSliderFlags_NoInput);
        ImGui::PopID();
        ui::landmark("Pages of " + path);
        pages_[path] = page;
    }
    for (std::size_t index = first; index < std::min(first + page_length, length); ++index) {
        draw_one(static_cast<std::uint32_t>(index));
    }
    --depth_;
}

bool PropertyGrid::differs_in(std::uint32_t offset, std::uint32_t size) const {
    return !subject_.differences.empty() &&
           std::ranges::any_of(subject_.differences.subspan(offset, size),
                               [](std::byte bits) { return bits != std::byte{}; });
}

unsigned PropertyGrid::mixed_parts(const Line& line) const {
    const orr_field& field = line.place.field;
    if (!line.may_differ) {
        return 0;
    }
    if (line.is_in_row) {
        const std::uint32_t parts = std::max(part_count(field), 1U);
        const std::uint32_t size = orr_element_size(&field) / parts;
        unsigned mixed = 0;
        for (std::uint32_t part = 0; part < parts; ++part) {
            mixed |= differs_in(field.offset + part * size, size) ? 1U << part : 0;
        }
        return mixed;
    }
    if (subject_.selected.size() > most_compared) {
        return ~0U;
    }
    const auto value_of = [&](Entity entity) {
        return WorldReader(*world_).find(parse_path(to_string(entity) + '/' + line.path()));
    };
    const Value own = value_of(subject_.entity);
    const auto agrees = [&](Entity other) {
        return !world_->alive(other) || identical(value_of(other), own);
    };
    return std::ranges::all_of(subject_.selected, agrees) ? 0 : ~0U;
}

} // namespace orrery::studio
