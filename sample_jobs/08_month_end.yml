resources:
  jobs:
    month_end:
      name: Month-end close
      description: If/else tasks branch on task values, and == compares text, so 12.0 is not 12.
      schedule:
        quartz_cron_expression: 0 0 18 LW * ?
        timezone_id: Europe/London
      tasks:
        - task_key: inspect_ledger
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/inspect_ledger.ipynb

        - task_key: has_open_entries
          depends_on:
            - task_key: inspect_ledger
          condition_task:
            op: GREATER_THAN
            left: "{{tasks.inspect_ledger.values.open_entries}}"
            right: "0"

        - task_key: post_open_entries
          depends_on:
            - task_key: has_open_entries
              outcome: "true"
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/post_open_entries.ipynb

        - task_key: trial_balance
          depends_on:
            - task_key: has_open_entries
              outcome: "false"
            - task_key: post_open_entries
          run_if: NONE_FAILED
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/trial_balance.sql

        - task_key: is_december
          depends_on:
            - task_key: trial_balance
          condition_task:
            op: EQUAL_TO
            left: "{{tasks.inspect_ledger.values.month}}"
            right: "12"

        - task_key: close_year
          depends_on:
            - task_key: is_december
              outcome: "true"
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/close_year.ipynb

        - task_key: close_month
          depends_on:
            - task_key: is_december
              outcome: "false"
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/close_month.ipynb

        - task_key: publish_accounts
          depends_on:
            - task_key: close_year
            - task_key: close_month
          dashboard_task:
            dashboard_id: 01f05f9e7859025474c4d5dace1675f0
            warehouse_id: 4f1c9a7be2d05a63

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2
