// Launches from the device. They run in order once their parent's blocks are over, which CUDA allows,
// and the parent's place in its queue waits for them.
#include "scheduler.h"

enum { TAIL_LAUNCH_STREAM = 3 };

// Rows: the function, grid x, y and z, block x, y and z, shared bytes, the stream, and the parameters' address and size.
EXPORT void wg_launch_device(Resident *resident, Strand *strand, uint32_t mask, uint32_t site, uint64_t rows[][LANES]) {
    Grid *grid = &resident->job->grid;
    EACH_LANE(lane, mask) {
        uint64_t size = rows[10][lane] < MOST_PARAM_BYTES ? rows[10][lane] : MOST_PARAM_BYTES;
        char params[MOST_PARAM_BYTES];
        for (uint64_t i = 0; i < size; i++) read_generic((Thread){resident, strand, lane, site}, rows[9][lane] + i, params + i, 1);
        Child *child = must_have(malloc(sizeof *child + size));
        child->launch = (ChildLaunch){
            .function = rows[0][lane],
            .grid = {rows[1][lane], rows[2][lane], rows[3][lane]},
            .block = {rows[4][lane], rows[5][lane], rows[6][lane]},
            .shared_bytes = rows[7][lane],
            .is_tail = rows[8][lane] == TAIL_LAUNCH_STREAM,
            .params = memcpy(child + 1, params, size),
            .param_bytes = size,
        };
        pthread_mutex_lock(&scheduler_lock);
        child->next = grid->children;
        grid->children = child;
        pthread_mutex_unlock(&scheduler_lock);
    }
}

static void submit_children(Job *job) {
    uint64_t count = 0;
    for (Child *child = job->grid.children; child; child = child->next) count++;
    ChildLaunch *launches = must_have(malloc(count * sizeof *launches)), *launch = launches + count;
    for (Child *child = job->grid.children; child; child = child->next) *--launch = child->launch;
    Queue *queue = wg_queue_create(engine_of(job));
    queue->references++;  // Python's
    launch_children(job->grid.launch.kernel_key, queue, launches, count);
    job->marker = wg_queue_mark(queue);
    wg_queue_release(queue);
    free(launches);
}

// What is left of a launch after its blocks. It runs on the callback thread, without the lock.
void follow_grid(void *argument) {
    Job *job = argument;
    Grid *grid = &job->grid;
    void (*end_launch)(void *) = grid->launch.hooks.end_launch;
    if (end_launch) end_launch(grid->launch.hooks.state);
    if (grid->children && !LOAD(engine_of(job)->state.stop)) submit_children(job);
    for (Child *child; (child = grid->children); free(child)) grid->children = child->next;
}

EXPORT void wg_engine_fail(Engine *engine, uint32_t kind) { record_fault(engine, (FaultRecord){.kind = kind, .site = NO_SITE}); }
