"""Taking a job a batch at a time, with any threads that evaluate batches ahead of the loop.

Batches are numbered. The loop offers a few at a time, any thread claims the next one, and the loop takes them
back in order. So a search gives the same candidates, in the same order, on any number of cores.
"""

import threading

cimport cython
from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock, PyThread_release_lock,
)
from libc.stdlib cimport free, malloc

from synth.kernel.batches cimport BATCH_BYTES, LARGEST_BATCH
from synth.kernel.machine cimport SCRATCH_BYTES
from synth.kernel.values cimport CALLS, RESULT_BYTES

cdef extern from *:
    """
    #if defined(__GNUC__) && !defined(_WIN32)
    #include <sched.h>
    #define HAS_ATOMICS 1
    #define load(at) __atomic_load_n(&(at)->value, __ATOMIC_SEQ_CST)
    #define swap(at, new) __atomic_exchange_n(&(at)->value, new, __ATOMIC_SEQ_CST)
    #define raise_from(at, old) __sync_bool_compare_and_swap(&(at)->value, old, (old) + 1)
    #if defined(__x86_64__)
    #define give_way(tries) ((tries) % 64 ? __builtin_ia32_pause() : (void)sched_yield())
    #else
    #define give_way(tries) ((tries) % 64 ? (void)0 : (void)sched_yield())
    #endif
    #else
    #define HAS_ATOMICS 0
    #define load(at) 0
    #define swap(at, new) 0
    #define raise_from(at, old) 0
    #define give_way(tries)
    #endif
    """
    bint HAS_ATOMICS
    int64_t load(Counter* at) noexcept nogil
    int64_t swap(Counter* at, int64_t new) noexcept nogil
    bint raise_from(Counter* at, int64_t old) noexcept nogil
    void give_way(int64_t tries) noexcept nogil

cdef enum:
    OWN_BATCH = 32  # candidates, few enough to stay in the nearest cache
    SMALLEST_BATCH = 12  # that is worth handing over
    ENTRIES_A_CANDIDATE = 16  # that a scan gets through in the same time
    TRIES_HOLDING_PYTHON = 1000  # if the caller has busy threads of its own, getting it back takes milliseconds
    TRIES_BEFORE_SLEEP = 20_000  # about a millisecond; waking a thread takes as long as a batch

CAN_HELP = HAS_ATOMICS


