/// Debug lines, as any module hands them to whoever draws them.
#ifndef ORRERY_ABI_LINES_H
#define ORRERY_ABI_LINES_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

/// In the world's frame. The colour is linear.
typedef struct orr_line {
    double from[3];
    double to[3];
    float color[4];
} orr_line;

/// Takes lines, in any number of calls.
typedef struct orr_line_sink {
    void* user;
    void (*add)(void* user, const orr_line* lines, uint32_t count);
} orr_line_sink;

ORR_END_C
#endif
