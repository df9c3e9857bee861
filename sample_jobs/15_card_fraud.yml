resources:
  jobs:
    card_fraud:
      name: Card fraud stream
      description: A continuous job starts again whenever it ends, and backs off while it keeps failing.
      continuous:
        task_retry_mode: NEVER
      tasks:
        - task_key: score_payments
          notebook_task:
            notebook_path: ../src/score_payments.ipynb

        - task_key: watch_logins
          notebook_task:
            notebook_path: ../src/watch_logins.ipynb
