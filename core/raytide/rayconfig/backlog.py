"""How often each of Ray's processes tells its raylet of the tasks beyond its first few."""

VARIABLE = "RAY_report_worker_backlog_interval_ms"
# Ray's default is a second, for which a burst would wait before it got all of its workers.
MILLISECONDS = 100
