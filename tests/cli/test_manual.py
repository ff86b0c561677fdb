import re
import shlex
from pathlib import Path

from dctw_gui.core.progress import Progress
from dctw_gui.demo.make import make_demo
from dctw_gui.labels.formats import read_labels, write_labels
from tests.cli.running import dctw, read_csv

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"


def test_the_examples_of_the_commands_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    demo = make_demo(tmp_path, Progress(), seconds=12, size=(160, 128))
    write_labels(Path("face.eaf"), demo.tiers[0])
    for language, code in re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL):
        if language == "csv":
            Path("list.csv").write_text(code)
        elif language == "python":
            exec(code, {})
        elif language == "sh":
            for line in code.splitlines():
                dctw(*shlex.split(line)[1:])
    assert read_labels(Path("voice.TextGrid"))[0].proposals
    (row,) = read_csv(Path("results/summary.csv"))
    assert Path("results", row["map"]).with_name("2-voice.eaf").exists()
