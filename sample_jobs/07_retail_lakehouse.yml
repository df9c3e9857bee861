resources:
  jobs:
    retail_lakehouse:
      name: Retail lakehouse
      description: A partial run picks one task of a large job, with its ancestors or its descendants.
      tasks:
        - task_key: ingest_orders
          pipeline_task:
            pipeline_id: a0caa26f-b086-f32e-b86c-8e71251250e5

        - task_key: ingest_payments
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/ingest_payments.py

        - task_key: ingest_customers
          pipeline_task:
            pipeline_id: 07b5a2e7-e6f3-d099-3aa7-ebff84de6c0e

        - task_key: ingest_stock
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/ingest_stock.py

        - task_key: clean_orders
          depends_on:
            - task_key: ingest_orders
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/clean_orders.ipynb

        - task_key: clean_payments
          depends_on:
            - task_key: ingest_payments
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/clean_payments.ipynb

        - task_key: clean_customers
          depends_on:
            - task_key: ingest_customers
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/clean_customers.ipynb

        - task_key: clean_stock
          depends_on:
            - task_key: ingest_stock
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/clean_stock.ipynb

        - task_key: match_payments
          depends_on:
            - task_key: clean_orders
            - task_key: clean_payments
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/match_payments.sql

        - task_key: gold_revenue
          depends_on:
            - task_key: match_payments
          job_cluster_key: main
          dbt_task:
            project_directory: ../dbt
            commands:
              - dbt deps
              - dbt build
            warehouse_id: 4f1c9a7be2d05a63
          libraries:
            - pypi:
                package: dbt-databricks

        - task_key: gold_customers
          depends_on:
            - task_key: clean_orders
            - task_key: clean_customers
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/gold_customers.sql

        - task_key: gold_stock
          depends_on:
            - task_key: clean_orders
            - task_key: clean_stock
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/gold_stock.sql

        - task_key: finance_dashboard
          depends_on:
            - task_key: gold_revenue
          dashboard_task:
            dashboard_id: 01f05f05b06adc784d2dba8a38b54c62
            warehouse_id: 4f1c9a7be2d05a63

        - task_key: segment_customers
          depends_on:
            - task_key: gold_customers
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/segment_customers.ipynb

        - task_key: export_segments
          depends_on:
            - task_key: segment_customers
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/export_segments.py

        - task_key: forecast_demand
          depends_on:
            - task_key: gold_stock
          job_cluster_key: main
          python_wheel_task:
            package_name: forecasting
            entry_point: forecast_demand
          libraries:
            - whl: ../dist/*.whl

        - task_key: send_reorders
          depends_on:
            - task_key: forecast_demand
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/send_reorders.py

        - task_key: optimize_tables
          depends_on:
            - task_key: gold_revenue
            - task_key: gold_customers
            - task_key: gold_stock
          run_if: ALL_DONE
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/optimize_tables.sql

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2
