title: Read before it was written
level: Easy
story: >-
  convert_prices takes the day's exchange rate from fetch_rate, as a task value. On some days the value is not there.
needs:
  - says: fetch_rate and load_prices run every time, and neither waits for the other.
    claims:
      - runs(fetch_rate)
      - runs(load_prices)
      - beside(fetch_rate, load_prices)
  - says: clean_prices runs exactly when load_prices has succeeded.
    claims:
      - runs(clean_prices) exactly when succeeds(load_prices)
  - says: convert_prices runs exactly when clean_prices and fetch_rate have both succeeded.
    claims:
      - after(convert_prices, fetch_rate)
      - runs(convert_prices) exactly when succeeds(clean_prices) and succeeds(fetch_rate)
hints:
  - It works on the days when fetch_rate happens to be quick.
  - A reference such as `{{tasks.fetch_rate.values.rate}}` reads a value. It does not wait for one.
  - Make convert_prices depend on fetch_rate too.
moral: A reference is not a dependency. Whatever reads a task value needs a path from the task that sets it.
rules: [task-values, parallel]
job:
  name: Price list
  tasks:
    - task_key: fetch_rate
      notebook_task: {notebook_path: /price_list/fetch_rate}
    - task_key: load_prices
      spark_python_task: {python_file: /price_list/load_prices.py}
    - task_key: clean_prices
      depends_on: [{task_key: load_prices}]
      notebook_task: {notebook_path: /price_list/clean_prices}
    - task_key: convert_prices
      depends_on: [{task_key: clean_prices}]
      notebook_task:
        notebook_path: /price_list/convert_prices
        base_parameters: {rate: "{{tasks.fetch_rate.values.rate}}"}
