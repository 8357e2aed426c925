import pytest

from schemas import stages
from schemas.stages import JOBS_IN_STEP, in_step, without_pauses


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(stages, "perf_counter", lambda: now[0])
    return now


def job(name, pauses, log):
    for stage in range(pauses):
        log.append(f"{name}{stage}")
        yield
    return name


def test_jobs_pass_each_stage_together_and_keep_their_numbers(clock):
    log = []
    ended = list(in_step([job("a", 2, log), job("b", 0, log), job("c", 3, log)]))
    assert log == ["a0", "c0", "a1", "c1", "c2"]
    assert ended == [(1, "b"), (0, "a"), (2, "c")]


def test_only_so_many_jobs_are_begun_at_a_time(clock):
    log = []
    ended = in_step(job(number, 1, log) for number in range(3 * JOBS_IN_STEP))
    assert next(ended) == (0, 0) and len(log) == JOBS_IN_STEP
    assert list(ended) == [(number, number) for number in range(1, 3 * JOBS_IN_STEP)]


def test_a_slow_job_ends_before_another_goes_on(clock):
    def slow():
        clock[0] += 1
        return (yield from job("slow", 2, log))

    log = []
    assert next(in_step([job("a", 2, log), slow(), job("b", 2, log)])) == (1, "slow")
    assert log == ["a0", "slow0", "slow1"]


def test_a_staged_function_can_be_called_as_a_plain_one():
    assert without_pauses(job)("a", 2, log=(log := [])) == "a" and log == ["a0", "a1"]
