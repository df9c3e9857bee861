import pytest
from engine.support import SAMPLES, all_cases

from webapp.formats.cases import differences, read_cases


@pytest.mark.parametrize("case", all_cases(), ids=lambda case: case.name)
def test_case(case):
    assert any(value != {} for value in case.expect.values())
    assert differences(case.expect, case.run()) == []


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.yml")), ids=lambda path: path.stem)
def test_a_sample_reads_cleanly_and_fits_the_gallery(path):
    cases = read_cases(SAMPLES / "scenarios" / path.name)
    job = cases[0].job
    assert job.notes == ()
    assert 0 < len(job.description) < 120
    assert max(map(len, job.tasks)) <= 20
    assert 2 <= len(cases) <= 5
    assert max(len(case.name) for case in cases) < 40
