#include "entity_look.hpp"

#include "table_roles.hpp"

#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>

#include <array>

namespace orrery::studio {
namespace {

using ui::Icon;

/// "fox" for "models/fox.glb", and "bowl" for "recipe:bowl?rings=4".
std::string stem_of(std::string_view file) {
    file = file.substr(0, file.find('?'));
    file.remove_prefix(file.find_last_of("/:") + 1);
    return std::string(file.substr(0, file.rfind('.')));
}

EntityLook look_of(Shape shape) {
    constexpr std::array<std::pair<Icon, const char*>, 6> looks{{{Icon::sphere, "sphere"},
                                                                 {Icon::box, "box"},
                                                                 {Icon::capsule, "capsule"},
                                                                 {Icon::model, "hull"},
                                                                 {Icon::model, "mesh"},
                                                                 {Icon::hills, "height field"}}};
    const auto& [icon, name] = looks.at(static_cast<std::size_t>(shape) % looks.size());
    return {icon, name};
}

const char* name_of(LightKind kind) {
    if (kind == LightKind::directional) {
        return "sunlight";
    }
    return kind == LightKind::point ? "point light" : "spot light";
}

} // namespace

EntityLooks::EntityLooks(World world)
    : reader_(world), components_(tables_of_kind(world, ORR_TABLE_COMPONENT)),
      name_(reader_.find_table("name")), model_(reader_.find_table("model")),
      collider_(reader_.find_table("collider")), light_(reader_.find_table("light")) {
    for (const auto& [name, icon] : {std::pair("camera", Icon::camera),
                                     {"sprite", Icon::picture},
                                     {"hud", Icon::picture},
                                     {"emitter", Icon::particles},
                                     {"sound", Icon::sound}}) {
        telling_.emplace_back(reader_.find_table(name), icon);
    }
    for (const TableInfo& table : components_) {
        const std::string_view name = table.name();
        if (!is_kept(table) && !is_heading(table) && name != "transform" && name != "velocity") {
            telling_.emplace_back(table, Icon::point);
        }
    }
}

template <class T> const T* EntityLooks::find(const TableInfo& table, Entity entity) const {
    return reinterpret_cast<const T*>(reader_.row(table, entity.slot));
}

EntityLook EntityLooks::kind_of(Entity entity) const {
    const auto* model = find<Model>(model_, entity);
    if (model != nullptr && model->file) {
        return {Icon::model, stem_of(reader_.world().text(model->file.name))};
    }
    if (const auto* collider = find<Collider>(collider_, entity)) {
        return look_of(collider->shape);
    }
    if (const auto* light = find<Light>(light_, entity)) {
        return {Icon::light, name_of(light->kind)};
    }
    for (const auto& [table, icon] : telling_) {
        if (reader_.row(table, entity.slot) != nullptr) {
            return {icon, ui::spaced(table.name())};
        }
    }
    return {Icon::point, "entity"};
}

EntityLook EntityLooks::of(Entity entity) const {
    if (!reader_.world().alive(entity)) {
        return {Icon::cross, "gone", to_string(entity)};
    }
    EntityLook look = kind_of(entity);
    if (const Name* name = find<Name>(name_, entity); name != nullptr && name->text.blob != 0) {
        look.name = reader_.world().text(name->text);
    } else {
        look.id = to_string(entity);
    }
    return look;
}

void draw_look(const EntityLook& look, ui::Area area, ImU32 color) {
    const bool shines = look.icon == Icon::light || look.icon == Icon::particles;
    ui::draw_icon(look.icon, {area.low.x + ui::em(0.5F), (area.low.y + area.high.y) / 2},
                  shines && color != ui::dim ? ui::accent : ui::dim);
    area.low.x += ui::em(1.35F);
    area.low.x = ui::draw_text(area, color, look.name) + ui::em(0.4F);
    ui::draw_text(area, ui::dim, look.id);
}

Entity dropped_entity() {
    Entity entity;
    if (ImGui::BeginDragDropTarget()) {
        if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload(entity_payload)) {
            entity = load<Entity>(static_cast<const std::byte*>(payload->Data));
        }
        ImGui::EndDragDropTarget();
    }
    return entity;
}

} // namespace orrery::studio
