"""The built-in primitives as jq filters, for jq 1.6 and later. One that is not here cannot be exported.

`{0}` is the first argument. A filter that starts with `|` takes the last argument as its input. A function
argument is a filter on its own argument. Whatever is in `HELPERS` is defined at the top if it is used.
"""

SAME = "| ."  # jq does not tell these types apart
ITEMS_WITH_KEYS = "to_entries | group_by(.value | {key}) | sort_by(.[0].key)"
CLASSES = {
    "digit": r"\\p{{Nd}}",
    "letter": r"\\p{{L}}",
    "capital": r"\\p{{Uppercase}}",
    "small": r"\\p{{Lowercase}}",
    "space": r"[\\s\\x1c-\\x1f]",
    "alphanumeric": r"[\\p{{L}}\\p{{N}}]",
    "punctuation": r"[^\\p{{L}}\\p{{N}}\\s\\x1c-\\x1f]",
}
INFIX = {"cat": "+", "append": "+", "add": "+", "sub": "-", "mul": "*", "and": "and", "or": "or"}
INFIX |= {"equal": "==", "less": "<", "precedes": "<", "greater": ">", "atMost": "<="}
FILTERS = {
    **{name: f'"{pattern}"' for name, pattern in CLASSES.items()},
    **{name: f"({{0}} {sign} {{1}})" for name, sign in INFIX.items()},
    **dict.fromkeys(["asText", "asNumber", "toJson", "fromInt", "toWhole"], SAME),
    "if": "if {0} then {1} else {2} end",
    "not": "| not",
    # JSON
    "get": "| .[{0}]",
    "asTruth": "| . == true",
    "asList": "| . // []",
    "nothing": "null",
    "isNull": "| . == null",
    "orElse": "| if . == null then {0} else . end",
    "noFields": "{{}}",
    "field": "({{({0}): {1}}} + {2})",
    "put": "({2} + {{({0}): {1}}})",
    "merge": "({{}} + {0} + {1})",
    "pick": "| only({0})",
    "omit": "| . // {{}} | del(.[{0}[]])",
    "flatten": "| flat({0})",
    "changeField": "| parts({0}) | .[{1}] |= ({2}) | join({0})",
    "splitBefore": r'| [match("(?:\\A[\\s\\S]|\({0}))(?:(?!\({0}))[\\s\\S])*"; "g").string]',
    "hasKey": "| . != null and has({0})",
    "keys": "| . // {{}} | keys_unsorted",
    "values": "| [.[]?]",
    "entries": "| . // {{}} | to_entries",
    "zipObject": "zip_object({0}; {1})",
    "parts": "| [.[]?]",
    "kindOf": "| type",
    "mapParts": '| if type == "object" or type == "array" then .[] |= ({0}) else . end',
    "item": "| .[{0}]",
    "objectOf": "| map({{({0}): {1}}}) | add // {{}}",
    "groupBy": f"| {ITEMS_WITH_KEYS.format(key='{0}')} | map(map(.value))",
    "orderBy": "| sort_by({0})",
    "orderByDescending": "| reverse | sort_by({0}) | reverse",
    # Lists
    "map": "| map({0})",
    "filter": "| map(select({0}))",
    "count": "| map(select({0})) | length",
    "sortBy": "| sort_by({0})",
    "sort": "| sort",
    "unique": f"| {ITEMS_WITH_KEYS.format(key='.')} | map(.[0].value)",
    "nil": "[]",
    "single": "[{0}]",
    "cons": "([{0}] + {1})",
    "snoc": "({0} + [{1}])",
    "concat": "| add // []",
    "repeat": "[range({0}) as $_ | {1}]",
    "range": "[range({0})]",
    "head": "| .[0]",
    "last": "| .[-1]",
    "index": "| .[{0}]",
    "tail": "| .[1:]",
    "init": "| .[:-1]",
    "take": "| .[:{0}]",
    "drop": "| .[{0}:]",
    "replaceAt": "| .[{0}] = {1}",
    "reverse": "| reverse",
    "length": "| length",
    "occurrences": "| map(select(. == {0})) | length",
    "sum": "| add // 0",
    "minimum": "| min",
    "maximum": "| max",
    "lookup": '| . as $key | {0} | index([$key]) // error("no key \\($key)") | . as $at | {1}[$at]',
    # Numbers. jq has only floats, so each step is brought back to the decimal that it stands for.
    "plus": "sum({0}; {1})",
    "minus": "sum({0}; 0 - {1})",
    "times": "({0} * {1} | exact)",
    "over": "({0} / {1} | exact)",
    **{f"{way}To": f"| . / {{0}} | exact | {way} | . * {{0}} | exact" for way in ("round", "floor", "ceil")},
    **dict.fromkeys(["remainder", "mod"], "modulo({0}; {1})"),
    **dict.fromkeys(["lesser", "min"], "([{0}, {1}] | min)"),
    **dict.fromkeys(["larger", "max"], "([{0}, {1}] | max)"),
    **dict.fromkeys(["magnitude", "abs"], "| fabs"),
    "div": "({0} / {1} | floor)",
    "negate": "| 0 - .",
    "square": "| . * .",
    "even": "| . % 2 == 0",
    "odd": "| . % 2 != 0",
    "total": "| (map(fabs) | add) as $size | add // 0 | exact($size)",
    "mean": "| (map(fabs) | add) as $size | (add | exact($size)) / length | exact",
    "median": "| sort | sum(.[length / 2 | floor]; .[(length - 1) / 2 | floor]) / 2",
    "lowest": "| min",
    "highest": "| max",
    "numberIn": "| number_in({0})",
    "numbersIn": "| numbers_in({0})",
    "formatNumber": "| format_number({0})",
    # Text
    "size": "| length",
    "left": "| .[:[{0}, 0] | max]",
    "right": '| if {0} > 0 then .[-({0}):] else "" end',
    "dropLeft": "| .[[{0}, 0] | max:]",
    "dropRight": "| if {0} > 0 then .[:-({0})] else . end",
    "substring": "| .[{0}:{1}]",
    "before": '| if {0} == "" then "" else parts({0})[0] end',
    "after": "| text_after({0})",
    "beforeLast": "| backwards | text_after({0} | backwards) | backwards",
    "afterLast": '| if {0} == "" then "" else backwards | parts({0} | backwards)[0] | backwards end',
    "find": '| if {0} == "" then 0 else parts({0}) | if length > 1 then .[0] | length else -1 end end',
    "split": "| parts({0})",
    "words": r'| [scan("[^\\s\\x1c-\\x1f]+")]',
    "joinWith": "| join({0})",
    "runs": '| [scan({0} + "+")]',
    "keep": '| [scan({0} + "+")] | join("")',
    "without": '| [splits({0} + "+")] | join("")',
    "upTo": "| .[:first_of({0})]",
    "startingAt": "| .[first_of({0}):]",
    "through": "| .[:past_last_of({0})]",
    "past": "| .[past_last_of({0}):]",
    "has": "| test({0})",
    "lower": "| to_lower",
    "upper": "| to_upper",
    "title": r'| [scan("\\p{{Cased}}+|\\P{{Cased}}+") | (.[:1] | to_upper) + (.[1:] | to_lower)] | add // ""',
    "trim": r'| sub("\\A[\\s\\x1c-\\x1f]+"; "") | sub("[\\s\\x1c-\\x1f]+\\z"; "")',
    "padLeft": "| padding({0}; {1}) + .",
    "padRight": "| . + padding({0}; {1})",
    "substitute": '| if {0} == "" then . else parts({0}) | join({1}) end',
    "contains": '| {0} == "" or (parts({0}) | length > 1)',
    "startsWith": "| startswith({0})",
    "endsWith": "| endswith({0})",
    "toInt": "| tonumber",
    "toText": "| tostring",
    "allLike": "| all_like({0})",
    "labelled": "| labelled({0}; {1})",
}
# Each after those that it uses.
HELPERS = {
    "exact": """def exact($size): . as $x
  | pow(10; [14 - (if . == 0 then 0 else fabs | log10 | floor end), 10] | min) as $scale
  | if $scale < 1 then . else . * $scale | round / $scale end
  | if . - $x | fabs < 1e-15 * ([($x | fabs), $size] | max) then . + 0 else $x end;
def exact: exact(0);""",
    "sum": "def sum($a; $b): $a + $b | exact($a | fabs);",
    "modulo": "def modulo($a; $b): sum($a; 0 - $b * ($a / $b | exact | floor));",
    "backwards": "def backwards: explode | reverse | implode;",
    "only": """def only($keys): (. // {}) as $from
  | reduce ($keys[] | select(in($from))) as $key ({}; .[$key] = $from[$key]);""",
    "flat": """def flat($mark): [. // {} | to_entries[] | .key as $key | .value
  | if type == "object" and length > 0 then flat($mark) | with_entries(.key |= $key + $mark + .)
    else {($key): .} end] | add // {};""",
    "zip_object": """def zip_object($keys; $values):
  [range([$keys, $values | length] | min) | {($keys[.]): $values[.]}] | add // {};""",
    "parts": 'def parts($mark): if . == "" and $mark != "" then [""] else split($mark) end;',
    "text_after": """def text_after($mark):
  if $mark == "" then . else parts($mark) | (if length > 1 then .[1:] else . end) | join($mark) end;""",
    "padding": 'def padding($width; $filler): [range($width - length) | $filler] | join("");',
    "first_of": 'def first_of($class): (split("") | map(test($class)) | index(true)) // length;',
    "past_last_of": "def past_last_of($class): length - (backwards | first_of($class));",
    "to_lower": r"""def to_lower:
  explode | map(if . >= 192 and . <= 222 and . != 215 then . + 32 else . end) | implode | ascii_downcase
  | if test("\\p{Lu}") then error("jq cannot change the case of \(.)") else . end;""",
    "to_upper": r"""def to_upper:
  explode | map(if . >= 224 and . <= 254 and . != 247 then . - 32 else . end) | implode | ascii_upcase
  | if test("\\p{Ll}") then error("jq cannot change the case of \(.)") else . end;""",
    "quoted": r"""def quoted:
  split("") | map(if test("[!-/:-@\\[-`{-~]") then "\\" + . else . end) | join("");""",
    "labelled": r"""def labelled($name; $stops):
  (if $name | test("\\A[\\p{L}\\p{N}]") then "(?<![\\p{L}\\p{N}])" else "" end) as $start
  | (if $stops == "" then "[\\s\\S]" else "[^" + ($stops | quoted) + "]" end) as $other
  | [match($start + ($name | quoted) + "(" + $other + "*)").captures[0].string][0] // "";""",
    "all_like": r"""def all_like($shape):
  ($shape | split("") | map({A: "[A-Z]+", a: "[a-z]+", "9": "[0-9]+"}[.] // quoted) | join("")) as $pattern
  | [match("(?<![A-Za-z0-9])\($pattern)(?![A-Za-z0-9])"; "g").string];""",
    "numbers_in": r"""def numbers_in($point):
  (if $point == "." then "[,'\u2019\u00a0\u202f]" else "[. '\u2019\u00a0\u202f]" end) as $between
  | "[0-9]{1,3}(?:\($between)[0-9]{3})+(?![0-9])|[0-9]+|(?<!\\w)(?=[\($point)][0-9])" as $whole
  | "(?:(?<![\\w)])[-\u2010-\u2013\u2212\uff0d][$\u00a3\u20ac\u00a5]?)?" as $minus
  | [scan("\($minus)(?:\($whole))(?:[\($point)][0-9]+)?(?:[eE][-+]?0*[0-9]{1,2}(?!\\w))?")
    | (if test("\\A[-\u2010-\u2013\u2212\uff0d]") then -1 else 1 end) as $sign | sub("\\A[^0-9.,]+"; "")
    | [splits($between)] | "0" + join("") | sub(","; ".") | tonumber * $sign + 0];""",
    "number_in": r"""def number_in($point):
  numbers_in($point)[0] as $number
  | if test("\\A\\s*(\\(.*\\)|[^-]*[0-9] ?-|- [^-]*)\\s*\\z") then 0 - ($number | fabs) else $number end;""",
    "format_number": r"""def format_number($pattern):
  ($pattern | [match("\\A(\\+?)([^#0]*)(?:#([^#0])##)?(0+)(?:([.,])(0*)(#*))?").captures[] | .string // ""])
    as [$plus, $currency, $between, $zeros, $point, $fixed, $optional]
  | ($fixed + $optional | length) as $places | (. < 0) as $is_negative
  | fabs * pow(10; $places) | exact | round | tostring | padding(($zeros | length) + $places; "0") + .
  | (.[length - $places:] | sub("0+\\z"; "") | . + padding($fixed | length; "0")) as $fraction
  | (.[:length - $places] | [range((length + 2) % 3 - 2; length; 3) as $at | .[[$at, 0] | max:$at + 3]])
    as $groups
  | (if $is_negative and test("[1-9]") then "-" else $plus end) + $currency + ($groups | join($between))
    + (if $fraction == "" then "" else $point + $fraction end);""",
}
