"""YAML in a string field. Each expected text is what yaml.Unmarshal and json.Marshal give in Go."""

import json

import pytest

from raytide.meta.errors import SpecError
from raytide.meta.yaml_text import lines_of, read_mapping


def as_json(text):
    return json.dumps(read_mapping("field", text), sort_keys=True, separators=(",", ":"))


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        ("[1.0, 1., 1e3, 3.10, .5, 1e-3, +1, 1_000]", "[1,1,1000,3.1,0.5,0.001,1,1000]"),
        ("[010, 08, 0o17, 0x1F, 0b11]", "[8,8,15,31,3]"),
        ("[y, N, On, ~, NULL, nUll]", '[true,false,true,null,null,"nUll"]'),
        ("12:30", '"12:30"'),
        ("[2025-01-31, 1.2.3, 1e999, =, <<]", '["2025-01-31","1.2.3","1e999","=","<<"]'),
        ("[9223372036854775807, -9223372036854775808]", f"[{2**63 - 1},{-(2**63)}]"),
        ("9223372036854775808", "9223372036854776000"),
        ("[1e20, 1e21]", "[100000000000000000000,1e+21]"),
        ('[!!str 1, !!int "3", !!float 1, !!bool yes, !!null "", ! 1]', '["1",3,1,true,null,"1"]'),
        ("!!map {a: !!seq [1]}", '{"a":[1]}'),
        ("{1: a, true: b, 0x10: c}", '{"1":"a","16":"c","true":"b"}'),
        ("{k: 1, k: 2}", '{"k":2}'),
        ("{<<: {k: 1}, k: 2}", '{"k":2}'),
        ("{k: 2, <<: {k: 1}}", '{"k":1}'),
        ("{<<: [{k: 1}, {k: 2, j: 3}]}", '{"j":3,"k":1}'),
        ('{"<<": {k: 1}}', '{"<<":{"k":1}}'),
        ("[&x 1, *x, &x 2, *x]", "[1,1,2,2]"),
        ("|\r\n  x\r\n  y\r\n", '"x\\ny\\n"'),
        ("1\n---\n", "1"),
        ("1\n---\na: [", "1"),
    ],
)
def test_a_value_becomes_the_json_that_kuberay_sends(written, sent):
    assert as_json(f"a: {written}") == f'{{"a":{sent}}}'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: 1\nb: *hunter2", "line 2: an alias has no anchor"),
        ("a: 1\nb: !hunter2 x", "tag that is not one of JSON's types (line 2)"),
        ("a: !!int hunter2", "line 1: a value is not of the type"),
        ("a: {<<: hunter2}", "line 1: << needs a mapping"),
        ("a: {{hunter2}}", "line 1: a key cannot be"),
        ("a:\n\tb: hunter2", "line 2: found character"),
        ('a: "hunter2\\q"', "line 1: found unknown escape"),
        ("a: hunter2\0", "control character"),
        ("- hunter2", "must be a mapping"),
        ("a: &a [*a]", "nested more than 100"),
        (f"a: &a {'[' * 60}{']' * 60}\nb: {'[' * 60}*a{']' * 60}", "levels deep (line 2)"),
        (f"a: &a {'x' * 1000}\nb: [{'*a,' * 300}]", "too large once its aliases"),
        (f"a: [{'1,' * 10_000}]", "more than 10000 values"),
        ("é" * 70_000, "128 KiB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_refusal_has_its_cause_and_quotes_no_value(text, cause):
    with pytest.raises(SpecError) as raised:
        read_mapping("field", text)
    assert cause in str(raised.value) and "hunter2" not in str(raised.value)


def test_a_line_is_found_through_aliases_and_merge_keys():
    text = "base: &base\n  k: 1\nlist:\n- x\n- <<: *base\n  own: 2\n"
    paths = [("list", 1, "own"), ("list", 1, "k"), ("list", 1, "missing"), ("list", 0), ("no",)]
    assert lines_of(text, paths) == [6, 2, 5, 4, 1]
