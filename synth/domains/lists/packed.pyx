"""Compiled twins of the primitives in operators.py."""

from libc.string cimport memcpy

from synth.kernel.values cimport (
    FAIL, Machine, Value, finish_list, items, length, native, new_list, to_integer,
)

cdef enum:
    FRONT, BACK


cdef Value map_(Machine* machine, Value* arguments, int lists) noexcept:
    """`map` over one list, `zipWith` over two."""
    cdef Py_ssize_t i, count = min(length(arguments[1]), length(arguments[lists]))
    cdef Value* mapped = new_list(machine, count)
    cdef Value[2] given
    if mapped == NULL:
        return FAIL
    for i in range(count):
        given[0], given[1] = items(arguments[1])[i], items(arguments[lists])[i]
        mapped[i] = machine.call(machine, arguments[0], given)
        if mapped[i] == FAIL:
            return FAIL
    return finish_list(mapped, count)


cdef Value fold(Machine* machine, Value* arguments, int start) noexcept:
    cdef Value so_far = arguments[1]
    cdef Value* values = items(arguments[2])
    cdef Py_ssize_t i, count = length(arguments[2])
    cdef Value[2] given
    for i in range(count):
        if start == FRONT:
            given[0], given[1] = so_far, values[i]
        else:
            given[0], given[1] = values[count - 1 - i], so_far
        so_far = machine.call(machine, arguments[0], given)
        if so_far == FAIL:
            break
    return so_far


cdef Value fold_tree(Machine* machine, Value* arguments, int _) noexcept:
    cdef Py_ssize_t i, count = length(arguments[1])
    cdef Value* values = new_list(machine, count)
    if values == NULL or count == 0:
        return FAIL
    memcpy(values, items(arguments[1]), count * sizeof(Value))
    while count > 1:
        for i in range(count // 2):
            values[i] = machine.call(machine, arguments[0], values + 2 * i)
            if values[i] == FAIL:
                return FAIL
        if count % 2:
            values[count // 2] = values[count - 1]
        count = (count + 1) // 2
    return values[0]


cdef inline Value list_of(Machine* machine, Value* values, Py_ssize_t count) noexcept:
    cdef Value* copy = new_list(machine, count)
    if copy == NULL:
        return FAIL
    memcpy(copy, values, count * sizeof(Value))
    return finish_list(copy, count)


cdef Value single(Machine* machine, Value* arguments, int _) noexcept:
    return list_of(machine, arguments, 1)


cdef Value concat(Machine* machine, Value* arguments, int _) noexcept:
    cdef Value* rows = items(arguments[0])
    cdef Py_ssize_t i, count = 0
    for i in range(length(arguments[0])):
        count += length(rows[i])
    cdef Value* joined = new_list(machine, count)
    if joined == NULL:
        return FAIL
    count = 0
    for i in range(length(arguments[0])):
        memcpy(joined + count, items(rows[i]), length(rows[i]) * sizeof(Value))
        count += length(rows[i])
    return finish_list(joined, count)


cdef Value transpose(Machine* machine, Value* arguments, int _) noexcept:
    cdef Value* rows = items(arguments[0])
    cdef Value* column
    cdef Py_ssize_t i, j, filled, height = length(arguments[0]), width = 0
    for i in range(height):
        width = max(width, length(rows[i]))
    cdef Value* columns = new_list(machine, width)
    if columns == NULL:
        return FAIL
    for j in range(width):
        column, filled = new_list(machine, height), 0
        if column == NULL:
            return FAIL
        for i in range(height):
            if j < length(rows[i]):
                column[filled] = items(rows[i])[j]
                filled += 1
        columns[j] = finish_list(column, filled)
    return finish_list(columns, width)


cdef Value item_at(Machine* machine, Value* arguments, int end) noexcept:
    cdef Py_ssize_t count = length(arguments[0])
    return items(arguments[0])[0 if end == FRONT else count - 1] if count else FAIL


cdef Value without(Machine* machine, Value* arguments, int end) noexcept:
    cdef Py_ssize_t count = length(arguments[0])
    return list_of(machine, items(arguments[0]) + (end == FRONT), count - 1) if count else arguments[0]


cdef Value reverse(Machine* machine, Value* arguments, int _) noexcept:
    cdef Py_ssize_t i, count = length(arguments[0])
    cdef Value* backwards = new_list(machine, count)
    if backwards == NULL:
        return FAIL
    for i in range(count):
        backwards[i] = items(arguments[0])[count - 1 - i]
    return finish_list(backwards, count)


cdef Value choose(Machine* machine, Value* arguments, int _) noexcept:
    if arguments[0] == FAIL:
        return FAIL
    return arguments[1] if to_integer(arguments[0]) else arguments[2]


def twins():
    return {
        "map": native(map_, 1),
        "zipWith": native(map_, 2),
        "foldl": native(fold, FRONT),
        "foldr": native(fold, BACK),
        "foldTree": native(fold_tree, 0),
        "single": native(single, 0),
        "concat": native(concat, 0),
        "transpose": native(transpose, 0),
        "head": native(item_at, FRONT),
        "last": native(item_at, BACK),
        "tail": native(without, FRONT),
        "init": native(without, BACK),
        "reverse": native(reverse, 0),
        "if": native(choose, 0),
    }
