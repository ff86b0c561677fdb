import re
import shlex
from pathlib import Path

from dctw_gui.core.progress import Progress
from dctw_gui.demo.make import make_demo
from dctw_gui.labels.formats import read_labels, write_labels
from dctw_gui.media.map_file import write_map
from dctw_gui.media.source import Source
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


def test_the_examples_of_the_exporting_page(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    demo = make_demo(tmp_path, Progress(), seconds=6, size=(160, 128))
    write_labels(Path("face.eaf"), demo.tiers[0])
    write_map(Path("three.csv"), demo.truth, [Source(path) for path in demo.paths])
    page = PAGE.with_name("exporting.md").read_text(encoding="utf-8")
    for line in re.findall(r"^dctw (.*)", page, re.MULTILINE):
        dctw(*shlex.split(line))
        assert Path(line.split()[-1]).stat().st_size > 100