@cython.final
cdef class Crew:
    def __init__(self, Runtime runtime):
        self.runtime, self.helpers = runtime, []
        self.own.scratch = <char*>malloc(BATCH_BYTES + runtime.scratch_bytes)
        if self.own.scratch == NULL:
            raise MemoryError

    cdef int hire(self, int helpers) except -1:
        """As many as the system has memory and threads for, since the loop can do all the work."""
        for slot in range(RING):
            self.batches[slot].scratch = <char*>malloc(BATCH_BYTES + SCRATCH_BYTES)
            if self.batches[slot].scratch == NULL:
                return 0
        for _ in range(helpers):
            try:
                self.helpers.append(helper := Helper(self, self.runtime))
                (<Helper>helper).thread.start()
            except (MemoryError, RuntimeError):
                break
        return 0

    def __dealloc__(self):
        free(self.own.scratch)
        for slot in range(RING):
            free(self.batches[slot].scratch)

    def close(self):
        cdef Helper helper
        swap(&self.closing, 1)
        for helper in self.helpers:
            helper.wake()
        for helper in self.helpers:
            if helper.thread.is_alive():
                helper.thread.join()
        self.helpers.clear()

    cdef void begin(self, Job* job) noexcept:
        """A plug-in's Python would hold threads up, and is never called for a candidate that search does not reach."""
        cdef int64_t scale = 1 if job.scan == NULL else ENTRIES_A_CANDIDATE
        self.job, self.next, self.current = job[0], 0, NULL
        self.is_shared = len(self.helpers) and job.total >= 2 * SMALLEST_BATCH * scale and not self.runtime.calls_python
        if self.is_shared:
            self.stride = max(SMALLEST_BATCH * scale, min(job.total // RING, LARGEST_BATCH * scale))
        else:
            self.stride = 1 if self.runtime.calls_python else OWN_BATCH * scale

    cdef Batch* next_batch(self) noexcept:
        """Evaluated, or NULL after the last. It is the caller's until the next call."""
        if self.current == NULL or self.current.next == self.current.end:
            if self.is_shared:
                self.current = self.next_shared()
                return self.current
            if self.next == self.job.total:
                return NULL
            self.current, self.own.next = &self.own, self.next
            self.own.end = self.next = min(self.next + self.stride, self.job.total)
        self.job.evaluate(&self.runtime.machine, &self.job, self.current)
        return self.current

    cdef Batch* next_shared(self) noexcept:
        cdef Helper helper
        cdef Batch* batch
        cdef int64_t offered = self.offered.value
        while offered < self.taken + RING and self.next < self.job.total:
            batch, offered = &self.batches[offered % RING], offered + 1
            batch.next = self.next
            batch.end = self.next = min(self.next + self.stride, self.job.total)
        if offered == self.taken:
            return NULL
        swap(&self.offered, offered)
        for helper in self.helpers:
            helper.wake()
        while load(&self.finished[self.taken % RING]) <= self.taken:
            if not self.work(&self.runtime.machine):
                self.wait_for(self.taken)
        self.taken += 1
        return &self.batches[(self.taken - 1) % RING]

    cdef void end(self) noexcept:
        """Withdraw what is unclaimed and wait for the rest, after which no helper reads the job."""
        if not self.is_shared:
            return
        cdef int64_t claimed = swap(&self.claimed, self.offered.value)
        for ticket in range(self.taken, claimed):
            self.wait_for(ticket)
        self.taken = self.offered.value

    cdef bint work(self, Machine* machine) noexcept nogil:
        """On one batch, if any is on offer."""
        cdef int64_t ticket = load(&self.claimed)
        if ticket >= load(&self.offered):
            return False
        if raise_from(&self.claimed, ticket):
            self.job.evaluate(machine, &self.job, &self.batches[ticket % RING])
            swap(&self.finished[ticket % RING], ticket + 1)
        return True

    cdef void wait_for(self, int64_t ticket) noexcept:
        cdef int64_t tries = 0
        while tries < TRIES_HOLDING_PYTHON:
            if load(&self.finished[ticket % RING]) > ticket:
                return
            tries += 1
            give_way(tries)
        with nogil:  # a helper may need Python, to change the case of a text
            while load(&self.finished[ticket % RING]) <= ticket:
                tries += 1
                give_way(tries)


@cython.final
cdef class Helper:
    def __init__(self, Crew crew, Runtime runtime):
        self.crew, self.alarm = crew, PyThread_allocate_lock()
        self.machine.results = <char*>malloc(CALLS * RESULT_BYTES)
        if self.alarm == NULL or self.machine.results == NULL:
            raise MemoryError
        PyThread_acquire_lock(self.alarm, WAIT_LOCK)
        self.machine.inputs, self.machine.call = runtime.machine.inputs, runtime.machine.call
        self.thread = threading.Thread(target=self.run, daemon=True)

    def __dealloc__(self):
        free(self.machine.results)
        if self.alarm != NULL:
            PyThread_free_lock(self.alarm)

    def run(self):
        with nogil:
            self.serve()

    cdef void serve(self) noexcept nogil:
        cdef int tries = 0
        while not load(&self.crew.closing):
            tries = 0 if self.crew.work(&self.machine) else tries + 1
            if 0 < tries < TRIES_BEFORE_SLEEP:
                give_way(tries)
            elif tries:
                # An offer that comes after this look will see `asleep`, and ring the alarm.
                swap(&self.asleep, 1)
                if not (load(&self.crew.claimed) < load(&self.crew.offered) or load(&self.crew.closing)):
                    PyThread_acquire_lock(self.alarm, WAIT_LOCK)
                elif not swap(&self.asleep, 0):
                    PyThread_acquire_lock(self.alarm, WAIT_LOCK)
                tries = 0

    cdef void wake(self) noexcept:
        if load(&self.asleep) and swap(&self.asleep, 0):
            PyThread_release_lock(self.alarm)
