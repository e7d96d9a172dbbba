// An OpenCL loader that misbehaves to order, so that the program needs no hook for faults. It passes every device off
// as a GPU. Whatever it does not define comes from the real loader, which it is linked against.
//
//   MOCK_EDITS=old|new|old|new   changes the kernel's source
//   MOCK_FAULT=NAME              lose, starve, corrupt or skip
//   MOCK_AFTER=JOURNAL           holds the fault back until this journal has a record
//   MOCK_CARDS=COUNT             makes each driver offer its first device this many times
//
// It aborts on a read that is queued behind a kernel, where a real driver may block.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

enum { DEVICE_TYPE = 0x1000, GPU = 4, EXECUTION_STATUS = 0x11d3, ALLOCATION_FAILURE = -4, OUT_OF_RESOURCES = -5 };
enum { DEVICE_NOT_FOUND = -1, COMPLETE = 0, JOB_WORDS = 7 };

static _Atomic int is_lost;

// The event of this thread's last kernel, until the thread has seen it complete.
static _Thread_local void *running;

static int strikes(const char *fault) {
    const char *chosen = getenv("MOCK_FAULT"), *journal = getenv("MOCK_AFTER");
    if (!chosen || strcmp(chosen, fault)) return 0;
    if (!journal) return 1;
    char text[4096] = "";
    FILE *file = fopen(journal, "r");
    if (!file || !fread(text, 1, sizeof text - 1, file)) abort();
    fclose(file);
    return strstr(text, "\nunit ") != NULL;
}

int clGetDeviceIDs(void *platform, uint64_t type, unsigned room, void **devices, unsigned *count) {
    if (!getenv("MOCK_CARDS")) return REAL(clGetDeviceIDs)(platform, type, room, devices, count);
    const unsigned cards = atoi(getenv("MOCK_CARDS"));
    void *first;
    if (count) *count = 0;
    if (!cards || REAL(clGetDeviceIDs)(platform, type, 1, &first, NULL)) return DEVICE_NOT_FOUND;
    for (unsigned card = 0; card < room && card < cards; card++) devices[card] = first;
    if (count) *count = cards;
    return 0;
}

int clGetDeviceInfo(void *device, unsigned name, size_t size, void *value, size_t *size_out) {
    int status = REAL(clGetDeviceInfo)(device, name, size, value, size_out);
    if (name == DEVICE_TYPE && value) *(uint64_t *)value = GPU;
    return status;
}

void *clCreateProgramWithSource(void *context, unsigned count, const char **texts, const size_t *lengths, int *status) {
    char *source = strndup(texts[0], lengths[0]), *edits = getenv("MOCK_EDITS") ? strdup(getenv("MOCK_EDITS")) : NULL;
    while (edits) {
        const char *old = strsep(&edits, "|"), *new = strsep(&edits, "|"), *at = strstr(source, old);
        if (!at || asprintf(&source, "%.*s%s%s", (int)(at - source), source, new, at + strlen(old)) < 0) abort();
    }
    return REAL(clCreateProgramWithSource)(context, count, (const char **)&source, NULL, status);
}

void *clCreateBuffer(void *context, uint64_t flags, size_t size, void *host, int *status) {
    if (!strikes("starve")) return REAL(clCreateBuffer)(context, flags, size, host, status);
    *status = ALLOCATION_FAILURE;
    return NULL;
}

int clEnqueueMarkerWithWaitList(void *queue, unsigned waits, const void *events, void *event);

int clEnqueueNDRangeKernel(void *queue, void *kernel, unsigned dimensions, const size_t *offset, const size_t *all,
                           const size_t *group, unsigned waits, const void *events, void *event) {
    // However fast the device, there must be work left once the journal has a record.
    if (getenv("MOCK_AFTER")) usleep(60000);
    if (strikes("starve")) return ALLOCATION_FAILURE;
    if (strikes("skip")) return clEnqueueMarkerWithWaitList(queue, waits, events, event);
    is_lost |= strikes("lose");
    int status = REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, all, group, waits, events, event);
    running = *(void **)event;
    return status;
}

int clEnqueueReadBuffer(void *queue, void *buffer, unsigned blocks, size_t offset, size_t size, void *host,
                        unsigned waits, const void *events, void *event) {
    if (running) abort();
    const int corrupts = strikes("corrupt");
    int status = REAL(clEnqueueReadBuffer)(queue, buffer, blocks || corrupts, offset, size, host, waits, events, event);
    for (size_t word = JOB_WORDS - 1; corrupts && word < size / 8; word += JOB_WORDS) ((uint64_t *)host)[word] ^= 4;
    return status;
}

int clGetEventInfo(void *event, unsigned name, size_t size, void *value, size_t *size_out) {
    int status = REAL(clGetEventInfo)(event, name, size, value, size_out);
    if (event == running && name == EXECUTION_STATUS && value && *(int *)value == COMPLETE) running = NULL;
    if (is_lost && name == EXECUTION_STATUS && value) *(int *)value = OUT_OF_RESOURCES;
    return status;
}

// A lost device may refuse even to give things back.
int clReleaseEvent(void *event) { return is_lost ? OUT_OF_RESOURCES : REAL(clReleaseEvent)(event); }
int clReleaseMemObject(void *buffer) { return is_lost ? OUT_OF_RESOURCES : REAL(clReleaseMemObject)(buffer); }
