// Tells ThreadSanitizer what GLib's locks, thread pools and main loop order. GLib builds them on
// futexes, in code that is not instrumented, so without this any use of them may be called a race.
// check.sh has the linker send the program's calls here.
#include <glib.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): not our names
void __tsan_acquire(void* address);
void __tsan_release(void* address);

#define WRAPPED(type, name, parameters)                                                            \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAPPED(void, g_mutex_lock, (GMutex * mutex)) {
    __real_g_mutex_lock(mutex);
    __tsan_acquire(mutex);
}

WRAPPED(void, g_mutex_unlock, (GMutex * mutex)) {
    __tsan_release(mutex);
    __real_g_mutex_unlock(mutex);
}

WRAPPED(void, g_cond_wait, (GCond * condition, GMutex* mutex)) {
    __tsan_release(mutex);
    __real_g_cond_wait(condition, mutex);
    __tsan_acquire(mutex);
}

typedef struct {
    GOnce* once;
    GThreadFunc work;
    void* data;
} Once;

/// g_once's own test of the status is inline, and so is seen to acquire it.
static void* run_once(void* data) {
    const Once* call = data;
    void* result = call->work(call->data);
    __tsan_release((void*)&call->once->status);
    return result;
}

WRAPPED(void*, g_once_impl, (GOnce * once, GThreadFunc work, void* data)) {
    void* result = __real_g_once_impl(once, run_once, &(Once){once, work, data});
    __tsan_acquire((void*)&once->status);
    return result;
}

/// A task comes after every push so far, and before the pool's end, but not after another task.
typedef struct {
    GFunc work;
    void* data;
    char pushed;
    char finished;
} Pool;

static void run_task(void* task, void* data) {
    Pool* pool = data;
    __tsan_acquire(&pool->pushed);
    pool->work(task, pool->data);
    __tsan_release(&pool->finished);
}

WRAPPED(GThreadPool*, g_thread_pool_new,
        (GFunc work, void* data, int threads, gboolean exclusive, GError** error)) {
    Pool* pool = g_new(Pool, 1);
    *pool = (Pool){work, data};
    return __real_g_thread_pool_new(run_task, pool, threads, exclusive, error);
}

WRAPPED(gboolean, g_thread_pool_push, (GThreadPool * threads, void* task, GError** error)) {
    __tsan_release(&((Pool*)threads->user_data)->pushed);
    return __real_g_thread_pool_push(threads, task, error);
}

WRAPPED(void, g_thread_pool_free, (GThreadPool * threads, gboolean immediate, gboolean wait)) {
    Pool* pool = threads->user_data;
    __real_g_thread_pool_free(threads, immediate, wait);
    if (wait) {
        __tsan_acquire(&pool->finished);
        g_free(pool);
    }
}

/// An idle callback comes after the call that added it.
typedef struct {
    GSourceFunc work;
    void* data;
    GDestroyNotify free_data;
} Idle;

static gboolean run_idle(void* data) {
    __tsan_acquire(data);
    const Idle* idle = data;
    return idle->work(idle->data);
}

static void free_idle(void* data) {
    Idle* idle = data;
    if (idle->free_data != NULL) {
        idle->free_data(idle->data);
    }
    g_free(idle);
}

WRAPPED(guint, g_idle_add_full,
        (int priority, GSourceFunc work, void* data, GDestroyNotify free_data)) {
    Idle* idle = g_new(Idle, 1);
    *idle = (Idle){work, data, free_data};
    __tsan_release(idle);
    return __real_g_idle_add_full(priority, run_idle, idle, free_idle);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
