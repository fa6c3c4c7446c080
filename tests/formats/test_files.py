"""Files as people save them, pack them and break them."""

import gzip
import io
import random
import tarfile
import zipfile
import zlib

import pytest

from spacy_disco import DiscoWarning, FormatError, Tree, read, write
from spacy_disco.formats import FORMATS, limits
from spacy_disco.formats.limits import MAX_LINE_BYTES, MAX_NODES

from ..examples import T_TEXT, T

TEXT_FORMATS = sorted(FORMATS.keys() - {"spacy", "conllu"})
NAMES = ["2.xml", "10.xml", "p.1.s.2.xml", "p.1.s.10.xml"]


def saved(format, tmp_path, trees=(T, T)):
    write(trees, tmp_path / "clean", format)
    return (tmp_path / "clean").read_bytes()


@pytest.mark.parametrize("format", TEXT_FORMATS)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n\n"])
def test_encodings_and_line_ends(format, encoding, newline, tmp_path):
    text = "\n" + saved(format, tmp_path).decode()
    (tmp_path / "wrong.mrg").write_bytes(text.replace("\n", newline).encode(encoding))
    assert list(read(tmp_path / "wrong.mrg")) == [T, T]


@pytest.mark.parametrize("format", ["export", "discbracket", "ptb"])
def test_tabs_and_spaces_are_alike(format, tmp_path):
    swapped = saved(format, tmp_path).translate(bytes.maketrans(b" \t", b"\t "))
    (tmp_path / "swapped").write_bytes(swapped)
    assert list(read(tmp_path / "swapped")) == [T, T]


def test_the_suffix_decides_between_two_kinds_of_brackets(tmp_path):
    (tmp_path / "a.mrg").write_text("(S (SYM 1=1) (SYM 2=2))")
    assert next(read(tmp_path / "a.mrg")).words == ("1=1", "2=2")


def test_the_folder_of_a_job_gives_its_trees(tmp_path):
    (tmp_path / "trees").mkdir()
    (tmp_path / "job.json").write_text('{\n"version": 1}')
    write([T], tmp_path / "trees" / "0.jsonl.gz")
    assert list(read(tmp_path)) == [T]


def test_an_encoding_can_be_named_or_declared(tmp_path):
    tree = T.replace(words=["Łódź", *T.words[1:]])
    (tmp_path / "a").write_bytes(tree.to_string().encode("iso-8859-2"))
    xml = tree.to_string("tiger").replace("UTF-8", "ISO-8859-2")
    (tmp_path / "b").write_bytes(xml.encode("iso-8859-2"))
    assert [*read(tmp_path / "a", encoding="iso-8859-2"), *read(tmp_path / "b")] == [tree, tree]
    with pytest.raises(FormatError, match="unknown encoding"):
        read(tmp_path / "a", encoding="klingon")


def test_characters_and_line_ends_survive_the_seams_between_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_disco.formats.text.HEAD_BYTES", 1)
    (tmp_path / "a").write_bytes(f"{T_TEXT}\r\n{T_TEXT}\r\n(".encode())
    errors = []
    assert list(read(tmp_path / "a", on_error=errors.append)) == [T, T]
    assert "line 3" in str(errors[0])


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "treebank"
    folder.mkdir()
    for name in reversed(NAMES):
        (folder / name).write_text(
            f'<alpino_ds><node cat="top"><node begin="0" word="{name}"/></node></alpino_ds>'
        )
    (folder / ".DS_Store").write_bytes(b"\0\0\0\1")
    (folder / "README").write_text("About this treebank")
    return folder


@pytest.mark.parametrize("kind", ["folder", "tar", "tar.gz", "zip"])
def test_folders_and_archives_are_read_in_natural_order(kind, folder, tmp_path):
    path = folder if kind == "folder" else tmp_path / "archive"
    if kind == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in folder.iterdir():
                archive.write(file, f"treebank/{file.name}")
    elif kind != "folder":
        with tarfile.open(path, "w:gz" if kind == "tar.gz" else "w") as archive:
            archive.add(folder, "treebank")
    with pytest.warns(DiscoWarning, match="left out 1 file.*README"):
        trees = list(read(path))
    assert [(tree.words[0], tree.id) for tree in trees] == [(name, name[:-4]) for name in NAMES]


