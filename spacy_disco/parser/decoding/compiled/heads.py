"""Favouring the arcs that agree with a sentence's phrases.

Arcs agree with a phrase if just one of its words, its head, has its own head outside it. So each
child's head is either the phrase's too, or depends on the head of another child.
"""

import cython
import numpy

Int = cython.typedef(cython.Py_ssize_t)
Ints = cython.typedef(cython.longlong[:])
Matrix = cython.typedef(cython.float[:, :])


def favour_phrases(arcs: Matrix, parents: tuple, bonus: cython.float) -> None:
    """Add `bonus` to those arcs, and twice that where the head is the whole phrase's.

    `arcs[word, head]` has the scores for the root on its diagonal, and `parents` are a `Tree`'s.
    From the bottom up, a phrase's head is the child's head that most prefers a head outside the
    phrase to the other children's.
    """
    length: Int = len(arcs)
    above: Ints = numpy.array(parents, numpy.int64)
    table: cython.longlong[:, :] = numpy.empty((3, length), numpy.int64)
    tops: Ints = table[0]  # For each word, the highest node over it that is done.
    is_head: Ints = table[1]  # Of that node.
    heads: Ints = table[2]  # Of the children of one phrase.
    with cython.nogil:
        for word in range(length):
            tops[word], is_head[word] = word, 1
        best: Int = 0
        for phrase in range(len(above) - 1, length - 1, -1):
            count: Int = 0
            for word in range(length):
                if above[tops[word]] == phrase:
                    tops[word], heads[count] = phrase, word
                    count += is_head[word]
            best = heads[0]
            largest: cython.float = -1e30
            for child in range(count if count > 1 else 0):
                own = heads[child]
                inside: cython.float = -1e30
                outside: cython.float = arcs[own, own]
                for word in range(length):
                    if tops[word] != phrase:
                        outside = max(outside, arcs[own, word])
                    elif is_head[word] and word != own:
                        inside = max(inside, arcs[own, word])
                if outside - inside > largest:
                    best, largest = own, outside - inside
            for child in range(count):
                own = heads[child]
                if own != best:
                    is_head[own] = 0
                    arcs[own, best] += bonus
                    for other in range(count):
                        arcs[own, heads[other]] += bonus * (other != child)
        arcs[best, best] += 2 * bonus
