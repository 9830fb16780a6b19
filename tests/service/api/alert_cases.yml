rule_files: [../../../docs/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'edgematch_waiting_jobs{queue="fast"}', values: 0x20}
      - {series: 'edgematch_waiting_jobs{queue="slow"}', values: 3x20}
      - {series: 'edgematch_workers{queue="fast"}', values: 0x20}
      - {series: 'edgematch_workers{queue="slow"}', values: 2x5 0x15}
      - {series: edgematch_oldest_waiting_job_age_seconds, values: 4x5 0+60x15}
    alert_rule_test:
      - {eval_time: 5m, alertname: EdgematchQueueHasNoWorker}
      - {eval_time: 5m, alertname: EdgematchJobsWaitLong}
      - eval_time: 10m
        alertname: EdgematchQueueHasNoWorker
        exp_alerts:
          - exp_labels: {queue: slow}
            exp_annotations: {summary: "Jobs wait in the slow queue, and no worker serves it."}
      - eval_time: 20m
        alertname: EdgematchJobsWaitLong
        exp_alerts:
          - exp_annotations: {summary: "A job has had no turn for five minutes, so workers are too few."}
