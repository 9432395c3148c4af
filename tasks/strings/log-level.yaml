description: The message of an error line, and nothing for any other line.
examples:
  - {input: "12:01 ERROR: disk full", output: disk full}
  - {input: "12:02 INFO: started", output: ""}
  - {input: "9:15 ERROR: no route to host", output: no route to host}
  - {input: "13:40 DEBUG: retry in 5 s", output: ""}
  - {input: "23:59 ERROR: timeout", output: timeout}
  - {input: "7:03 TRACE: enter main", output: ""}
tests:
  - {input: "0:00 ERROR: out of memory", output: out of memory}
  - {input: "0:01 INFO: recovered", output: ""}
