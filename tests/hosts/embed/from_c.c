#include "from_c.h"

static double height_of_ball(const orr_engine* engine) {
    const orr_state* state = orr_engine_find(engine, (orr_str)ORR_STR(ORR_STATE_ID));
    const orr_table transforms = state->find_table(state, (orr_str)ORR_STR("transform"));
    const orr_entity ball = state->find_entity(state, (orr_str)ORR_STR("ball"));
    const orr_transform* transform = state->read_row(state, transforms, ball.slot);
    return transform->position[1];
}

static orr_status run_twice(orr_engine* engine, SeenFromC* seen, orr_error* error) {
    const orr_str height = ORR_STR("ball/transform.position.y");
    orr_snapshot start = 0;
    if (orr_engine_snapshot(engine, &start, error) != ORR_OK ||
        orr_engine_step(engine, 60, error) != ORR_OK ||
        orr_engine_get_number(engine, height, &seen->height_by_path, error) != ORR_OK) {
        return ORR_FAILED;
    }
    seen->hash = orr_engine_hash(engine);
    seen->height_in_table = height_of_ball(engine);

    if (orr_engine_restore(engine, start, error) != ORR_OK ||
        orr_engine_step(engine, 60, error) != ORR_OK) {
        return ORR_FAILED;
    }
    seen->hash_after_restore = orr_engine_hash(engine);
    return ORR_OK;
}

orr_status run_from_c(orr_str scene, SeenFromC* seen, orr_error* error) {
    const orr_engine_options options = {.struct_size = sizeof options, .scene = scene};
    orr_engine* engine = NULL;
    if (orr_engine_create(&options, &engine, error) != ORR_OK) {
        return ORR_FAILED;
    }
    const orr_status status = run_twice(engine, seen, error);
    orr_engine_destroy(engine);
    return status;
}
