import subprocess
import sys
from pathlib import Path

FILES = {
    "numbers_used.py": "STEP = 1",
    "part.py": "from evolution.compiling import inlined\nfrom numbers_used import STEP\n"
    "@inlined\ndef part(x): return x + STEP",
    "whole.py": "from evolution.compiling import kernel\nfrom part import part\n"
    "@kernel\ndef whole(x): return part(x)\nprint(whole(10))",
}


def test_an_edit_in_another_file_takes_effect_in_spite_of_the_cache(tmp_path):
    def result_after(name, old, new):
        (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
        env = {"PYTHONPATH": str(Path(__file__).parents[2])}
        return int(subprocess.check_output([sys.executable, "-B", tmp_path / "whole.py"], env=env))

    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    assert result_after("part.py", "", "") == 11
    assert list(tmp_path.glob("__pycache__/*.nbi"))
    assert result_after("numbers_used.py", "1", "3") == 13
    assert result_after("part.py", "+", "*") == 30
