"""Threads that evaluate batches ahead of the bank loop.

Batches are numbered. The loop offers a few at a time, any thread claims the next one, and the loop takes them
back in order. So a search gives the same candidates, in the same order, on any number of cores.
"""

import threading

cimport cython
from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock, PyThread_release_lock,
)
from libc.stdlib cimport free, malloc

from synth.kernel.batches cimport BATCH_BYTES, LARGEST_BATCH, evaluate_batch
from synth.kernel.machine cimport SCRATCH_BYTES, Runtime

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
    TRIES_HOLDING_PYTHON = 1000  # if the caller has busy threads of its own, getting it back takes milliseconds
    TRIES_BEFORE_SLEEP = 20_000  # about a millisecond; waking a thread takes as long as a batch

CAN_HELP = HAS_ATOMICS


@cython.final
cdef class Crew:
    def __init__(self):
        self.helpers = []
        for slot in range(RING):
            self.batches[slot].scratch = <char*>malloc(BATCH_BYTES + SCRATCH_BYTES)
            if self.batches[slot].scratch == NULL:
                raise MemoryError

    def hire(self, Runtime runtime, int helpers):
        for _ in range(helpers):
            self.helpers.append(helper := Helper(self, runtime))
            try:
                (<Helper>helper).thread.start()
            except RuntimeError:  # the system has no thread to spare, and the loop can do all the work
                break

    def __dealloc__(self):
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
        self.job, self.next = job[0], 0
        self.stride = max(<int64_t>SMALLEST_BATCH, min(job.total // RING, <int64_t>LARGEST_BATCH))

    cdef Batch* next_batch(self, Machine* machine) noexcept:
        """Evaluated, or NULL after the last. It is the caller's until the next call."""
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
            if not self.work(machine):
                self.wait_for(self.taken)
        self.taken += 1
        return &self.batches[(self.taken - 1) % RING]

    cdef void end(self) noexcept:
        """Withdraw what is unclaimed and wait for the rest, after which no helper reads the job."""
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
            evaluate_batch(machine, &self.job, &self.batches[ticket % RING])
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
        if self.alarm == NULL:
            raise MemoryError
        PyThread_acquire_lock(self.alarm, WAIT_LOCK)
        self.machine.inputs, self.machine.call = runtime.machine.inputs, runtime.machine.call
        self.thread = threading.Thread(target=self.run, daemon=True)

    def __dealloc__(self):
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
