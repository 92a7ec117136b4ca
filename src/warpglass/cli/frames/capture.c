/* Preloaded into a GLUT program. It saves each picture as a PNG, and ends the program after the last one.
 * It declares what it needs of OpenGL, GLUT and zlib, so that it builds without their headers. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

unsigned long compressBound(unsigned long size);
int compress2(void *to, unsigned long *to_size, const void *from, unsigned long size, int level);
unsigned long crc32(unsigned long crc, const void *data, unsigned size);

enum { GLUT_WINDOW_WIDTH = 102, GLUT_WINDOW_HEIGHT = 103, GLUT_WINDOW_DOUBLEBUFFER = 115 };
enum { GL_FRONT = 0x404, GL_BACK = 0x405, GL_READ_BUFFER = 0xC02, GL_UNSIGNED_BYTE = 0x1401, GL_RGB = 0x1907 };
enum { GL_PACK_ROW_LENGTH = 0xD02, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_PACK_ALIGNMENT };
enum { GL_PIXEL_PACK_BUFFER = 0x88EB, GL_PIXEL_PACK_BUFFER_BINDING = 0x88ED };
enum { GL_READ_FRAMEBUFFER = 0x8CA8, GL_READ_FRAMEBUFFER_BINDING = 0x8CAA };
enum { MOST_WINDOWS = 1024, MOST_TIMERS = 4096, WATCH_MS = 50, QUIET_WATCHES = 4, QUIET_WATCHES_AT_FIRST = 100 };

static long frames;
static int quiet_watches, has_idle_callback, timers_pending;
static void (*display_callbacks[MOST_WINDOWS])(void);
static struct timer {
    void (*callback)(int);
    int value;
} timers[MOST_TIMERS];

static void fail(const char *what, const char *why) {
    fflush(stdout);
    fprintf(stderr, "warpglass: --frames: %s: %s\n", what, why);
    _exit(2);
}

static void *next(const char *name) {
    void *function = dlsym(RTLD_NEXT, name);
    if (!function) fail(name, "the program is not linked to it");
    return function;
}

#define REAL(result, name, ...) ((result(*)(__VA_ARGS__))next(#name))

static int window_value(int name) { return REAL(int, glutGet, int)(name); }

static int gl_value(int name) {
    int value = 0;
    REAL(void, glGetIntegerv, int, int *)(name, &value);
    return value;
}

/* Packed RGB rows, bottom first. The program's own settings for reading are put back. */
static void read_window(int width, int height, void *pixels) {
    void (*store)(int, int) = next("glPixelStorei"), (*choose)(int) = next("glReadBuffer");
    void (*bind_buffer)(int, int) = next("glBindBuffer"), (*bind_framebuffer)(int, int) = next("glBindFramebuffer");
    int buffer = gl_value(GL_PIXEL_PACK_BUFFER_BINDING), framebuffer = gl_value(GL_READ_FRAMEBUFFER_BINDING);
    int packing[4];
    for (int i = 0; i < 4; i++) {
        packing[i] = gl_value(GL_PACK_ROW_LENGTH + i);
        store(GL_PACK_ROW_LENGTH + i, GL_PACK_ROW_LENGTH + i == GL_PACK_ALIGNMENT);
    }
    bind_buffer(GL_PIXEL_PACK_BUFFER, 0);
    bind_framebuffer(GL_READ_FRAMEBUFFER, 0);
    int chosen = gl_value(GL_READ_BUFFER);
    choose(window_value(GLUT_WINDOW_DOUBLEBUFFER) ? GL_BACK : GL_FRONT);
    REAL(void, glReadPixels, int, int, int, int, int, int, void *)(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    choose(chosen);
    bind_framebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    bind_buffer(GL_PIXEL_PACK_BUFFER, buffer);
    for (int i = 0; i < 4; i++) store(GL_PACK_ROW_LENGTH + i, packing[i]);
}

static void write_chunk(FILE *file, const char *type, const void *data, uint32_t size) {
    uint32_t length = htonl(size), sum = htonl(crc32(crc32(0, type, 4), data, size));
    fwrite(&length, 4, 1, file);
    fwrite(type, 4, 1, file);
    fwrite(data, 1, size, file);
    fwrite(&sum, 4, 1, file);
}

/* Under the next name that is free, since a command may run several programs. */
static void write_png(const char *folder, int width, int height, const void *data, size_t size) {
    static long number;
    char path[8192];
    FILE *file;
    do snprintf(path, sizeof path, "%s/frame-%05ld.png", folder, ++number);
    while (!(file = fopen(path, "wbx")) && errno == EEXIST);
    if (!file) fail(path, strerror(errno));
    struct {
        uint32_t width, height;
        uint8_t bits, colour_type, methods[3];
    } header = {htonl(width), htonl(height), 8, 2};
    char signature[64];
    int length = snprintf(signature, sizeof signature, "Software%cwarpglass, %s", 0, strrchr(path, '/') + 1);
    fwrite("\x89PNG\r\n\x1a\n", 8, 1, file);
    write_chunk(file, "IHDR", &header, 13);
    write_chunk(file, "tEXt", signature, length);
    write_chunk(file, "IDAT", data, size);
    write_chunk(file, "IEND", "", 0);
    if (ferror(file) || fclose(file)) {
        const char *why = strerror(errno);
        unlink(path);
        fail(path, why);
    }
}

static void save_window(const char *folder) {
    int width = window_value(GLUT_WINDOW_WIDTH), height = window_value(GLUT_WINDOW_HEIGHT);
    size_t row = 3 * (size_t)width, size = (1 + row) * height; /* each of PNG's rows starts with its filter: 0 */
    unsigned long packed_size = compressBound(size);
    char *pixels = calloc(size, 1), *rows = calloc(size, 1), *packed = malloc(packed_size);
    if (!pixels || !rows || !packed) fail(folder, strerror(ENOMEM));
    read_window(width, height, pixels);
    for (int y = 0; y < height; y++) memcpy(rows + y * (1 + row) + 1, pixels + (height - 1 - y) * row, row);
    if (compress2(packed, &packed_size, rows, size, 1)) fail(folder, strerror(ENOMEM));
    write_png(folder, width, height, packed, packed_size);
    free(pixels);
    free(rows);
    free(packed);
}

static void take_frame(void) {
    const char *folder = getenv("WARPGLASS_FRAMES"), *most = getenv("WARPGLASS_MAX_FRAMES");
    if (folder && *folder) save_window(folder);
    frames++;
    if (most && frames == atol(most)) exit(0);
}

void glutSwapBuffers(void) {
    take_frame();
    REAL(void, glutSwapBuffers, void)();
}

/* A window with a single buffer need never swap. Its picture is finished when its callback returns. */
static void on_display(void) {
    long before = frames;
    quiet_watches = 0;
    display_callbacks[REAL(int, glutGetWindow, void)()]();
    if (frames == before && REAL(int, glutGetWindow, void)() && !window_value(GLUT_WINDOW_DOUBLEBUFFER)) take_frame();
}

void glutDisplayFunc(void (*callback)(void)) {
    int window = REAL(int, glutGetWindow, void)();
    if (window >= MOST_WINDOWS) fail("glutDisplayFunc", "the program has made too many windows");
    display_callbacks[window] = callback;
    REAL(void, glutDisplayFunc, void (*)(void))(callback ? on_display : NULL);
}

void glutIdleFunc(void (*callback)(void)) {
    has_idle_callback = callback != NULL;
    quiet_watches = 0;
    REAL(void, glutIdleFunc, void (*)(void))(callback);
}

static void set_timer(unsigned milliseconds, void (*callback)(int), int value) {
    REAL(void, glutTimerFunc, unsigned, void (*)(int), int)(milliseconds, callback, value);
}

static void on_timer(int slot) {
    struct timer timer = timers[slot];
    timers[slot].callback = NULL;
    timers_pending--;
    quiet_watches = 0;
    timer.callback(timer.value);
}

void glutTimerFunc(unsigned milliseconds, void (*callback)(int), int value) {
    if (!callback) return;
    int slot = 0;
    while (timers[slot].callback)
        if (++slot == MOST_TIMERS) fail("glutTimerFunc", "the program has too many timers pending");
    timers[slot] = (struct timer){callback, value};
    timers_pending++;
    set_timer(milliseconds, on_timer, slot);
}

/* With no idle callback, timer or redrawing, the program waits for a key or the mouse, and this display has neither. */
static void watch(int unused) {
    if (!has_idle_callback && !timers_pending && ++quiet_watches > (frames ? QUIET_WATCHES : QUIET_WATCHES_AT_FIRST))
        exit(0);
    set_timer(WATCH_MS, watch, 0);
}

void glutMainLoop(void) {
    set_timer(WATCH_MS, watch, 0);
    REAL(void, glutMainLoop, void)();
}
