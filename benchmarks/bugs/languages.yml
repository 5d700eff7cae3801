# How a project is written in each language. Values are `string.Template` texts; project.py fills them.
# A fault is one statement, put at the top of a function whose parameters are $a and $b.
# $word and $message are drawn anew for each fault. Functions are called with positive numbers only.

python:
  comment: "#"
  source_path: $package/$module.py
  source: "$header$imports$functions"
  gap: "\n\n"
  function: "def $name($a: int, $b: int) -> int:\n$statements    return $value\n"
  indent: 4
  test_path: tests/test_$module.py
  test_file: "from $package import $module\n\n\n$tests"
  test: "def test_$name():\n$checks"
  check: "    assert $module.$name($arguments) == $expected\n"
  import: "import $dependency\n\n\n"
  call: $dependency.scale($value)
  files:
    $package/__init__.py: ""
    tests/__init__.py: ""
  faults:
    symbol: $a += $word
    type: '$a += "$word"'
    unused: $word = $b
    syntax: if $a > $b
    import: import ${word}lib
    raise: raise ValueError("$message")
    overflow: $a += $name($a, $b)
    memory: $a += len(bytearray(64 << 30))
  outage_test: |
    def test_$word(monkeypatch):
        def fail(*args):
            raise ConnectionError("$message")

        monkeypatch.setattr($module, "$name", fail)
        assert $module.$name(1, 2) == 0

unittest:
  like: python
  test_file: "import unittest\nfrom unittest import mock\n\nfrom $package import $module\n\n\nclass ${Module}Test(unittest.TestCase):\n$tests"
  test: "    def test_$name(self):\n$checks"
  check: "        self.assertEqual($module.$name($arguments), $expected)\n"
  outage_test: |2
        def test_$word(self):
            with mock.patch.object($module, "$name", side_effect=OSError("$message")):
                self.assertEqual($module.$name(1, 2), 0)

