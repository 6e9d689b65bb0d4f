// A module with one thing wrong, which its build chooses. With nothing chosen, its start fails.
#include <orrery/abi/module.h>
#include <orrery/abi/state.h>

#ifndef ABI_VERSION
#define ABI_VERSION ORR_ABI_VERSION
#endif
#ifndef PROVIDES
#define PROVIDES "test.nothing/1"
#endif
#ifndef NEEDS
#define NEEDS ORR_STATE_ID
#endif

#ifdef ROUNDS_DOWN
#include <fenv.h>

// Changes the mode as it loads, as a library linked with -ffast-math does.
__attribute__((constructor)) static void round_down(void) {
    fesetround(FE_DOWNWARD);
}
#endif

static orr_status start(const orr_host* host, void** instance, orr_error* error) {
    (void)host;
    (void)instance;
    return orr_fail(error, (orr_str)ORR_STR("the kettle is empty"));
}

static void stop(void* instance) {
    (void)instance;
}

ORR_EXPORT const orr_module* orrery_module(void) {
    static const orr_str provides = ORR_STR(PROVIDES);
    static const orr_str needs = ORR_STR(NEEDS);
    static const orr_module module = {.struct_size = sizeof module,
                                      .abi_version = ABI_VERSION,
                                      .name = ORR_STR(NAME),
                                      .provides = {&provides, 1},
                                      .needs = {&needs, 1},
                                      .start = start,
                                      .stop = stop};
    return &module;
}
