resources:
  jobs:
    invoice_export:
      name: Invoice export
      description: An All done cleanup is the only leaf, so it hides any failure above it.
      email_notifications:
        on_failure:
          - billing@example.com
      tasks:
        - task_key: stage_usage
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/stage_usage.sql

        - task_key: stage_prices
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/stage_prices.ipynb

        - task_key: build_invoices
          depends_on:
            - task_key: stage_usage
            - task_key: stage_prices
          job_cluster_key: main
          python_wheel_task:
            package_name: billing
            entry_point: build_invoices
          libraries:
            - whl: ../dist/*.whl

        - task_key: upload_invoices
          depends_on:
            - task_key: build_invoices
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/upload_invoices.py

        - task_key: drop_staging
          depends_on:
            - task_key: upload_invoices
          run_if: ALL_DONE
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/drop_staging.sql

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2
