"""Keeping weights that are mapped from a file out of the process's resident memory.

Each page that was read counts as the process's own: the float32 weights that were rounded once, and
more of the embedding table with each new word. The system still caches the pages that we let go of.
"""

import ctypes
import mmap
import re
from pathlib import Path

from torch import Tensor

_MAPS = Path("/proc/self/smaps")
_MAPPING = re.compile(rb"^([0-9a-f]+)-([0-9a-f]+) \S+ \S+ \S+ (\d+).*\n((?:[A-Z].*\n)*)", re.M)
_SIZE = re.compile(rb"(\w+): +(\d+) kB")


def release_pages(weight: Tensor) -> None:
    """Of the whole file that the weight is mapped from, if there is one. Only Linux tells."""
    try:
        maps = _MAPS.read_bytes() if weight.is_cpu else b""
    except OSError:
        return
    address = weight.data_ptr()
    for found in _MAPPING.finditer(maps):
        start, end, inode = int(found[1], 16), int(found[2], 16), int(found[3])
        if start <= address < end and inode and _is_as_in_the_file(found[4]):
            size = ctypes.c_size_t(end - start)
            ctypes.CDLL(None).madvise(ctypes.c_void_p(start), size, mmap.MADV_DONTNEED)


def _is_as_in_the_file(details: bytes) -> bool:
    """A page that was written to would lose its content. In doubt, the answer is no."""
    sizes = {name.decode(): int(size) for name, size in _SIZE.findall(details)}
    changed = [sizes.get(name) for name in ("Anonymous", "Private_Dirty", "Swap")]
    return sizes.get("Rss", 0) > 0 and changed == [0, 0, 0]
