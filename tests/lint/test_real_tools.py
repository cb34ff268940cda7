"""The language server in Neovim, and the hook in pre-commit."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
def test_neovim_shows_and_fixes_findings_after_emoji(program, command, write, project, encoding):
    nvim = program("nvim")
    path = write(
        "a.md", "One\u2028line.\n\n😀😀 Fees skyrocketed, 👩‍💻 pay plummeted.\n\nMind the hurdle.\n"
    )
    settings = write("pyproject.toml", "[tool.plainsay]\n# Ours.\ncaution = 0.5\n\n[tool.other]\n")
    environment = {
        "SERVER": json.dumps([*command, "lsp"]),
        "ENCODING": encoding,
        "XDG_STATE_HOME": str(project.parent),
    }
    script = [nvim, "--clean", "--headless", "-n", "-l", HERE / "editor.lua"]
    subprocess.run(script, env=os.environ | environment, check=True, timeout=600)
    seen = json.loads((project / "seen.json").read_text())
    assert seen.pop("hover").startswith('"skyrocketed" means "')
    assert seen == {
        "opened": ["skyrocketed", "plummeted", "hurdle"],
        "replaced": ["plummeted", "hurdle"],
        "glossed": ["hurdle"],
        "kept": [],
        "typed": ["zorped"],
    }
    assert "😀😀 Fees rose fast, 👩‍💻 pay plummeted (" in path.read_text()
    assert '# Ours.\ncaution = 0.5\nkeep = ["hurdle"]\n' in settings.read_text()
    assert not (project.parent / "cache").exists()


def pre_commit(*arguments):
    home = {"PRE_COMMIT_HOME": str(Path.cwd().parent / "pre-commit")}
    command = [sys.executable, "-m", "pre_commit", *arguments]
    return subprocess.run(command, env=os.environ | home, capture_output=True, text=True)


def test_the_hook_stops_a_commit_until_it_is_fixed(command, write, git):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    entry = hook["entry"].replace("plainsay", shlex.join(command))
    hook |= {"entry": entry, "language": "system", "additional_dependencies": [], "args": ["--fix"]}
    write(".pre-commit-config.yaml", json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]}))
    write("code.py", "# Fees skyrocketed.\n")
    path = write("docs/a.MD", "Fees skyrocketed.\n")
    git("add", ".")
    assert "files were modified" in pre_commit("run").stdout
    assert path.read_text() == "Fees rose fast.\n"
    git("add", ".")
    assert pre_commit("run").returncode == 0


@pytest.mark.skipif(not os.environ.get("CI"), reason="installs plainsay and all that it needs")
def test_pre_commit_installs_the_hook_from_a_clone(write, git, project, monkeypatch):
    monkeypatch.undo()  # The real models are in the usual cache.
    monkeypatch.chdir(project)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    clone = project.parent / "clone"
    shutil.copytree(ROOT / "src", clone / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, clone)
    for arguments in (["init"], ["-c", "core.compression=0", "add", "."], ["commit", "-m", "All"]):
        git(*arguments, cwd=clone)
    write("a.rst", "The scandal torpedoed her campaign, and she hit the roof.\n")
    write("plainsay.toml", "sensitivity = 1\n")
    git("add", ".")
    done = pre_commit("try-repo", str(clone), "--all-files")
    assert done.returncode == 1
    assert "a.rst:1:" in done.stdout, done.stdout
