"""Growing and applying Gini trees on bootstrap samples, compiled with Numba.

These are scikit-learn's trees, with exact splits, but nothing is sorted at a node. A value is
replaced by its *code*, its rank in the column. A node's rows are tallied by code, and a bit set
of the codes in use is then read in order. With word counts, only the rows that have the word are
visited, by intersecting two bit sets.

A *tally* packs two counts in one integer: irrelevant rows below bit 32, relevant rows above.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import njit
from numba.cpython.unsafe import numbers
from numpy.random import Generator
from numpy.typing import NDArray

from topsift.arrays import Mask
from topsift.compiled import compiled

Array = NDArray[Any]
LEAF = -1
_LOW = (1 << 32) - 1
# Unsigned indices spare Numba its check for negative ones.
_u = np.uint64
trailing_zeros: Any = numbers.trailing_zeros


@compiled
def grow(
    codes: Array, levels: Array, present: Array, relevant: Mask, trees: int, rng: Generator
) -> tuple[Array, Array, Array]:
    """Grow trees until their leaves are pure, with the classes weighted to balance.

    `codes[feature, row]` indexes `levels[feature]`, the feature's values in rising order.
    `present[feature]` is a bit set of the rows whose code is not 0, or empty for dense features.
    Returns each node's feature (or LEAF), its threshold (or the leaf's share of relevant weight)
    and its left child, which the right child follows. Node t is the root of tree t.
    """
    width, size = codes.shape
    weight = (size - relevant.sum()) / relevant.sum()
    feature = np.empty(trees * 2 * size, np.int32)
    value = np.empty(len(feature), np.float32)
    child = np.empty(len(feature), np.int64)
    tallies = np.empty(size, np.int64)
    order = np.empty(size, np.uint32)
    stack = np.empty((size + 1, 4), np.int64)
    scratch = (
        np.arange(width).astype(np.uint32),
        np.zeros(levels.shape[1], np.int64),
        np.zeros(levels.shape[1] // 64 + 1, np.uint64),
        np.zeros(size // 64 + 1, np.uint64),
        np.empty(size // 64 + 2, np.uint32),
        np.empty((size + 1, 2), np.uint64),
    )
    nodes = trees
    for tree in range(trees):
        tallies[:] = 0
        for _ in range(size):
            row = int(rng.random() * size)
            tallies[row] += 1 << (32 * relevant[row])
        drawn = 0
        for row in range(size):
            order[drawn] = row
            drawn += tallies[row] > 0
        stack[0] = tree, 0, drawn, tallies.sum()
        depth = 1
        while depth:
            depth -= 1
            node, start, end, total = stack[depth]
            column = LEAF
            if total >> 32 and total & _LOW:
                column, below, above, left = _best_split(
                    codes, present, order[start:end], tallies, total, weight, scratch, rng
                )
            feature[node] = column
            if column == LEAF:
                hits = weight * (total >> 32)
                value[node] = hits / (hits + (total & _LOW))
                continue
            value[node] = (levels[column, below] + levels[column, above]) / 2
            child[node] = nodes
            middle = _partition(order, start, end, codes[column], below)
            stack[depth] = nodes, start, middle, left
            stack[depth + 1] = nodes + 1, middle, end, total - left
            depth += 2
            nodes += 2
    return feature[:nodes].copy(), value[:nodes].copy(), child[:nodes].copy()


@njit(inline="always")
def _best_split(
    codes: Array,
    present: Array,
    rows: Array,
    tallies: Array,
    total: int,
    weight: float,
    scratch: tuple[Array, ...],
    rng: Generator,
) -> tuple[int, int, int, int]:
    """The best split's feature, the codes on either side of it, and the left side's tally.

    Like scikit-learn, this tries the square root of the number of features, and more only
    while all that it has tried are constant in the node.
    """
    features, by_code, in_use, members, occupied, queue = scratch
    width = len(features)
    tries = int(np.sqrt(width))
    sparse = present.size > 0
    blocks = 0
    if sparse:
        for row in rows:
            occupied[blocks] = row >> 6
            blocks += members[row >> 6] == 0
            members[row >> 6] |= _u(1) << _u(row & 63)

    all_hits, all_misses = weight * (total >> 32), float(total & _LOW)
    best = 1e100
    split: Any = (LEAF, 0, 0, 0)
    for tried in range(width):
        if tried >= tries and split[0] != LEAF:
            break
        pick = _u(tried + int(rng.random() * (width - tried)))
        column = features[pick]
        features[pick] = features[tried]
        features[tried] = column

        left = 0
        if sparse:
            # Blocks with rows left in them queue up again, which needs no branch.
            head = tail = seen = _u(0)
            for index in range(blocks):
                block = _u(occupied[_u(index)])
                shared = members[block] & present[column, block]
                queue[tail, 0], queue[tail, 1] = block, shared
                tail += _u(shared != 0)
            left = total
            while head < tail:
                block, shared = queue[head, 0], queue[head, 1]
                place = block * _u(64) + _u(trailing_zeros(shared))
                shared &= shared - _u(1)
                queue[tail, 0], queue[tail, 1] = block, shared
                tail += _u(shared != 0)
                head += _u(1)
                count = codes[column, place]
                by_code[count] += tallies[place]
                left -= tallies[place]
                seen |= _u(1) << _u(count)
            in_use[0] = seen
        else:
            for row in rows:
                rank = codes[column, row]
                by_code[rank] += tallies[row]
                in_use[rank >> 6] |= _u(1) << _u(rank & 63)

        previous: Any = 0
        for word in range(len(in_use)):
            bits = in_use[word]
            in_use[word] = 0
            while bits:
                code = word * 64 + np.int64(trailing_zeros(bits))
                bits &= bits - _u(1)
                hits, misses = weight * (left >> 32), float(left & _LOW)
                other_hits, other_misses = all_hits - hits, all_misses - misses
                near, far = hits + misses, other_hits + other_misses
                # The two sides' weighted Gini impurity is this over near * far.
                impurity = hits * misses * far + other_hits * other_misses * near
                if impurity < best * near * far:
                    best, split = impurity / (near * far), (np.int64(column), previous, code, left)
                left += by_code[_u(code)]
                by_code[_u(code)] = 0
                previous = code

    for index in range(blocks):
        members[occupied[index]] = 0
    return split


@njit(inline="always")
def _partition(order: Array, start: int, end: int, column: Array, threshold: float) -> int:
    """Move the rows at or below the threshold to the front, without branching."""
    middle = start
    for index in range(start, end):
        row = order[_u(index)]
        order[_u(index)] = order[_u(middle)]
        order[_u(middle)] = row
        middle += column[row] <= threshold
    return middle


@compiled
def vote(feature: Array, value: Array, child: Array, trees: int, columns: Array) -> Array:
    """The trees' mean vote for each row of `columns[feature, row]`."""
    size = columns.shape[1]
    votes = np.zeros(size)
    order = np.arange(size).astype(np.uint32)
    stack = np.empty((size + 1, 3), np.int64)
    for tree in range(trees):
        stack[0] = tree, 0, size
        depth = 1
        while depth:
            depth -= 1
            node, start, end = stack[depth]
            if feature[node] == LEAF:
                if value[node]:
                    for index in range(start, end):
                        votes[order[index]] += value[node]
                continue
            middle = _partition(order, start, end, columns[feature[node]], value[node])
            if middle > start:
                stack[depth] = child[node], start, middle
                depth += 1
            if middle < end:
                stack[depth] = child[node] + 1, middle, end
                depth += 1
    return votes / trees
