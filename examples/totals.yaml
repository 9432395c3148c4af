description: What each customer has paid.
examples:
  - input: [{name: Ada, paid: true, amount: 12.5}, {name: Bo, paid: false, amount: 40}, {name: Ada, paid: true, amount: 3.25}]
    output: {Ada: 15.75}
  - input: [{name: Cy, paid: true, amount: 8}, {name: Dee, paid: true, amount: 19.99}, {name: Cy, paid: false, amount: 2}]
    output: {Cy: 8, Dee: 19.99}
  - input: [{name: Eve, paid: false, amount: 30}, {name: Flo, paid: true, amount: 0.1}, {name: Flo, paid: true, amount: 0.2}]
    output: {Flo: 0.3}