javascript:
  comment: //
  camel_case: true
  source_path: src/$module.js
  source: "$header$imports$functions"
  function: "exports.$name = function ($a, $b) {\n$statements  return $value;\n};\n"
  indent: 2
  test_path: test/$module.test.js
  test_file: "const $module = require(\"../src/$module\");\n\n$tests"
  test: "test(\"$name\", () => {\n$checks});\n"
  check: "  expect($module.$name($arguments)).toBe($expected);\n"
  import: "const $dependency = require(\"$dependency\");\n\n"
  call: $dependency.scale($value)
  files:
    package.json: "{\n  \"name\": \"$package\",\n  \"private\": true\n}\n"
  faults:
    symbol: $a += $word;
    type: $a = $b.$word();
    unused: const $word = $b;
    syntax: if ($a > $b {}
    import: require("${word}lib");
    raise: if ($a > 0) throw new RangeError("$message");
    overflow: $a += exports.$name($a, $b);
  outage_test: |
    test("$word", async () => {
      const download = () => Promise.reject(new Error("$message"));
      $module.$name(await download(), 2);
    });

node:
  like: javascript
  test_file: |-
    const assert = require("node:assert");
    const { test } = require("node:test");
    const $module = require("../src/$module");

    $tests
  check: "  assert.strictEqual($module.$name($arguments), $expected);\n"

typescript:
  like: javascript
  source_path: src/$module.ts
  function: "export function $name($a: number, $b: number): number {\n$statements  return $value;\n}\n"
  test_path: test/$module.test.ts
  test_file: "import * as $module from \"../src/$module\";\n\n$tests"
  files:
    package.json: "{\n  \"name\": \"$package\",\n  \"type\": \"module\"\n}\n"
    tsconfig.json: |
      {
        "compilerOptions": { "strict": true, "noEmit": true, "noUnusedLocals": true, "lib": ["es5"], "skipLibCheck": true },
        "include": ["src"]
      }
    vitest.config.js: "export default { test: { globals: true, pool: \"threads\", isolate: false } };\n"
  faults:
    symbol: $a += $word;
    type: $a = "$word";
    unused: const $word = $b;
    syntax: if ($a > $b {}
    raise: if ($a > 0) throw new RangeError("$message");
    overflow: $a += $name($a, $b);

go:
  comment: //
  camel_case: true
  source_path: $module/$module.go
  source: "${header}package $module\n\n$imports$functions"
  function: "func $Name($a, $b int) int {\n$statements    return $value\n}\n"
  indent: 4
  test_path: $module/${module}_test.go
  test_file: "package $module\n\nimport \"testing\"\n\n$tests"
  test: "func Test$Name(t *testing.T) {\n$checks}\n"
  check: |2
        if got := $Name($arguments); got != $expected {
            t.Fatalf("$Name($arguments) = %d, want $expected", got)
        }
  import: "import \"example.org/acme/$dependency\"\n\n"
  call: $dependency.Scale($value)
  files:
    go.mod: "module example.org/$package\n\ngo 1.21\n"
  faults:
    symbol: $a += $word
    type: $a = "$word"
    unused: $word := $b
    syntax: if $a > { }
    raise: if $a > 0 { panic("$message") }
    memory: $a += len(make([]byte, $b<<36))
  outage_test: |
    func Test$Word(t *testing.T) {
        download := func() (int, string) { return 0, "$message" }
        if _, problem := download(); problem != "" {
            t.Fatal(problem)
        }
    }

java:
  comment: //
  camel_case: true
  source_path: src/main/java/$package/$Module.java
  source: "${header}package $package;\n\npublic class $Module {\n$functions}\n"
  function: "    public static int $name(int $a, int $b) {\n$statements        return $value;\n    }\n"
  indent: 8
  test_path: src/test/java/$package/${Module}Test.java
  test_file: |
    package $package;

    import static org.junit.Assert.assertEquals;

    import org.junit.Test;

    public class ${Module}Test {
    $tests}
  test: "    @Test\n    public void $name() {\n$checks    }\n"
  check: "        assertEquals($expected, $Module.$name($arguments));\n"
  faults:
    symbol: $a += $word;
    type: $a = "$word";
    syntax: $a += $b
    raise: if ($a > 0) throw new IllegalStateException("$message");
  outage_test: |2
        @Test
        public void $word() throws Exception {
            java.util.concurrent.Callable<Integer> download = () -> { throw new java.io.IOException("$message"); };
            assertEquals(0, $Module.$name(download.call(), 2));
        }

ruby:
  comment: "#"
  source_path: lib/$module.rb
  source: "${header}module $Module\n${functions}end\n"
  function: "  def self.$name($a, $b)\n$statements    $value\n  end\n"
  indent: 4
  test_path: spec/${module}_spec.rb
  test_file: "require \"$module\"\n\nRSpec.describe $Module do\n${tests}end\n"
  test: "  it \"computes $name\" do\n$checks  end\n"
  check: "    expect($Module.$name($arguments)).to eq($expected)\n"
  faults:
    symbol: $a += $word
    type: $a += "$word"
    syntax: $a = ($b +* 2)
    import: require "${word}lib"
    raise: raise ArgumentError, "$message"
    memory: $a += ("x" * (64 << 30)).size
  outage_test: |2
      it "survives a failed $word" do
        allow($Module).to receive(:$name).and_raise(IOError, "$message")
        expect($Module.$name(1, 2)).to eq(0)
      end

rust:
  comment: //
  source_path: src/$module.rs
  source: "$header$functions"
  function: "pub fn $name($a: i64, $b: i64) -> i64 {\n$statements    $value\n}\n"
  indent: 4
  test_path: src/$module/tests.rs
  test_file: "use super::*;\n\n$tests"
  test: "#[test]\nfn $name() {\n$checks}\n"
  check: "    assert_eq!($name($arguments), $expected);\n"
  footer: "\n#[cfg(test)]\nmod tests;\n"
  listing: "pub mod $module;\n"
  files:
    Cargo.toml: "[package]\nname = \"$package\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[lib]\ndoctest = false\n"
    src/lib.rs: $listing
  faults:
    symbol: let $a = $a + $word;
    type: 'let $a: i64 = "$word";'
    syntax: let $a = $a + ;
    raise: if $a > 0 { panic!("$message"); }
    overflow: let $a = $a + $name($a, $b);
    memory: let $a = $a + vec![0u8; 64 << 30].len() as i64;

c:
  comment: //
  source_path: src/$module.c
  source: "$header$functions"
  function: "int $name(int $a, int $b) {\n$statements    return $value;\n}\n"
  indent: 4
  files:
    src/main.c: "int main(void) {\n    return 0;\n}\n"
  faults:
    symbol: $a += $word;
    type: $a = "$word";
    unused: int $word = $b;
    syntax: $a += $b
    link: extern int $word(int); $a += $word($b);
