from ink2mqtt.system.rate import RateLimit


def test_a_burst_passes_and_then_one_each_interval():
    limit = RateLimit(1000, burst=3)
    assert [limit.admit(now) for now in (0, 0, 0, 0, 999, 1000, 1000)] == [True, True, True, False, False, True, False]


def test_no_more_than_a_burst_is_saved_up():
    limit = RateLimit(10, burst=5)
    limit.admit(0)
    assert [limit.admit(1e6, count) for count in (5.5, 4, 2, 1)] == [False, True, False, True]


def test_work_on_credit_is_paid_off_first_and_costs_at_least_an_interval():
    limit = RateLimit(10, burst=2)
    limit.spend(0, 100)
    assert limit.ready_ms == 80
    limit.spend(0, 1)
    assert [limit.admit(now) for now in (99, 100)] == [False, True]
