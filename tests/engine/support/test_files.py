import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_engine.support.files import decode

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "text", ["AS 2H", "a,É,€\n", "Zoë\x1a", "Zoë\0\0\0", '{"a": "<meta charset=koi8-r> é"}']
)
def test_text_reads_the_same_in_any_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text


@given(st.text(st.characters(codec="utf-8")))
def test_valid_utf_8_is_never_taken_for_something_else(text):
    assert decode(f"ab{text}".encode()) == f"ab{text}"


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\x89PNG\x81\x8d"])
def test_an_empty_or_binary_file_is_decoded_without_a_warning(data, caplog):
    assert len(decode(data)) == len(data.removeprefix(b"\xef\xbb\xbf")) and not caplog.records


@pytest.mark.parametrize("stray", b"\x81\x8d\x8f\x90\x9d")
def test_a_byte_that_windows_1252_leaves_out_spoils_no_other(stray):
    assert decode("O’Brien, Œuf, €5".encode("cp1252") + bytes([stray]))[:-1] == "O’Brien, Œuf, €5"
