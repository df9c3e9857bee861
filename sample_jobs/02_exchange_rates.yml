resources:
  jobs:
    exchange_rates:
      name: Exchange rates
      description: All six Run if conditions judge the same two feeds.
      schedule:
        quartz_cron_expression: 0 0/5 * * * ?
        timezone_id: UTC
      queue:
        enabled: false
      tasks:
        - task_key: fetch_bank_rates
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/fetch_bank_rates.py

        - task_key: fetch_broker_rates
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/fetch_broker_rates.py

        - task_key: compare_feeds
          depends_on:
            - task_key: fetch_bank_rates
            - task_key: fetch_broker_rates
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/compare_feeds.ipynb

        - task_key: publish_rates
          depends_on:
            - task_key: fetch_bank_rates
            - task_key: fetch_broker_rates
          run_if: AT_LEAST_ONE_SUCCESS
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/publish_rates.sql

        - task_key: mark_feeds_healthy
          depends_on:
            - task_key: fetch_bank_rates
            - task_key: fetch_broker_rates
          run_if: NONE_FAILED
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/mark_feeds_healthy.sql

        - task_key: log_fetch_times
          depends_on:
            - task_key: fetch_bank_rates
            - task_key: fetch_broker_rates
          run_if: ALL_DONE
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/log_fetch_times.ipynb

        - task_key: open_ticket
          depends_on:
            - task_key: fetch_bank_rates
            - task_key: fetch_broker_rates
          run_if: AT_LEAST_ONE_FAILED
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/open_ticket.py

        - task_key: reuse_last_rates
          depends_on:
            - task_key: fetch_bank_rates
            - task_key: fetch_broker_rates
          run_if: ALL_FAILED
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/reuse_last_rates.sql

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2
