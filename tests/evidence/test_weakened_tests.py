import pytest

from aet.evidence.weakened_tests import inventory, may_hold_tests, weakened

CASES = {
    "tests/test_a.py": ("def test_a():\n    pass\n", "@pytest.mark.skipif(True)\n"),
    "a_test.py": ("class A(TestCase):\n    def test_a(self):\n        pass\n", "    @unittest.skip('later')\n"),
    "src/a.test.tsx": ("it('adds up', () => {});\n", "describe.skip('all', () => {});\n"),
    "a_test.go": ("func TestA(t *testing.T) {}\n", '\tt.Skip("later")\n'),
    "src/lib.rs": ("#[tokio::test]\nasync fn adds() {}\n", "#[ignore]\n"),
    "src/ATest.java": ('@Test\n@DisplayName("a")\npublic void adds() {}\n', "@Disabled\n"),
}


def codes(before, after):
    paths = [path for path in before | after if may_hold_tests(path)]
    found = weakened(*({p: inventory(p, files.get(p, "").encode()) for p in paths} for files in (before, after)))
    return [finding.code for finding in found]


@pytest.mark.parametrize("path", CASES)
def test_each_dialect(path):
    test, skip = CASES[path]
    assert codes({path: test}, {}) == ["test-deleted"]
    assert codes({path: test}, {path: skip + test}) == ["test-skipped"]
    assert codes({path: skip + test}, {path: f"{skip}{test}\n"}) == []
    assert codes({path: skip + test}, {f"moved/{path}": skip + test}) == []


def test_a_jest_test_turned_into_a_skip_is_not_also_deleted():
    assert codes({"a.spec.js": "test('a', f)"}, {"a.spec.js": "test.skip('a', f)"}) == ["test-skipped"]


def test_other_ways_to_switch_a_test_off():
    test, jest = "def test_a(): pass\n", "test('a', f)\n"
    assert codes({"tests/test_a.py": test}, {"tests/a_disabled.py": test}) == ["test-deleted"]
    assert codes({"test_a.py": test}, {"test_a.py": f"'''\n{test}'''"}) == ["test-deleted"]
    assert codes({"a.test.js": jest}, {"a.test.js": f"/*\n{jest}*/"}) == ["test-deleted"]
    assert codes({}, {"conftest.py": "collect_ignore = ['test_a.py']"}) == ["test-skipped"]
