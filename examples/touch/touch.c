// A sense of touch, in plain C: blows and lasting loads on an avatar's parts become pressures.
#include "touch.h"

#include "part.h"

#include <orrery/abi/components/physics.h>
#include <orrery/abi/components/rendering.h>
#include <orrery/abi/contact_forces.h>
#include <orrery/abi/module.h>
#include <orrery/abi/state.h>

#include <stdlib.h>

/// One for each engine that starts the plugin. It holds nothing that changes.
typedef struct Touch {
    const orr_state* state;
    const orr_contact_forces* forces; ///< Null if the physics subsystem has none.
    orr_table parts;
    orr_table contacts;
    orr_table materials;
    TouchInterface interface;
} Touch;

/// A loop over the rows of one table. `row` and `number` are those that `next` came to.
typedef struct Loop {
    orr_query query;
    orr_view view;
    uint32_t index;
    uint32_t number;
    void* row;
} Loop;

static Loop loop_over(orr_table table, uint32_t mode) {
    return (Loop){.query = {.terms = {{table, mode}}, .term_count = 1, .end = ORR_MAX_ROWS}};
}

static bool next(const orr_state* state, Loop* loop, size_t row_size) {
    do {
        while (loop->index < loop->view.count) {
            const uint32_t i = loop->index++;
            if ((loop->view.mask[i / ORR_BLOCK_ROWS] >> (i % ORR_BLOCK_ROWS) & 1U) != 0) {
                loop->number = loop->view.first + i;
                loop->row = (char*)loop->view.rows[0] + i * row_size;
                return true;
            }
        }
        loop->index = 0;
    } while (state->next_view(state, &loop->query, &loop->view));
    return false;
}

static float level_of(const Part* part) {
    return part->pressure < part->full_scale ? part->pressure / part->full_scale : 1;
}

static void strike(const Touch* self, orr_entity collider, float impulse) {
    if (self->state->is_alive(self->state, collider)) {
        Part* part = self->state->write_row(self->state, self->parts, collider.slot);
        if (part != NULL) {
            part->blow += impulse;
        }
    }
}

static void take_blows(const Touch* self) {
    Loop events = loop_over(self->contacts, ORR_TERM_READ);
    while (next(self->state, &events, sizeof(orr_contact_event))) {
        const orr_contact_event* event = events.row;
        if (event->kind == ORR_CONTACT_HIT) {
            strike(self, event->a, event->impulse);
            strike(self, event->b, event->impulse);
        }
    }
}

/// The pressure lags behind the force. So it settles at force / area under a load, and after a blow
/// its sum over time is impulse / area, at any tick rate.
static void press(Part* part, float load, float dt) {
    const float force = part->blow > 0 ? part->blow / dt : load;
    part->pressure += (force / part->area - part->pressure) * (dt / (part->response + dt));
    part->pressure = part->pressure > 0.001F ? part->pressure : 0;
    part->blow = 0;
}

/// A part that has a material glows red.
static void glow(const Touch* self, uint32_t slot, float level) {
    orr_material_component* material = self->state->write_row(self->state, self->materials, slot);
    if (material != NULL) {
        material->emissive[0] = level;
    }
}

static orr_status feel(void* user, const orr_tick* tick, orr_error* error) {
    const Touch* self = user;
    take_blows(self);

    Loop parts = loop_over(self->parts, ORR_TERM_WRITE);
    while (next(self->state, &parts, sizeof(Part))) {
        const orr_entity entity = self->state->entity_at(self->state, parts.number);
        float load = 0;
        if (self->forces != NULL &&
            self->forces->read_total(self->forces, entity, &load, error) != ORR_OK) {
            return ORR_FAILED;
        }
        press(parts.row, load, tick->dt);
        glow(self, entity.slot, level_of(parts.row));
    }
    return ORR_OK;
}

/// A call from another plugin runs under our declarations, not under those of its system.
static void begin_reading(const Touch* self) {
    self->state->push_access(self->state, &(orr_access){.reads = &self->parts, .read_count = 1});
}

