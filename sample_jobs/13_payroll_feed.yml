resources:
  jobs:
    payroll_feed:
      name: Payroll feed
      description: Job and task notifications show who hears of a failure, and when nobody does.
      email_notifications:
        on_success:
          - payroll@example.com
        on_failure:
          - data-on-call@example.com
      tasks:
        - task_key: fetch_timesheets
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/fetch_timesheets.py
          max_retries: 2
          email_notifications:
            on_failure:
              - data-on-call@example.com

        - task_key: load_pay_rates
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/load_pay_rates.sql

        - task_key: calculate_pay
          depends_on:
            - task_key: fetch_timesheets
            - task_key: load_pay_rates
          job_cluster_key: main
          python_wheel_task:
            package_name: payroll
            entry_point: calculate_pay
          libraries:
            - whl: ../dist/*.whl

        - task_key: send_to_bank
          depends_on:
            - task_key: calculate_pay
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/send_to_bank.py
          max_retries: 2
          email_notifications:
            on_failure:
              - treasury@example.com
          notification_settings:
            alert_on_last_attempt: true

        - task_key: archive_inputs
          depends_on:
            - task_key: send_to_bank
          run_if: ALL_DONE
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/archive_inputs.ipynb

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2
