# Example rules for Prometheus, for a scrape job named db2-sync. Fit the limits to your checkpoint interval.
groups:
  - name: db2-sync
    rules:
      - alert: Db2SyncIsDown
        expr: up{job="db2-sync"} == 0
        for: 2m
        annotations:
          summary: db2-sync does not answer.
      - alert: Db2SyncCommitsNothing
        expr: delta(flink_jobmanager_job_numberOfCompletedCheckpoints[10m]) == 0
        for: 10m
        annotations:
          summary: "{{ $labels.job_name }} completes no checkpoint."
      - alert: Db2SyncKeepsRestarting
        expr: delta(flink_jobmanager_job_numRestarts[15m]) > 2
        annotations:
          summary: "{{ $labels.job_name }} keeps restarting. Its log has the cause."
      - alert: Db2SyncHasBadRows
        expr: sum by (job_name) (delta(flink_taskmanager_job_task_operator_numBadRows[10m])) > 0
        annotations:
          summary: "{{ $labels.job_name }} has skipped rows, or stored them as dead letters."
      - alert: Db2SyncHoldsLocks
        expr: flink_taskmanager_job_task_operator_oldestPreparedBranchAgeMs > 300000
        annotations:
          summary: Rows of {{ $labels.job_name }} have waited for their commit for over 5 minutes.
      - alert: Db2SyncIsBehindKafka
        expr: sum by (job_name) (flink_taskmanager_job_task_operator_pendingRecords) > 100000
        for: 15m
        annotations:
          summary: "{{ $labels.job_name }} is far behind its topics."
