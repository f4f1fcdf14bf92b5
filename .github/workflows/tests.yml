# What .ci/run cannot try: other operating systems, and every notebook beside Colab's libraries.
name: tests

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  machines:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python start.py test --quick
      - run: python start.py test notebooks solutions
      - name: The students' copy installs, fetches the solver, and grades
        run: |
          python start.py release --out week.zip
          python -m zipfile -e week.zip student
          python student/cards-course/start.py check solutions/01_linked_lists.ipynb
          python student/cards-course/start.py check solutions/09_black_hole_constraints.ipynb

  like-colab:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install -r .ci/colab.txt
      - run: pip install .
      - name: None of Colab's versions was replaced
        run: test -z "$(grep == .ci/colab.txt | grep -vxFf <(pip freeze | tr _ -))"
      - run: pytest --nbval-lax --nbval-current-env notebooks solutions
