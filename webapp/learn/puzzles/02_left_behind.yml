title: Scratch tables left behind
level: Easy
story: After each bad night, somebody has to drop the scratch tables by hand.
needs:
  - says: stage_data runs every time, and train_model exactly when it has succeeded.
    claims:
      - runs(stage_data)
      - runs(train_model) exactly when succeeds(stage_data)
  - says: drop_scratch always runs.
    claims:
      - runs(drop_scratch)
  - says: drop_scratch never starts before the other two have ended.
    claims:
      - after(drop_scratch, stage_data)
      - after(drop_scratch, train_model)
hints:
  - The edges are fine. What does drop_scratch ask of its parent?
  - Select drop_scratch and read the choices under **Run if**. One of them lets no failure stop the task.
  - Set the Run if of drop_scratch to **All done**.
moral: >-
  All done waits for its parents and then runs, however they ended. It has a price, which a later puzzle is about.
rules: [all-done]
job:
  name: Model training
  tasks:
    - task_key: stage_data
      notebook_task: {notebook_path: /model_training/stage_data}
    - task_key: train_model
      depends_on: [{task_key: stage_data}]
      notebook_task: {notebook_path: /model_training/train_model}
    - task_key: drop_scratch
      depends_on: [{task_key: train_model}]
      sql_task: {file: {path: /model_training/drop_scratch.sql}, warehouse_id: reporting}
