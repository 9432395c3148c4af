"""Compiled twins of the primitives in operators.py."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from synth.domains.graphs.layout cimport (
    CODES, HEADER, LATENT, Packed, bit_count, bit_length, edge, edge_count, edges_of, end_of, lowest_bit, start_of,
)
from synth.kernel.values cimport (
    FAIL, MARKS, Codec, Machine, Value, drop, finish_list, fold_hash, footprint, mix, native, new_blob, new_list,
)

from synth.domains.graphs.graph import Graph

cdef enum:
    NO_LINKS, CORRESPONDING_NODES, ALL_PAIRS, LAST_TO_FIRST, ROOT_TO_ROOT
    LINKS = 7
    RENUMBER = 8
    DIRECTED = 16

cdef enum:
    BOTH_LATENT = LATENT << 7 | LATENT

cdef uint64_t[CODES * CODES] EDGE_HASHES
cdef int code
for code in range(CODES * CODES):
    EDGE_HASHES[code] = mix(code + 0x452821E638D01377ULL)

assert CODES * CODES <= MARKS

cdef struct Builder:
    Packed* graph
    Machine* machine  # its marks are the edges so far, where they may repeat
    uint16_t* edges
    int count
    uint64_t edge_sum


cdef inline bint begin(Builder* builder, Machine* machine, uint64_t observed, uint64_t latent, int room) noexcept nogil:
    builder.graph = <Packed*>new_blob(machine, HEADER + 2 * (room + 1), False)
    if builder.graph == NULL:
        return False
    builder.graph.observed, builder.graph.latent = observed, latent
    builder.machine = machine
    builder.edges, builder.count, builder.edge_sum = edges_of(builder.graph), 0, 0
    return True


cdef inline void add(Builder* builder, int code) noexcept nogil:
    builder.edges[builder.count] = code
    builder.count += 1
    builder.edge_sum += EDGE_HASHES[code]


cdef inline void add_if(Builder* builder, int code, bint wanted) noexcept nogil:
    """Without a branch, which the processor could not predict."""
    builder.edges[builder.count] = code
    builder.count += wanted
    builder.edge_sum += EDGE_HASHES[code] & -<uint64_t>wanted


cdef inline void add_if_new(Builder* builder, int code) noexcept nogil:
    add_if(builder, code, builder.machine.marks[code] != builder.machine.mark)
    builder.machine.marks[code] = builder.machine.mark


cdef inline void copy_edges(Builder* builder, Packed* graph) noexcept nogil:
    memcpy(builder.edges + builder.count, edges_of(graph), 2 * edge_count(graph))
    builder.count += edge_count(graph)
    builder.edge_sum += graph.edge_sum


cdef inline Value finish(Builder* builder, Machine* machine) noexcept nogil:
    cdef Packed* graph = builder.graph
    graph.edge_sum, graph.blob.size = builder.edge_sum, HEADER + 2 * builder.count
    graph.blob.hash = fold_hash(fold_hash(graph.observed, 0xA4093822299F31D0ULL), graph.latent) + builder.edge_sum
    machine.top = <char*>graph + footprint(graph.blob.size)
    return <Value>graph


cdef inline int oriented(int start, int end, bint directed) noexcept nogil:
    return edge(start, end) if directed else edge(min(start, end), max(start, end))


cdef inline void link(Builder* builder, int start, int end, bint directed, bint overlap) noexcept nogil:
    if not overlap:
        add(builder, oriented(start, end, directed))
    elif start != end:
        add_if_new(builder, oriented(start, end, directed))


cdef inline int pop_node(uint64_t* observed, uint64_t* latent) noexcept nogil:
    cdef int node
    if observed[0]:
        node = lowest_bit(observed[0])
        observed[0] &= observed[0] - 1
    else:
        node = LATENT + lowest_bit(latent[0])
        latent[0] &= latent[0] - 1
    return node


cdef inline int root(uint64_t observed, uint64_t latent) noexcept nogil:
    return LATENT + lowest_bit(latent) if latent else lowest_bit(observed)


cdef Value merge(Machine* machine, Value* arguments, int option) noexcept nogil:
    cdef Packed* a = <Packed*>arguments[0]
    cdef Packed* b = <Packed*>arguments[1]
    cdef uint64_t a_observed = a.observed, a_latent = a.latent, b_observed = b.observed, b_latent = b.latent
    cdef uint64_t observed, latent
    cdef int i, node, code, by = 0, links = option & LINKS, room = LATENT + LATENT
    cdef bint directed = option & DIRECTED
    cdef Builder builder
    if not a_observed | a_latent:
        return arguments[1]
    if not b_observed | b_latent:
        return arguments[0]
    if option & RENUMBER and a_latent & b_latent:
        by = bit_length(a_latent) - lowest_bit(b_latent)
        if bit_length(b_latent) + by > LATENT:
            return drop(machine)
        b_latent <<= by
    if links == ALL_PAIRS:
        room = CODES * CODES
    if not begin(&builder, machine, a_observed | b_observed, a_latent | b_latent, room + edge_count(a) + edge_count(b)):
        return FAIL

    # Graphs with no node in common cannot repeat an edge, so only the others pay for the check.
    cdef bint overlap = ((a_observed & b_observed) | (a_latent & b_latent)) != 0
    copy_edges(&builder, a)
    if overlap:
        machine.mark += 1
        if machine.mark == 0:
            memset(machine.marks, 0, sizeof(machine.marks))
            machine.mark = 1
        for i in range(edge_count(a)):
            machine.marks[edges_of(a)[i]] = machine.mark
        for i in range(edge_count(b)):
            code = edges_of(b)[i]
            add_if_new(&builder, code + by * ((code & BOTH_LATENT) >> 6))
    elif by:
        for i in range(edge_count(b)):
            code = edges_of(b)[i]
            add(&builder, code + by * ((code & BOTH_LATENT) >> 6))
    else:
        copy_edges(&builder, b)

    if links == CORRESPONDING_NODES:
        while a_observed | a_latent and b_observed | b_latent:
            node = pop_node(&a_observed, &a_latent)
            link(&builder, node, pop_node(&b_observed, &b_latent), directed, overlap)
    elif links == ALL_PAIRS:
        while a_observed | a_latent:
            node, observed, latent = pop_node(&a_observed, &a_latent), b_observed, b_latent
            while observed | latent:
                link(&builder, node, pop_node(&observed, &latent), directed, overlap)
    elif links == LAST_TO_FIRST:
        node = LATENT + bit_length(a_latent) - 1 if a_latent else bit_length(a_observed) - 1
        link(&builder, node, pop_node(&b_observed, &b_latent), directed, overlap)
    elif links == ROOT_TO_ROOT:
        link(&builder, root(a_observed, a_latent), root(b_observed, b_latent), directed, overlap)
    return finish(&builder, machine)


cdef Value edgeless(Machine* machine, uint64_t observed, uint64_t latent) noexcept nogil:
    cdef Builder builder
    return finish(&builder, machine) if begin(&builder, machine, observed, latent, 0) else FAIL


cdef Value constant(Machine* machine, Value* arguments, int latent) noexcept nogil:
    return edgeless(machine, 0, latent)


cdef Value explode(Machine* machine, Value* arguments, int _) noexcept nogil:
    return edgeless(machine, (<Packed*>arguments[0]).observed, (<Packed*>arguments[0]).latent)


cdef Value flip(Machine* machine, Value* arguments, int directed) noexcept nogil:
    cdef Packed* graph = <Packed*>arguments[0]
    cdef Builder builder
    cdef int i, code
    if not begin(&builder, machine, graph.latent, graph.observed, edge_count(graph)):
        return FAIL
    for i in range(edge_count(graph)):
        code = edges_of(graph)[i] ^ BOTH_LATENT
        add(&builder, oriented(start_of(code), end_of(code), directed))
    return finish(&builder, machine)


cdef Value part(Machine* machine, Value* arguments, int ends) noexcept nogil:
    """`latents` if `ends` is BOTH_LATENT, and `observed` if it is 0."""
    cdef Packed* graph = <Packed*>arguments[0]
    cdef Builder builder
    cdef int i
    if not begin(&builder, machine, 0 if ends else graph.observed, graph.latent if ends else 0, edge_count(graph)):
        return FAIL
    for i in range(edge_count(graph)):
        add_if(&builder, edges_of(graph)[i], edges_of(graph)[i] & BOTH_LATENT == ends)
    return finish(&builder, machine)


cdef Value nodes(Machine* machine, Value* arguments, int _) noexcept nogil:
    cdef uint64_t observed = (<Packed*>arguments[0]).observed, latent = (<Packed*>arguments[0]).latent
    cdef int i, node, count = bit_count(observed) + bit_count(latent)
    cdef Value* lone = new_list(machine, count)
    if lone == NULL:
        return FAIL
    for i in range(count):
        node = pop_node(&observed, &latent)
        lone[i] = edgeless(machine, 1ULL << node, 0) if node < LATENT else edgeless(machine, 0, 1ULL << (node - LATENT))
        if lone[i] == FAIL:
            return FAIL
    return finish_list(lone, count)


def twins(bint directed):
    cdef int direction = DIRECTED if directed else 0
    return {
        "null": native(constant, 0),
        "latent": native(constant, 1),
        "union": native(merge, direction | NO_LINKS),
        "unionD": native(merge, direction | RENUMBER | NO_LINKS),
        "unionC": native(merge, direction | RENUMBER | CORRESPONDING_NODES),
        "unionHT": native(merge, direction | LAST_TO_FIRST),
        "join": native(merge, direction | RENUMBER | ALL_PAIRS),
        "attach": native(merge, direction | RENUMBER | ROOT_TO_ROOT),
        "flip": native(flip, directed),
        "explode": native(explode, 0),
        "latents": native(part, BOTH_LATENT),
        "observed": native(part, 0),
        "nodes": native(nodes, 0),
    }


cdef int to_code(int node):
    return node if node >= 0 else LATENT + ~node


cdef int from_code(int code):
    return code if code < LATENT else ~(code - LATENT)


cdef class GraphCodec(Codec):
    cdef bint directed

    def __init__(self, bint directed):
        self.directed = directed

    cdef Value pack(self, Machine* machine, object value) except? 0:
        cdef Builder builder
        if (value.observed | value.latent).bit_length() > LATENT:
            return drop(machine)
        if not begin(&builder, machine, value.observed, value.latent, len(value.edges)):
            return FAIL
        for start, end in value.edges:
            add(&builder, oriented(to_code(start), to_code(end), self.directed))
        return finish(&builder, machine)

    cdef object unpack(self, Value value):
        cdef Packed* packed = <Packed*>value
        cdef uint16_t* codes = edges_of(packed)
        edges = [(from_code(start_of(codes[i])), from_code(end_of(codes[i]))) for i in range(edge_count(packed))]
        graph = Graph(packed.observed, packed.latent, frozenset(edges))
        return graph if self.directed else graph.undirected()
