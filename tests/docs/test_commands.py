import pytest
from pages import PAGES, Page
from session import faults_in, matches


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.commands_to_run()], ids=lambda page: page.name
)
def test_the_commands_do_as_the_page_shows(page, tmp_path):
    if faults := faults_in(page.commands_to_run(), tmp_path):
        pytest.fail("\n".join(faults), pytrace=False)


def test_a_wrong_status_or_output_is_found(tmp_path):
    text = """
```sh
word=kept
false
true    # exits with 1
false   # exits with 1
```
```console
$ echo $word
kept
$ echo $word
lost
$ echo unshown
```
<!-- not run: it would fail -->
```sh
false
```
<!-- not run -->
```python
raise SystemExit(4)
```
"""
    faults = faults_in(Page("page", text).commands_to_run(), tmp_path)
    assert [int(fault.split(":")[1]) for fault in faults] == [4, 5, 11, 13, 21]


def test_only_times_and_what_is_left_out_may_differ():
    shown = ["  proved  a  0.01s", "  …", "hash 0x12…", "2 proved in 0.01s"]
    printed = "Compiling...\n  proved  a  12.50s\n  proved  b\nhash 0x1234\n2 proved in 13.00s\n"
    assert matches(shown, printed)
    for old, new in [("proved  a", "refuted  a"), ("0x12", "0x13"), ("2 proved", "3 proved")]:
        assert not matches(shown, printed.replace(old, new))
    assert not matches(shown, printed + "warning\n")
