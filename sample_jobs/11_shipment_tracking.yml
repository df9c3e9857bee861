resources:
  jobs:
    shipment_tracking:
      name: Shipment tracking
      description: Retries, retry intervals, timeouts and duration warnings deal with an unreliable API.
      timeout_seconds: 900
      tasks:
        - task_key: call_carrier_api
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/call_carrier_api.py
          max_retries: 3
          min_retry_interval_millis: 120000
          timeout_seconds: 180
          retry_on_timeout: true

        - task_key: read_depot_scans
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/read_depot_scans.ipynb
          max_retries: 2
          timeout_seconds: 300

        - task_key: match_shipments
          depends_on:
            - task_key: call_carrier_api
            - task_key: read_depot_scans
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/match_shipments.ipynb
          health:
            rules:
              - metric: RUN_DURATION_SECONDS
                op: GREATER_THAN
                value: 300
          email_notifications:
            on_duration_warning_threshold_exceeded:
              - logistics@example.com

        - task_key: update_estimates
          depends_on:
            - task_key: match_shipments
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/update_estimates.sql

        - task_key: report_outage
          depends_on:
            - task_key: call_carrier_api
          run_if: AT_LEAST_ONE_FAILED
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/report_outage.py

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2
