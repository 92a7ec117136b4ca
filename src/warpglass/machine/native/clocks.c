// The device's timers. Both follow the host's time.
#include "scheduler.h"

EXPORT uint64_t wg_nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return (uint64_t)time.tv_sec * SECOND + time.tv_nsec;
}

EXPORT uint64_t wg_cycles(Resident *resident) {
    return (unsigned __int128)now() * resident->job->grid.launch.clock_khz / MILLISECOND;
}
