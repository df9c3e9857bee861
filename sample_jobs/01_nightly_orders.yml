resources:
  jobs:
    nightly_orders:
      name: Nightly orders
      description: Two loads run side by side, and a failure in either stops the report but starts the pager.
      schedule:
        quartz_cron_expression: 0 30 2 * * ?
        timezone_id: America/New_York
      tasks:
        - task_key: load_orders
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/load_orders.ipynb

        - task_key: load_customers
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/load_customers.ipynb

        - task_key: reconcile
          depends_on:
            - task_key: load_orders
            - task_key: load_customers
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/reconcile.sql

        - task_key: refresh_dashboard
          depends_on:
            - task_key: reconcile
          dashboard_task:
            dashboard_id: 01f00a672c393963bbda42a91fe1cc85
            warehouse_id: 4f1c9a7be2d05a63

        - task_key: page_on_call
          depends_on:
            - task_key: reconcile
          run_if: AT_LEAST_ONE_FAILED
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/page_on_call.py

        - task_key: cleanup
          depends_on:
            - task_key: reconcile
          run_if: ALL_DONE
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/cleanup.ipynb

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2
