resources:
  jobs:
    claims_repair:
      name: Insurance claims
      description: A repair runs only the failed tasks and those below them again, within the same run.
      tasks:
        - task_key: extract_claims
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/extract_claims.py

        - task_key: extract_policies
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/extract_policies.py

        - task_key: append_claims
          depends_on:
            - task_key: extract_claims
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/append_claims.ipynb

        - task_key: merge_policies
          depends_on:
            - task_key: extract_policies
          sql_task:
            warehouse_id: 4f1c9a7be2d05a63
            file:
              path: ../src/merge_policies.sql

        - task_key: score_fraud
          depends_on:
            - task_key: append_claims
            - task_key: merge_policies
          job_cluster_key: main
          python_wheel_task:
            package_name: fraud
            entry_point: score_fraud
          libraries:
            - whl: ../dist/*.whl

        - task_key: refresh_claims_board
          depends_on:
            - task_key: score_fraud
          dashboard_task:
            dashboard_id: 01f02a8f4ca383e04eb9b8a313392582
            warehouse_id: 4f1c9a7be2d05a63

        - task_key: open_incident
          depends_on:
            - task_key: append_claims
          run_if: AT_LEAST_ONE_FAILED
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/open_incident.py

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2
