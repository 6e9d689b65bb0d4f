// A module with one flaw, which its build chooses, for `orrery check-plugin` to find. With nothing
// chosen it is sound, and counts ticks in the singleton `tally`.
#include <orrery/abi/input.h>
#include <orrery/abi/module.h>
#include <orrery/abi/state.h>

#include <fcntl.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef KIND
#define KIND ORR_MODULE_EXACT
#endif
#ifndef COUNT_TYPE
#define COUNT_TYPE ORR_TYPE_U64
#endif
#ifndef NEEDS
#define NEEDS ORR_STATE_ID
#endif

typedef struct orr_tallier {
    const orr_state* state;
    orr_table tally;
    orr_input input;
} orr_tallier;

#ifdef EXPORTS_MORE
ORR_EXPORT int stray_helper(void) {
    return 1;
}
#endif

#ifdef LINKS_ABSENT
int stray_helper(void);
#endif

static uint64_t next_count(uint64_t count) {
#if defined(IMPORTS_SIN)
    return count + (sinf((float)count) < 2 && rand() >= 0);
#elif defined(LINKS_ABSENT)
    return count + (uint64_t)stray_helper();
#elif defined(SHARES_A_GLOBAL)
    static uint64_t runs = 0;
    count = runs++;
#elif defined(ROUNDS_UP)
    fesetround(count == 2 ? FE_UPWARD : fegetround());
#elif defined(HANGS)
    if (count == 2) {
        pause();
    }
#elif defined(EXITS)
    if (count == 2) {
        _exit(0);
    }
#endif
    return count + 1;
}

static orr_status count(void* user, const orr_tick* tick, orr_error* error) {
    (void)tick;
    (void)error;
    const orr_tallier* self = user;
    uint64_t* tally = self->state->write_row(self->state, self->tally, 0);
    *tally = next_count(*tally);
    return ORR_OK;
}

#ifdef DEAF_INPUT
static orr_action read_nothing(const orr_input* self, orr_str action, uint32_t player) {
    (void)self, (void)action, (void)player;
    return (orr_action){0};
}

static orr_status bind_all(const orr_input* self, orr_str action, orr_str to, orr_error* error) {
    (void)self, (void)action, (void)to, (void)error;
    return ORR_OK;
}

static void feed_nothing(const orr_input* self, orr_str control, uint32_t device, float value) {
    (void)self, (void)control, (void)device, (void)value;
}

static void release_nothing(const orr_input* self) {
    (void)self;
}

static uint32_t poll_nothing(const orr_input* self, const orr_action_change** changes) {
    (void)self, (void)changes;
    return 0;
}

static orr_status apply_all(const orr_input* self, const orr_action_change* to, orr_error* error) {
    (void)self, (void)to, (void)error;
    return ORR_OK;
}
#endif

static orr_status start(const orr_host* host, void** instance, orr_error* error) {
    orr_tallier* self = malloc(sizeof *self);
    if (self == NULL) {
        return orr_fail(error, (orr_str)ORR_STR("there is not enough memory"));
    }
    self->state = host->find_interface(host, (orr_str)ORR_STR(ORR_STATE_ID));
    self->tally = self->state->find_table(self->state, (orr_str)ORR_STR("tally"));
    *instance = self;

#if defined(LEAKS_A_FILE)
    open("/dev/null", O_RDONLY);
#elif defined(LEAKS_MEMORY)
    static void* volatile kept;
    kept = malloc(100000);
    (void)kept;
#elif defined(DEAF_INPUT)
    self->input = (orr_input){
        sizeof(orr_input), 0,        self, read_nothing, bind_all, feed_nothing, release_nothing,
        poll_nothing,      apply_all};
    host->provide(host, (orr_str)ORR_STR(ORR_INPUT_ID), &self->input, error);
#endif

    const orr_system system = {.struct_size = sizeof system,
                               .phase = ORR_PHASE_LOGIC,
                               .name = ORR_STR("count"),
                               .access = {.writes = &self->tally, .write_count = 1},
                               .run = count,
                               .user = self};
    return host->add_system(host, &system, error);
}

ORR_EXPORT const orr_module* orrery_module(void) {
    static const orr_field field = {
        .struct_size = sizeof field, .type = COUNT_TYPE, .name = ORR_STR("count")};
    static const orr_layout layout = {
        .struct_size = sizeof layout, .size = 8, .fields = &field, .field_count = 1};
    static const orr_schema tally = {.struct_size = sizeof tally,
                                     .kind = ORR_TABLE_SINGLETON,
                                     .name = ORR_STR("tally"),
                                     .layout = &layout};
    static const orr_schema* const tables[] = {&tally};
    static const orr_str needs[] = {ORR_STR(ORR_STATE_ID), ORR_STR(NEEDS)};
#ifdef DEAF_INPUT
    static const orr_str provides = ORR_STR(ORR_INPUT_ID);
#endif
    static const orr_module module = {.struct_size = sizeof module,
                                      .abi_version = ORR_ABI_VERSION,
                                      .name = ORR_STR(NAME),
                                      .version = ORR_STR("2.5.0"),
                                      .behaviour = 7,
                                      .kind = KIND,
                                      .tables = tables,
                                      .table_count = 1,
#ifdef DEAF_INPUT
                                      .provides = {&provides, 1},
#endif
                                      .needs = {needs, 2},
                                      .start = start,
                                      .stop = free};
    return &module;
}
