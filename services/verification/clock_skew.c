// Preloaded into the second run of `orrery verify`, to set its calendar a year and a bit back. The
// two runs go in lockstep, so code that reads whole seconds would otherwise get the same from both.
#define _GNU_SOURCE // NOLINT(readability-identifier-naming)
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { skew_seconds = 34567891 };

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
int clock_gettime(clockid_t clock, struct timespec* now) {
    const int result = (int)syscall(SYS_clock_gettime, clock, now);
    if (result == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) {
        now->tv_sec -= skew_seconds;
    }
    return result;
}

int gettimeofday(struct timeval* now, void* zone) {
    (void)zone;
    struct timespec exact;
    const int result = clock_gettime(CLOCK_REALTIME, &exact);
    *now = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    return result;
}

time_t time(time_t* copy) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (copy != NULL) {
        *copy = now.tv_sec;
    }
    return now.tv_sec;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
