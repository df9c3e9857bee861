resources:
  jobs:
    sensor_quarantine:
      name: Sensor quarantine
      description: Excluded passes down a chain, even through an All done task, and then counts as a success.
      trigger:
        file_arrival:
          url: /Volumes/plant/raw/readings/
          min_time_between_triggers_seconds: 1800
          wait_after_last_change_seconds: 300
      tasks:
        - task_key: ingest_readings
          pipeline_task:
            pipeline_id: 280ce44d-baff-a738-c3de-7d973497f6ff

        - task_key: validate_readings
          depends_on:
            - task_key: ingest_readings
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/validate_readings.ipynb

        - task_key: merge_readings
          depends_on:
            - task_key: validate_readings
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/merge_readings.sql

        - task_key: quarantine_batch
          depends_on:
            - task_key: validate_readings
          run_if: AT_LEAST_ONE_FAILED
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/quarantine_batch.ipynb

        - task_key: notify_vendor
          depends_on:
            - task_key: quarantine_batch
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/notify_vendor.py

        - task_key: release_lock
          depends_on:
            - task_key: notify_vendor
          run_if: ALL_DONE
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/release_lock.py

        - task_key: close_batch
          depends_on:
            - task_key: merge_readings
            - task_key: release_lock
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/close_batch.sql

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2
