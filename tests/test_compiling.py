import importlib.util

SOURCE = """
from spacy_disco.compiling import compiled

@compiled
def double(number):
    return 2 * number
"""


def test_a_damaged_cache_costs_only_time(tmp_path):
    def load():
        spec = importlib.util.spec_from_file_location(__name__, tmp_path / "doubling.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        assert module.double(2) == 4
        return sum(module.double.stats.cache_hits.values())

    (tmp_path / "doubling.py").write_text(SOURCE)
    assert [load(), load()] == [0, 1]
    for suffix in ("nbi", "nbc"):
        (path,) = tmp_path.rglob(f"*.{suffix}")
        path.write_bytes(path.read_bytes()[:40])
        assert [load(), load()] == [0, 1]