@pytest.mark.filterwarnings("ignore:left out")
def test_a_broken_file_in_a_folder_is_an_error_and_can_be_skipped(folder):
    (folder / "3.xml").write_text("<alpino_ds><node")
    (folder / "4.xml").write_text("garbage")
    with pytest.raises(FormatError, match=r"3\.xml"):
        list(read(folder))
    errors = []
    assert (len(list(read(folder, on_error=errors.append))), len(errors)) == (4, 2)


@pytest.mark.filterwarnings("ignore:left out")
def test_each_file_is_named_as_it_is_begun(folder):
    names = []
    assert all(names[-1].endswith(tree.words[0]) for tree in read(folder, on_file=names.append))
    assert len(names) == len(NAMES)


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(T_TEXT.encode()))))
    assert list(read("-")) == [T]


def test_missing_files_and_empty_folders(tmp_path):
    with pytest.raises(FormatError, match="nothing: No such file"):
        list(read(tmp_path / "nothing"))
    with pytest.raises(FormatError, match="no treebank file"):
        list(read(tmp_path))


def test_an_empty_file_is_pointed_out(tmp_path):
    (tmp_path / "a.export").write_text("\n")
    with pytest.warns(DiscoWarning, match=r"a\.export is empty"):
        assert list(read(tmp_path / "a.export")) == []


def test_reading_is_lazy(tmp_path):
    (tmp_path / "a").write_text(f"{T_TEXT}\n(broken\n", encoding="utf8")
    assert next(read(tmp_path / "a")) == T


@pytest.mark.parametrize("compress", [gzip.compress, zlib.compress])
def test_an_archive_that_swells_is_refused(compress, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 2**20)
    (tmp_path / "a.gz").write_bytes(compress(T_TEXT.encode() + b" " * 2**24))
    with pytest.raises(FormatError, match="200 times its size"):
        list(read(tmp_path / "a.gz"))


@pytest.mark.parametrize(
    ("start", "part", "count", "cause"),
    [
        ("(S (A 0=a) ", "(S ", MAX_NODES, "nodes"),
        ("(S (A a) ", "(S\n", MAX_NODES + 1, "nodes"),
        ("#BOS 1\n", "a N -- -- 0\n", MAX_NODES + 1, "nodes"),
        ("<alpino_ds>", "<node/>", MAX_NODES + 1, "nodes"),
        ("(S (A 0=", "a", MAX_LINE_BYTES + 1, "longer than 16 MB"),
    ],
)
def test_a_huge_sentence_is_refused(start, part, count, cause):
    with pytest.raises(FormatError, match=cause):
        Tree.from_string(start + part * count)


def mutate(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 1, 1, 2, 9, 60, len(data)])
        elsewhere = chance.randrange(len(data) + 1)
        data[start:end] = chance.choice(
            [b"", chance.randbytes(1), data[elsewhere : elsewhere + chance.randint(1, 40)]]
            + [bytes([mark]) for mark in b'()<>"=-#\n\t 059']
        )
    return bytes(data)


@pytest.mark.filterwarnings("ignore::spacy_disco.DiscoWarning")
@pytest.mark.parametrize(
    "format",
    ["gzip", *(pytest.param(name, marks=pytest.mark.slow) for name in (*FORMATS, "zip", "tar"))],
)
def test_mutated_files_give_trees_or_our_error(format, tmp_path):
    rich = T.replace(functions=["HD"] * 9, secondary_edges=[(1, 7, "SB")], id="s1")
    data = saved(format if format in FORMATS else "export", tmp_path, [rich, rich])
    packed = io.BytesIO()
    if format == "gzip":
        packed.write(gzip.compress(data, mtime=0))
    elif format == "zip":
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr(zipfile.ZipInfo("a.export"), data, zipfile.ZIP_DEFLATED)
    elif format == "tar":
        with tarfile.open(fileobj=packed, mode="w") as archive:
            member = tarfile.TarInfo("a.export")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    data = packed.getvalue()[:2048] or data
    chance = random.Random(format)
    refused = 0
    for _ in range(150):
        (tmp_path / "mutant").write_bytes(mutate(data, chance))
        try:
            assert all(tree.words for tree in read(tmp_path / "mutant"))
        except FormatError as error:
            assert "mutant" in str(error)
            refused += 1
    assert refused > 35
