// A physics subsystem in plain C, in which every body rises at one metre a second.
#include <orrery/abi/module.h>
#include <orrery/abi/state.h>

#include <stdlib.h>

typedef struct orr_updraft {
    const orr_state* state;
    orr_table transforms;
    orr_table bodies;
} orr_updraft;

static orr_status rise(void* user, const orr_tick* tick, orr_error* error) {
    (void)error;
    const orr_updraft* self = user;
    orr_query query = {.terms = {{self->transforms, ORR_TERM_WRITE}, {self->bodies, ORR_TERM_READ}},
                       .term_count = 2,
                       .end = ORR_MAX_ROWS};
    orr_view view;
    while (self->state->next_view(self->state, &query, &view)) {
        orr_transform* transforms = view.rows[0];
        for (uint32_t i = 0; i < view.count; ++i) {
            if ((view.mask[i / ORR_BLOCK_ROWS] >> (i % ORR_BLOCK_ROWS) & 1U) != 0) {
                transforms[i].position[1] += tick->dt;
            }
        }
    }
    return ORR_OK;
}

static orr_status start(const orr_host* host, void** instance, orr_error* error) {
    orr_updraft* self = malloc(sizeof *self);
    if (self == NULL) {
        return orr_fail(error, (orr_str)ORR_STR("there is not enough memory"));
    }
    self->state = host->find_interface(host, (orr_str)ORR_STR(ORR_STATE_ID));
    self->transforms = self->state->find_table(self->state, (orr_str)ORR_STR("transform"));
    self->bodies = self->state->find_table(self->state, (orr_str)ORR_STR("body"));

    const orr_system system = {.struct_size = sizeof system,
                               .phase = ORR_PHASE_PHYSICS,
                               .name = ORR_STR("rise"),
                               .access = {.reads = &self->bodies,
                                          .writes = &self->transforms,
                                          .read_count = 1,
                                          .write_count = 1},
                               .run = rise,
                               .user = self};
    if (host->add_system(host, &system, error) != ORR_OK) {
        free(self);
        return ORR_FAILED;
    }
    *instance = self;
    return ORR_OK;
}

ORR_EXPORT const orr_module* orrery_module(void) {
    static const orr_str needs = ORR_STR(ORR_STATE_ID);
    static const orr_module module = {.struct_size = sizeof module,
                                      .abi_version = ORR_ABI_VERSION,
                                      .name = ORR_STR("updraft"),
                                      .version = ORR_STR("1.0.0"),
                                      .behaviour = 1,
                                      .needs = {&needs, 1},
                                      .start = start,
                                      .stop = free};
    return &module;
}
