import pytest

from benchmarks import comparison
from spacy_disco import DiscoError, write

from .examples import sample_trees


def test_the_comparison_writes_its_table_and_resumes(transformer_folder, tmp_path, monkeypatch):
    for split in ("train", "dev", "test"):
        write(sample_trees(split)[4:6], tmp_path / f"{split}.spacy")
    table = tmp_path / "table.md"

    def compare(*rows, epochs=1):
        paths = {"folder": tmp_path / "runs", "table": table}
        comparison.main(
            tmp_path, encoder=transformer_folder, epochs=epochs, row=list(rows), **paths
        )
        return [line.split(" | ") for line in table.read_text().splitlines()[6:]]

    (first,) = compare("Uni B")
    monkeypatch.setattr(comparison, "train", None)
    again, ceiling = compare("Uni B", "Gold order, spans")
    assert (again, first[0], ceiling[3]) == (first, "| Uni B", "100.0")
    with pytest.raises(DiscoError, match="name another"):
        compare("Uni B", epochs=2)
