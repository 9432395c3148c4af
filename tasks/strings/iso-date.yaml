description: Day/month/year to year-month-day, with two digits for the month and the day.
examples:
  - {input: 25/12/2026, output: 2026-12-25}
  - {input: 3/7/1999, output: 1999-07-03}
  - {input: 14/2/2001, output: 2001-02-14}
  - {input: 9/11/1989, output: 1989-11-09}
tests:
  - {input: 1/1/2000, output: 2000-01-01}
