import shutil
import struct
import subprocess
import sys

import pytest

from spacy_disco import FormatError
from spacy_disco.drawing import draw, draw_actions

from ..examples import AWKWARD_WORDS, T, deep_tree
from .test_text import SHARED, flat

typst = pytest.importorskip("typst")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


def words_in(pdf):
    command = ["pdftotext", "-layout", "-", "-"]
    return subprocess.run(command, input=pdf, capture_output=True).stdout.decode().split()


def size_of(png):
    assert png.startswith(b"\x89PNG")
    return struct.unpack(">II", png[16:24])


@needs_poppler
def test_a_pdf_holds_its_words_as_text():
    words = ["Привет", "γλώσσα", "Tiếng", '#read("a")', "$x$", "*a*", "//", "--", "\\", '"']
    assert words_in(draw(flat(words), "pdf", tags=False, root=False)) == words
    assert {"[1]-obj1", "SV1-body"} <= set(words_in(draw(SHARED, "pdf", heads=True)))
    assert "MOVE-L" in words_in(draw_actions(T, "pdf"))


@needs_poppler
def test_a_black_pdf_has_no_colour():
    def has_colour(**options):
        pdf = draw(T, "pdf", marked="S", **options)
        image = subprocess.run(["pdftoppm", "-r", "40"], input=pdf, capture_output=True).stdout
        pixels = image.split(b"\n", 3)[3]
        return pixels[::3] != pixels[2::3]

    assert has_colour() and not has_colour(black=True)


def test_a_png_grows_with_its_dpi():
    small, large = (size_of(draw(T, "png", folded="VP", dpi=dpi)) for dpi in (100, None))
    assert large == pytest.approx([3 * side for side in small], abs=3)


def test_awkward_words_and_none():
    words = [word for word in AWKWARD_WORDS if word not in ("日本", "😀")]
    assert draw(flat(words), "pdf") == draw(flat(words), "pdf") != draw(flat([]), "pdf")
    assert min(size_of(draw(flat([]), "png"))) > 0


@pytest.mark.parametrize("format", ["pdf", "png"])
def test_a_letter_that_no_font_has_is_refused(format):
    word = "a\U000dfff0"  # Unicode has assigned nothing there.
    with pytest.raises(FormatError, match=r"no font .* of 'a\\U000dfff0'"):
        draw(flat(["é", "ö", word, "ü"]), format)


def test_a_font_by_name():
    assert b"DejaVuSansMono" in draw(T, "pdf", font="dejavu sans mono")
    with pytest.raises(FormatError, match="'Nonesuch' is neither"):
        draw(T, "pdf", font="Nonesuch")


@pytest.mark.parametrize(("format", "message"), [("pdf", "too large for pdf"), ("png", "pixels")])
def test_too_large(format, message):
    with pytest.raises(FormatError, match=message):
        draw(deep_tree(600), format)


def test_without_typst_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(FormatError, match=r"spacy_disco\[pictures\]"):
        draw(T, "pdf")