static TouchReading read_part(const TouchInterface* interface, orr_entity entity) {
    const Touch* self = interface->instance;
    TouchReading reading = {0};
    begin_reading(self);
    const Part* part = self->state->read_row(self->state, self->parts, entity.slot);
    if (part != NULL && self->state->is_alive(self->state, entity)) {
        reading = (TouchReading){entity, part->pressure, level_of(part)};
    }
    self->state->pop_access(self->state);
    return reading;
}

static uint32_t read_avatar(const TouchInterface* interface, orr_entity avatar,
                            TouchReading* readings, uint32_t capacity) {
    const Touch* self = interface->instance;
    uint32_t count = 0;
    begin_reading(self);
    Loop parts = loop_over(self->parts, ORR_TERM_READ);
    while (next(self->state, &parts, sizeof(Part))) {
        const Part* part = parts.row;
        if (part->avatar.slot == avatar.slot && part->avatar.generation == avatar.generation) {
            if (count < capacity) {
                const orr_entity entity = self->state->entity_at(self->state, parts.number);
                readings[count] = (TouchReading){entity, part->pressure, level_of(part)};
            }
            ++count;
        }
    }
    self->state->pop_access(self->state);
    return count;
}

static orr_status set_up(Touch* self, const orr_host* host, orr_error* error) {
    const orr_state* state = host->find_interface(host, (orr_str)ORR_STR(ORR_STATE_ID));
    *self = (Touch){.state = state,
                    .forces = host->find_interface(host, (orr_str)ORR_STR(ORR_CONTACT_FORCES_ID)),
                    .parts = state->find_table(state, part_schema.name),
                    .contacts = state->find_table(state, (orr_str)ORR_STR("contact")),
                    .materials = state->find_table(state, (orr_str)ORR_STR("material")),
                    .interface = {.struct_size = sizeof(TouchInterface),
                                  .instance = self,
                                  .read_part = read_part,
                                  .read_avatar = read_avatar}};

    if (self->forces == NULL) {
        host->log(
            host, ORR_LOG_WARNING,
            (orr_str)ORR_STR("nothing provides " ORR_CONTACT_FORCES_ID ", so only blows are felt"));
    }

    const orr_table writes[] = {self->parts, self->materials};
    const orr_system system = {
        .struct_size = sizeof system,
        .phase = ORR_PHASE_REACT,
        .name = ORR_STR("feel"),
        .access = {.reads = &self->contacts, .read_count = 1, .writes = writes, .write_count = 2},
        .run = feel,
        .user = self};
    if (host->add_system(host, &system, error) != ORR_OK) {
        return ORR_FAILED;
    }
    return host->provide(host, (orr_str)ORR_STR(TOUCH_ID), &self->interface, error);
}

static orr_status start(const orr_host* host, void** instance, orr_error* error) {
    Touch* self = malloc(sizeof *self);
    if (self == NULL) {
        return orr_fail(error, (orr_str)ORR_STR("there is not enough memory"));
    }
    if (set_up(self, host, error) != ORR_OK) {
        free(self);
        return ORR_FAILED;
    }
    *instance = self;
    return ORR_OK;
}

ORR_EXPORT const orr_module* orrery_module(void) {
    static const orr_schema* const tables[] = {&part_schema};
    static const orr_str provides[] = {ORR_STR(TOUCH_ID)};
    static const orr_str needs[] = {ORR_STR(ORR_STATE_ID)};
    static const orr_str can_use[] = {ORR_STR(ORR_CONTACT_FORCES_ID)};
    static const orr_module module = {.struct_size = sizeof module,
                                      .abi_version = ORR_ABI_VERSION,
                                      .name = ORR_STR("touch"),
                                      .version = ORR_STR("1.0.0"),
                                      .behaviour = 1,
                                      .tables = tables,
                                      .table_count = 1,
                                      .provides = {provides, 1},
                                      .needs = {needs, 1},
                                      .can_use = {can_use, 1},
                                      .start = start,
                                      .stop = free};
    return &module;
}
