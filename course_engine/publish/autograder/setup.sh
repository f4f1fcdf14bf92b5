#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder. Gradescope depends on the system's
# python3, so that is left as it is, and everything is installed into the folder `source`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
if [[ -d source ]]; then cd source; fi

# uv takes a Python in this range if there is one, and otherwise downloads one.
export UV_PYTHON_INSTALL_DIR="$PWD/python" UV_NO_CACHE=1
python3 -m pip install --no-cache-dir --upgrade --target tools uv==0.13.15
tools/bin/uv venv --clear --seed --no-project --python '>=3.11,<3.14' venv
tools/bin/uv pip install --python venv --compile-bytecode -r requirements.txt -c constraints.txt

# A broken install should fail here, before any student meets it.
venv/bin/python -m compileall -q course
export PYTHONPATH="$PWD/course" CARDS_CACHE="$PWD/cache"
venv/bin/python -P -c 'import course_engine.grading.grade_class, nbval.plugin'
# Gradescope's containers cannot use bubblewrap.
venv/bin/python -P -m course_engine install-sandbox
