"""Classes of students, as course platforms hand them over."""

import csv
import importlib
import io
import random
import zipfile

from helpers import Work


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content.text() if isinstance(content, Work) else content)
    return data.getvalue()


def written(folder, files):
    for name, content in files.items():
        content = content.text() if isinstance(content, Work) else content
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def generated_work(name, number):
    """A distinct notebook, with mistakes from tests/answers, and the points that it loses."""
    rng, work, blank = random.Random(number), Work(name), Work(name, "exercises")
    wrong, care, scores = importlib.import_module(f"answers.{name[3:]}").WRONG, rng.random(), {}
    for question in dict.fromkeys(case[0] for case in wrong):
        luck = rng.random() + 0.35 * care
        if luck < 0.15:
            work.set(f"answer-{question}", blank[f"answer-{question}"]["source"])
            scores[question] = 0
        elif luck < 0.45:
            _, code, scores[question], _ = rng.choice([c for c in wrong if c[0] == question])
            work.set(f"answer-{question}", code)
    return work.add(f"student = {number}"), scores
