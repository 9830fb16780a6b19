# Prometheus alert rules. Every API process reports the same gauges, so they are taken by `max`.
groups:
  - name: edgematch
    rules:
      - alert: EdgematchQueueHasNoWorker
        expr: max by (queue) (edgematch_waiting_jobs) > 0 and max by (queue) (edgematch_workers) == 0
        for: 2m
        annotations:
          summary: Jobs wait in the {{ $labels.queue }} queue, and no worker serves it.
      - alert: EdgematchJobsWaitLong
        expr: max(edgematch_oldest_waiting_job_age_seconds) > 300
        for: 5m
        annotations:
          summary: A job has had no turn for five minutes, so workers are too few.
      - alert: EdgematchWorkersKeepDying
        expr: sum(increase(edgematch_redeliveries_total[15m])) > 10
        annotations:
          summary: Work keeps being taken back from workers that have gone silent.
