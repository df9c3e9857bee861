resources:
  jobs:
    churn_training:
      name: Churn model training
      description: Canceling one task lets the cleanup run, while canceling the run stops everything.
      trigger:
        model:
          securable_name: main.ml.customer_embeddings
          condition: MODEL_VERSION_READY
      tasks:
        - task_key: build_features
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/build_features.ipynb

        - task_key: train_model
          depends_on:
            - task_key: build_features
          job_cluster_key: main
          python_wheel_task:
            package_name: churn
            entry_point: train_model
          libraries:
            - whl: ../dist/*.whl

        - task_key: register_model
          depends_on:
            - task_key: train_model
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/register_model.ipynb

        - task_key: release_gpus
          depends_on:
            - task_key: train_model
          run_if: ALL_DONE
          job_cluster_key: main
          spark_python_task:
            python_file: ../src/release_gpus.py

        - task_key: profile_features
          depends_on:
            - task_key: build_features
          job_cluster_key: main
          notebook_task:
            notebook_path: ../src/profile_features.ipynb

        - task_key: refresh_drift_board
          depends_on:
            - task_key: profile_features
          dashboard_task:
            dashboard_id: 01f07e0263f6a36bdec4e09c4a27d1e1
            warehouse_id: 4f1c9a7be2d05a63

      job_clusters:
        - job_cluster_key: main
          new_cluster:
            spark_version: 16.4.x-scala2.12
            node_type_id: m5d.large
            num_workers: 2
