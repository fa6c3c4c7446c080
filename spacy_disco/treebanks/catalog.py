"""The open treebanks: their repositories, the files that we need, and a checksum of those."""

import re
from dataclasses import dataclass

from ..errors import DiscoError


@dataclass(frozen=True)
class OpenTreebank:
    name: str
    repository: str
    commit: str
    files: str
    """A regular expression for the paths, in the repository, of the files that we need."""
    checksum: str
    """See `fetching.checksum`."""
    licence: str
    credit: str

    def needs(self, path: str) -> bool:
        steps = path.split("/")
        is_plain = "\\" not in path and all(step and not step.startswith(".") for step in steps)
        return is_plain and re.fullmatch(self.files, path) is not None


_ALPINO_FOLDERS = "cdb|cgn_exs|eans|extra|[ghij]_suite|leuven_yellow_pages|qa"

OPEN_TREEBANKS = {
    treebank.name: treebank
    for treebank in (
        OpenTreebank(
            name="alpino",
            repository="https://github.com/rug-compling/Alpino",
            commit="d5a3a24255ac7fcdc3cc689a797e9b1ea129e8fa",
            files=rf"COPYING|Copyright|Treebank/({_ALPINO_FOLDERS})/[^/]+\.xml",
            checksum="4407c0eda4da9e7d6b5ae658e50fbb64c896ae2ffdab64646f6cb5dc16ea4469",
            licence="LGPL-2.1 or later",
            credit="van der Beek, Bouma, Malouf and van Noord, University of Groningen",
        ),
    )
}


def open_treebank(name: str) -> OpenTreebank:
    if name not in OPEN_TREEBANKS:
        raise DiscoError(f"{name!r} can't be fetched; these can: {', '.join(OPEN_TREEBANKS)}")
    return OPEN_TREEBANKS[name]
