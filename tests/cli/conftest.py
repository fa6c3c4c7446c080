import io

import pytest

from spacy_disco.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs the program in an empty folder. Gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as exit:
            main(list(map(str, arguments)))
        return (exit.value.code, *capsys.readouterr())

    return run
