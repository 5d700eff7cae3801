# Compilers, linkers and build systems.
rules:
  - id: c-compile-error
    title: The compiler reported an error
    category: build
    blame: change
    match:
      - '\.(?:c|cc|cpp|cxx|h|hh|hpp|hxx|inl|inc|ipp|cu|cuh|hip|m|mm|swift|zig|[fF]90|S|proto):\d+(?::\d+)?: (?:fatal )?error: '
      - '\.(?:cu|cuh|h|hpp|cpp)\(\d+\): (?:catastrophic )?error(?: #[\w-]+)?: |: (?:fatal )?error C\d{4}: '
    advice: Fix the first error; later ones often follow from it.
    examples:
      match:
        - "src/cart.cpp:7:3: error: 'total' was not declared in this scope"
        - "src\\cart.cpp(7): error C2065: 'total': undeclared identifier"
      no_match: ["src/cart.cpp:7:3: warning: unused variable 'error'"]

  - id: link-error
    title: The linker reported an error
    category: build
    blame: change
    match: "undefined reference to [`'‘]|multiple definition of [`'‘]|^Undefined symbols for architecture|error LNK\\d{4}|\\bl?ld(?:\\.\\w+)?: (?:error: |cannot find |library .*not found|framework .*not found)"
    advice: Check that the symbol is defined once, and that its library is linked.
    examples:
      match: ["main.c:(.text+0x9): undefined reference to `total'"]

  - id: rust-compile-error
    title: rustc reported an error
    category: build
    blame: change
    match: '^\s*error\[E\d{4}\]|^error: (?:expected .*found|cannot find (?:macro|derive macro|attribute)|mismatched closing|unexpected closing|this file contains an unclosed)'
    advice: Fix the first error. `cargo check` shows it locally.
    examples:
      match: ["error[E0425]: cannot find value `total` in this scope"]

  - id: go-compile-error
    title: The Go compiler reported an error
    category: build
    blame: change
    match: '\.go:\d+:\d+: (?:undefined: |cannot |syntax error|declared (?:and|but) not used|missing return|too many |not enough |invalid |unknown field|assignment mismatch|expected |\S+ (?:undefined|redeclared|imported (?:and|as)|declared (?:and|but)|is not a type))'
    advice: Fix the first error. `go vet ./...` compiles the tests too.
    examples:
      match: ["./cart.go:9:2: undefined: total"]

  - id: jvm-compile-error
    title: The compiler reported an error
    category: build
    blame: change
    match:
      - '\.java:\d+: error: |ERROR\]? +\S.*\.(?:java|kt|groovy):\[\d+,\d+\]'
      - '^(?:\[ERROR\] )?e: \S+\.kts?\b|^\[error\] (?:-- .*Error: )?\S+\.(?:scala|java):\d+|\.scala:\d+: error: |AAPT: error: '
    advice: Fix the first error; later ones often follow from it.
    examples:
      match:
        - "Cart.java:4: error: cannot find symbol"
        - "[ERROR] /src/Cart.java:[4,9] cannot find symbol"
        - "e: file:///src/Cart.kt:4:9 Unresolved reference: total"

  - id: dotnet-compile-error
    title: The .NET compiler reported an error
    category: build
    blame: change
    match: ': error (?:CS|FS|BC|RZ|XLS|XFC|NETSDK)\d{4}'
    advice: Fix the first error. `dotnet build` shows it locally.
    examples:
      match: ["Cart.cs(4,9): error CS0103: The name 'total' does not exist in the current context"]

  - id: typescript-error
    title: TypeScript reported an error
    category: build
    blame: change
    match: '\berror:? TS\d{4,5}: |^\s*TS\d{4,5}(?: \[ERROR\])?: |^Type error: '
    advice: Fix the first error. `tsc --noEmit` shows it locally.
    examples:
      match: ["src/cart.ts(4,9): error TS2304: Cannot find name 'total'."]

  - id: bundler-error
    title: The bundler reported an error
    category: build
    blame: change
    match: "Module not found: (?:Error: )?Can't resolve|^Module (?:build|parse) failed|Rollup failed to resolve import|\\[ERROR\\] Could not resolve \"|is not exported by \"|^Error occurred prerendering page"
    advice: Check the import's path, letter case included, and that the package is a dependency.
    examples:
      match: ["Module not found: Error: Can't resolve './Cart' in '/app/src'"]

  - id: syntax-error
    title: A file has a syntax error
    category: build
    blame: change
    match: '^(?:E +| *)(?:Syntax|Indentation|Tab)Error: (?:[a-z(''"]|Missing |Invalid |Cannot use |Identifier |Unexpected (?:identifier|reserved|string|end of input)|/)|^(?:PHP )?Parse error: '
    advice: Fix the file at the line shown, or check that the interpreter is new enough for its syntax.
    examples:
      match: ["SyntaxError: invalid syntax"]
      no_match: ["SyntaxError: Unexpected end of JSON input"]

  - id: other-compile-error
    title: The compiler reported an error
    category: build
    blame: change
    match:
      - '\.l?hs:[\d:(),-]+: error|^\*\* \((?:Compile|Syntax|TokenMissing)Error\)|\.dart:\d+:\d+: Error: |\.el:\d+:\d+: ?Error: '
      - '^! (?:LaTeX Error|Undefined control sequence|Package \w+ Error|Missing |Extra )|^\S+\.tex:\d+: (?:LaTeX Error|Undefined control)'
    advice: Fix the first error; later ones often follow from it.
    examples:
      match: ["src/Cart.hs:4:9: error: [GHC-88464]", "! Undefined control sequence."]

  - id: configure-error
    title: The build could not be configured
    category: build
    blame: change
    match: '^CMake Error(?: at |: | in )|^configure: error: |meson\.build:\d+:\d+: ERROR: |^ninja: error: '
    unless: [Each download failed, "Download failed, halting portfile"]
    unless_match: '^  \w.*\btests failed\b'  # a CMake script ran the tests
    advice: Read the lines below this one; a missing library or tool is the usual reason.
    examples:
      match: ["CMake Error at CMakeLists.txt:4 (find_package):"]

  - id: docs-build-error
    title: The documentation could not be built
    category: build
    blame: change
    match: 'Liquid Exception: |^Warning, treated as error|^(?:Sphinx|Extension|Configuration) error|\.rst:\d+: (?:ERROR|CRITICAL): |Docusaurus found broken links|Aborted with \d+ warnings in strict mode'
    advice: Build the documentation locally and fix the page named.
    examples:
      match: ["docs/index.rst:9: ERROR: Unknown directive type \"tabs\"."]

  - id: build-failed
    title: The build failed
    role: summary
    category: build
    blame: change
    match:
      - '^error: (?:could not compile|[Cc]ould not document|failed to run custom build command|linking with)|ld returned \d+ exit status|linker command failed'
      - "Compilation (?:failure|failed|error)|^Failed to compile|^error during build|\\[build failed\\]|^FAILED: (?:\\[code=\\d+\\] )?\\S+\\.(?:o|obj|so|a)\\b|error MSB\\d{4}"
      - '^ERROR: \S+BUILD(?:\.bazel)?:\d+:\d+: |^The following build commands failed'
    advice: Read the first error above this line.
    examples:
      match: ["error: could not compile `cart` (lib) due to 2 previous errors"]

  - id: build-task-failed
    title: A task of the build failed
    role: summary
    match: "Failed to execute goal |^Execution failed for task '|^> Task \\S+ FAILED"
    advice: Read that task's output above this line.
    examples:
      match: ["Execution failed for task ':app:bundle'."]
