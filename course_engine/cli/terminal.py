"""The shell of JupyterLab's terminal, in which `python` and `cards` must be the course's own.

A shell's start-up files often rebuild PATH, as pyenv's and /etc/profile do. So the course's
folder is put first again once they have run.
"""

import os
import shlex
import sys
from pathlib import Path

_FIRST = 'export PATH="$CARDS_BIN:$PATH"; unalias python cards 2>/dev/null; hash -r\n'
_BASH_LOGIN = """[ -r /etc/profile ] && . /etc/profile
for file in ~/.bash_profile ~/.bash_login ~/.profile; do
    [ -r "$file" ] && { . "$file"; break; }
done
"""
# Zsh reads each of its files from ZDOTDIR, which the user's own files may change.
_ZSH = """ours=$ZDOTDIR; ZDOTDIR=${{CARDS_ZDOTDIR:-$HOME}}
[ -r "$ZDOTDIR/{name}" ] && . "$ZDOTDIR/{name}"
CARDS_ZDOTDIR=$ZDOTDIR
"""


def shell_command(scratch: Path) -> list[str]:
    """What starts the user's shell. It needs files in `scratch`, and this process's environment."""
    folder = os.environ["CARDS_BIN"] = str(Path(sys.executable).parent)
    os.environ["PATH"] = os.pathsep.join([folder, os.environ.get("PATH", os.defpath)])
    shell = os.environ.get("SHELL") or ("powershell.exe" if os.name == "nt" else "sh")
    login = not sys.stdout.isatty()  # as Jupyter has it: no terminal has set things up already
    start = scratch / "start"
    match Path(shell).stem:
        case "bash":
            theirs = _BASH_LOGIN if login else "[ -r ~/.bashrc ] && . ~/.bashrc\n"
            start.write_bytes((theirs + _FIRST).encode())
            return [shell, "--rcfile", str(start)]
        case "zsh":
            for name in ".zshenv", ".zprofile":
                (scratch / name).write_text(_ZSH.format(name=name) + "ZDOTDIR=$ours\n")
            (scratch / ".zshrc").write_text(_ZSH.format(name=".zshrc") + _FIRST)
            places = [f"CARDS_ZDOTDIR={os.environ.get('ZDOTDIR', '')}", f"ZDOTDIR={scratch}"]
            return ["env", *places, shell, "-l" if login else "-i"]
        case "fish":
            return [shell, "-l" if login else "-i", "-C", "set -gx PATH $CARDS_BIN $PATH"]
        case "powershell" | "pwsh":
            first = "$env:PATH = $env:CARDS_BIN + [IO.Path]::PathSeparator + $env:PATH"
            return [shell, "-NoExit", "-Command", first]
        case "sh" | "dash" | "ash" | "ksh":
            theirs = os.environ.get("ENV", "")
            start.write_text((f". {shlex.quote(theirs)}\n" if theirs else "") + _FIRST)
            return ["env", f"ENV={start}", shell]
    return [shell]
