title: All done, and not done
level: Medium
story: >-
  list_files sets `files` to the number of new files. unmount is set to All done, and yet on quiet days the share
  stays mounted.
values:
  files: {reference: "{{tasks.list_files.values.files}}", may_be: count}
needs:
  - says: mount runs every time, and list_files exactly when it has succeeded.
    claims:
      - runs(mount)
      - runs(list_files) exactly when succeeds(mount)
  - says: import_files runs exactly when list_files has succeeded and `files` is above 0.
    claims:
      - runs(import_files) exactly when succeeds(list_files) and files > 0
  - says: unmount always runs, and never before those three have ended.
    claims:
      - runs(unmount)
      - after(unmount, import_files)
      - after(unmount, list_files)
      - after(unmount, mount)
hints:
  - All done is judged only if some parent is not Excluded.
  - unmount needs a parent that is never Excluded, and it must still wait for import_files.
  - Make unmount depend on mount too.
moral: All done does not mean always. A cleanup should also depend on the task that made the mess.
rules: [all-excluded, all-done]
job:
  name: File import
  tasks:
    - task_key: mount
      spark_python_task: {python_file: /file_import/mount.py}
    - task_key: list_files
      depends_on: [{task_key: mount}]
      notebook_task: {notebook_path: /file_import/list_files}
    - task_key: any_files
      depends_on: [{task_key: list_files}]
      condition_task: {op: GREATER_THAN, left: "{{tasks.list_files.values.files}}", right: "0"}
    - task_key: import_files
      depends_on: [{task_key: any_files, outcome: "true"}]
      notebook_task: {notebook_path: /file_import/import_files}
    - task_key: unmount
      depends_on: [{task_key: import_files}]
      run_if: ALL_DONE
      spark_python_task: {python_file: /file_import/unmount.py}
