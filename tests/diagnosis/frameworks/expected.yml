# The tests in each fixture log. A log that is not listed has none.
logs/bun:
  failed:
  - id: cart > applies a discount
    message: 'error: expect(received).toBe(expected) | Expected: 25 | Received: 35'
    location: null
    reproduce: bun test -t 'cart applies a discount'
  - id: cart > has an owner
    message: 'TypeError: undefined is not an object (evaluating ''cart.owner.name'')'
    location: src/cart.js:2
    reproduce: bun test -t 'cart has an owner'
  flaky:
  - id: cart > settles
    message: 'error: expect(received).toBe(expected) | Expected: 2 | Received: 1'
    location: null
    reproduce: bun test -t 'cart settles'
logs/cargo-nocapture:
  failed:
  - id: tests::discount
    message: 'assertion `left == right` failed | left: 35 | right: 25'
    location: src/lib.rs:20
    reproduce: cargo test tests::discount -- --exact
logs/cargo-test:
  failed:
  - id: tests::discount
    message: 'assertion `left == right` failed | left: 35 | right: 25'
    location: src/lib.rs:20
    reproduce: cargo test tests::discount -- --exact
  - id: tests::parses
    message: 'Error: ParseIntError { kind: InvalidDigit }'
    location: null
    reproduce: cargo test tests::parses -- --exact
  - id: tests::refuses
    message: 'note: test did not panic as expected at src/lib.rs:30:8'
    location: src/lib.rs:30
    reproduce: cargo test tests::refuses -- --exact
  - id: tests::settles
    message: the queue was not ready
    location: src/lib.rs:36
    reproduce: cargo test tests::settles -- --exact
  - id: src/lib.rs - total (line 1)
    message: 'assertion `left == right` failed | left: 4 | right: 2'
    location: src/lib.rs:5
    reproduce: cargo test --doc total
logs/ctest-quiet:
  failed:
  - id: cart.discount
    message: ''
    location: null
    reproduce: ctest --output-on-failure -R '^cart\.discount$'
  - id: export
    message: ''
    location: null
    reproduce: ctest --output-on-failure -R '^export$'
  - id: settles
    message: ''
    location: null
    reproduce: ctest --output-on-failure -R '^settles$'
  - id: hangs
    message: Timeout
    location: null
    reproduce: ctest --output-on-failure -R '^hangs$'
logs/ctest:
  failed:
  - id: Cart.Discount
    message: 'Expected equality of these values: | total(30, 5) | Which is: 35 | 25'
    location: cart_test.cpp:9
    reproduce: ctest --output-on-failure -R '^cart\.discount$'
  - id: export
    message: 'error: column 3 is missing'
    location: null
    reproduce: ctest --output-on-failure -R '^export$'
  - id: hangs
    message: Timeout
    location: null
    reproduce: ctest --output-on-failure -R '^hangs$'
  flaky:
  - id: settles
    message: 'error: not ready'
    location: null
    reproduce: ctest --output-on-failure -R '^settles$'
logs/deno:
  failed:
  - id: applies a discount
    message: 'RangeError: expected 25, got 35'
    location: deno/cart_test.js:3
    reproduce: deno test --filter 'applies a discount' deno/cart_test.js
  - id: checkout ... has an owner
    message: 'TypeError: Cannot read properties of undefined (reading ''name'')'
    location: deno/cart_test.js:6
    reproduce: deno test --filter checkout deno/cart_test.js
logs/go-test-timeout:
  failed:
  - id: TestHangs
    message: 'panic: test timed out'
    location: null
    reproduce: go test example.com/app/slow -run '^TestHangs$'
logs/go-test-verbose:
  failed:
  - id: TestDiscount
    message: total = 35, want 25
    location: cart_test.go:12
    reproduce: go test example.com/app/cart -run '^TestDiscount$'
  - id: TestSizes/very_large
    message: size 9 is not in stock
    location: cart_test.go:18
    reproduce: go test example.com/app/cart -run '^TestSizes$/^very_large$'
  - id: TestOwner
    message: 'panic: runtime error: index out of range [0] with length 0'
    location: owner/owner_test.go:7
    reproduce: go test example.com/app/owner -run '^TestOwner$'
logs/go-test:
  failed:
  - id: TestDiscount
    message: total = 35, want 25
    location: cart_test.go:12
    reproduce: go test example.com/app/cart -run '^TestDiscount$'
  - id: TestSizes/very_large
    message: size 9 is not in stock
    location: cart_test.go:18
    reproduce: go test example.com/app/cart -run '^TestSizes$/^very_large$'
  - id: TestOwner
    message: 'panic: runtime error: index out of range [0] with length 0'
    location: owner/owner_test.go:7
    reproduce: go test example.com/app/owner -run '^TestOwner$'
logs/googletest:
  failed:
  - id: Cart.Discount
    message: 'Expected equality of these values: | total(30, 5) | Which is: 35 | 25'
    location: cart_test.cpp:9
    reproduce: null
  - id: Cart.Owner
    message: C++ exception with description "no owner" thrown in the test body.
    location: null
    reproduce: null
  - id: All/Size.InStock/1
    message: 'Expected: (GetParam()) < (9), actual: 9 vs 9'
    location: cart_test.cpp:13
    reproduce: null
logs/gotestsum:
  failed:
  - id: TestNever
    message: state = busy, want idle
    location: queue_test.go:15
    reproduce: go test ./queue -run '^TestNever$'
  flaky:
  - id: TestSettles
    message: the queue was not ready
    location: queue_test.go:11
    reproduce: go test ./queue -run '^TestSettles$'
logs/gradle-full:
  failed:
  - id: CartTest > parses
    message: 'java.lang.NumberFormatException: For input string: "tea"'
    location: CartTest.java:14
    reproduce: ./gradlew test --tests CartTest.parses
  - id: CartTest > discount
    message: 'java.lang.AssertionError: expected:<25> but was:<35>'
    location: CartTest.java:12
    reproduce: ./gradlew test --tests CartTest.discount
  - id: CartTest > settles
    message: 'java.lang.IllegalStateException: the queue was not ready'
    location: CartTest.java:17
    reproduce: ./gradlew test --tests CartTest.settles
logs/gradle:
  failed:
  - id: CartTest > parses
    message: java.lang.NumberFormatException at CartTest.java:14
    location: CartTest.java:14
    reproduce: ./gradlew test --tests CartTest.parses
  - id: CartTest > discount
    message: java.lang.AssertionError at CartTest.java:12
    location: CartTest.java:12
    reproduce: ./gradlew test --tests CartTest.discount
  - id: CartTest > settles
    message: java.lang.IllegalStateException at CartTest.java:17
    location: CartTest.java:17
    reproduce: ./gradlew test --tests CartTest.settles
logs/jest-retry:
  failed:
  - id: jest/retry.test.js › queue › never settles
    message: 'expect(received).toBe(expected) // Object.is equality | Expected: "idle" | Received: "busy"'
    location: jest/retry.test.js:6
    reproduce: npx jest jest/retry.test.js -t 'queue never settles'
  flaky:
  - id: jest/retry.test.js › queue settles
    message: 'expect(received).toBe(expected) // Object.is equality | Expected: 2 | Received: 1'
    location: jest/retry.test.js:5
    reproduce: npx jest jest/retry.test.js
logs/jest:
  failed:
  - id: jest/cart.test.js › cart › applies a discount (5)
    message: 'expect(received).toBe(expected) // Object.is equality | Expected: 25 | Received: 35'
    location: jest/cart.test.js:7
    reproduce: npx jest jest/cart.test.js -t 'cart applies a discount \(5\)'
  - id: jest/cart.test.js › cart › has an owner
    message: 'TypeError: Cannot read properties of undefined (reading ''name'')'
    location: src/cart.js:2
    reproduce: npx jest jest/cart.test.js -t 'cart has an owner'
  - id: jest/cart.test.js › cart › lists items
    message: 'expect(received).toEqual(expected) // deep equality | - "milk": 3, | + "milk": 2,'
    location: jest/cart.test.js:10
    reproduce: npx jest jest/cart.test.js -t 'cart lists items'
  - id: jest/import.test.js › Test suite failed to run
    message: Cannot find module '../src/missing' from 'jest/import.test.js'
    location: jest/import.test.js:1
    reproduce: npx jest jest/import.test.js
logs/maven-rerun:
  failed:
  - id: com.example.CartTest.parses
    message: 'java.lang.NumberFormatException: For input string: "tea"'
    location: CartTest.java:14
    reproduce: mvn test '-Dtest=com.example.CartTest#parses'
  - id: com.example.CartTest.discount
    message: 'java.lang.AssertionError: expected:<25> but was:<35>'
    location: CartTest.java:12
    reproduce: mvn test '-Dtest=com.example.CartTest#discount'
  flaky:
  - id: com.example.CartTest.settles
    message: 'java.lang.IllegalStateException: the queue was not ready'
    location: CartTest.java:17
    reproduce: mvn test '-Dtest=com.example.CartTest#settles'
logs/maven:
  failed:
  - id: com.example.CartTest.parses
    message: 'java.lang.NumberFormatException: For input string: "tea"'
    location: CartTest.java:14
    reproduce: mvn test '-Dtest=com.example.CartTest#parses'
  - id: com.example.CartTest.discount
    message: 'java.lang.AssertionError: expected:<25> but was:<35>'
    location: CartTest.java:12
    reproduce: mvn test '-Dtest=com.example.CartTest#discount'
  - id: com.example.CartTest.settles
    message: 'java.lang.IllegalStateException: the queue was not ready'
    location: CartTest.java:17
    reproduce: mvn test '-Dtest=com.example.CartTest#settles'
logs/minitest:
  failed:
  - id: CartTest#test_discount
    message: 'Expected: 25 | Actual: 35'
    location: test/cart_test.rb:5
    reproduce: ruby -Itest test/cart_test.rb -n test_discount
  - id: CartTest#test_owner
    message: 'KeyError: key not found: :owner'
    location: test/cart_test.rb:6
    reproduce: ruby -Itest test/cart_test.rb -n test_owner
logs/mocha:
  failed:
  - id: cart has an owner
    message: 'TypeError: Cannot read properties of undefined (reading ''name'')'
    location: src/cart.js:2
    reproduce: npx mocha --fgrep 'cart has an owner'
  - id: cart with a coupon applies a discount
    message: 'AssertionError [ERR_ASSERTION]: Expected values to be strictly equal: | 35 !== 25 | -35 | +25'
    location: mocha/cart.spec.js:8
    reproduce: npx mocha --fgrep 'cart with a coupon applies a discount'
logs/nextest-once:
  failed:
  - id: app tests::discount
    message: 'assertion `left == right` failed | left: 35 | right: 25'
    location: src/lib.rs:20
    reproduce: cargo nextest run -- --exact tests::discount
  - id: app tests::parses
    message: 'Error: ParseIntError { kind: InvalidDigit }'
    location: null
    reproduce: cargo nextest run -- --exact tests::parses
logs/nextest:
  failed:
  - id: app tests::discount
    message: 'assertion `left == right` failed | left: 35 | right: 25'
    location: src/lib.rs:20
    reproduce: cargo nextest run -- --exact tests::discount
  flaky:
  - id: app tests::settles
    message: the queue was not ready
    location: src/lib.rs:36
    reproduce: cargo nextest run -- --exact tests::settles
logs/node-spec:
  failed:
  - id: applies a discount
    message: 'AssertionError [ERR_ASSERTION]: Expected values to be strictly equal: | 35 !== 25'
    location: builtin/cart.test.js:7
    reproduce: node --test '--test-name-pattern=applies a discount' builtin/cart.test.js
  - id: has an owner
    message: 'TypeError [Error]: Cannot read properties of undefined (reading ''name'')'
    location: src/cart.js:2
    reproduce: node --test '--test-name-pattern=has an owner' builtin/cart.test.js
logs/node-tap:
  failed:
  - id: applies a discount
    message: 'Expected values to be strictly equal: | 35 !== 25'
    location: builtin/cart.test.js:7
    reproduce: null
  - id: has an owner
    message: Cannot read properties of undefined (reading 'name')
    location: builtin/cart.test.js:8
    reproduce: null
logs/phpunit:
  failed:
  - id: App\CartTest::testOwner
    message: 'RuntimeException: no owner'
    location: tests/CartTest.php:10
    reproduce: vendor/bin/phpunit --filter 'App\\CartTest::testOwner'
  - id: App\CartTest::testName
    message: Failed asserting that two strings are identical. | -'tea' | +'milk'
    location: tests/CartTest.php:8
    reproduce: vendor/bin/phpunit --filter 'App\\CartTest::testName'
  - id: 'App\CartTest::testSize with data set #1'
    message: Failed asserting that 9 is less than 9.
    location: tests/CartTest.php:15
    reproduce: vendor/bin/phpunit --filter 'App\\CartTest::testSize'
logs/playwright-github:
  failed:
  - id: '[chromium] › e2e/cart.spec.js › cart › shows the total'
    message: 'Error: expect(received).toBe(expected) // Object.is equality | Expected: "25 EUR" | Received: "35 EUR"'
    location: e2e/cart.spec.js:5
    reproduce: npx playwright test e2e/cart.spec.js:5 --project=chromium
  flaky:
  - id: '[chromium] › e2e/cart.spec.js › cart › settles'
    message: 'Error: the spinner is gone | Expected: 1 | Received: 0'
    location: e2e/cart.spec.js:6
    reproduce: npx playwright test e2e/cart.spec.js:6 --project=chromium
logs/playwright:
  failed:
  - id: '[chromium] › e2e/cart.spec.js › cart › shows the total'
    message: 'Error: expect(received).toBe(expected) // Object.is equality | Expected: "25 EUR" | Received: "35 EUR"'
    location: e2e/cart.spec.js:5
    reproduce: npx playwright test e2e/cart.spec.js:5 --project=chromium
  flaky:
  - id: '[chromium] › e2e/cart.spec.js › cart › settles'
    message: 'Error: the spinner is gone | Expected: 1 | Received: 0'
    location: e2e/cart.spec.js:6
    reproduce: npx playwright test e2e/cart.spec.js:6 --project=chromium
logs/pytest-collection:
  failed:
  - id: tests/test_import.py
    message: 'ModuleNotFoundError: No module named ''shop_plugins'''
    location: tests/test_import.py:1
    reproduce: pytest tests/test_import.py
logs/pytest-crash:
  failed:
  - id: tests/test_crash.py::test_dies
    message: worker 'gw0' crashed while running 'tests/test_crash.py::test_dies'
    location: null
    reproduce: pytest tests/test_crash.py::test_dies
logs/pytest-doctest:
  failed:
  - id: shop.py::shop.total
    message: 'Expected: | 2 | Got: | 4'
    location: shop.py:3
    reproduce: pytest --doctest-modules shop.py::shop.total
logs/pytest-line:
  failed:
  - id: tests/test_shop.py::test_saved
    message: 'RuntimeError: the schema is out of date'
    location: null
    reproduce: pytest tests/test_shop.py::test_saved
  - id: tests/test_shop.py::test_discount
    message: assert 35 == 25
    location: null
    reproduce: pytest tests/test_shop.py::test_discount
  - id: tests/test_shop.py::TestPrice::test_known[it's - green tea]
    message: 'KeyError: "it''s - green tea"'
    location: null
    reproduce: pytest 'tests/test_shop.py::TestPrice::test_known[it'"'"'s - green tea]'
  - id: tests/test_shop.py::test_chained
    message: 'ValueError: milk is not on sale'
    location: null
    reproduce: pytest tests/test_shop.py::test_chained
logs/pytest-native:
  failed:
  - id: tests/test_shop.py::test_saved
    message: 'RuntimeError: the schema is out of date'
    location: tests/test_shop.py:7
    reproduce: pytest tests/test_shop.py::test_saved
  - id: tests/test_shop.py::test_discount
    message: 'AssertionError: assert 35 == 25'
    location: tests/test_shop.py:16
    reproduce: pytest tests/test_shop.py::test_discount
  - id: tests/test_shop.py::TestPrice::test_known[it's - green tea]
    message: 'KeyError: "it''s - green tea"'
    location: shop.py:10
    reproduce: pytest 'tests/test_shop.py::TestPrice::test_known[it'"'"'s - green tea]'
  - id: tests/test_shop.py::test_chained
    message: 'ValueError: milk is not on sale'
    location: tests/test_shop.py:33
    reproduce: pytest tests/test_shop.py::test_chained
logs/pytest-no-summary:
  failed:
  - id: test_saved
    message: 'RuntimeError: the schema is out of date'
    location: tests/test_shop.py:7
    reproduce: null
  - id: test_discount
    message: assert 35 == 25
    location: tests/test_shop.py:16
    reproduce: null
  - id: TestPrice.test_known[it's - green tea]
    message: 'KeyError: "it''s - green tea"'
    location: shop.py:10
    reproduce: null
  - id: test_chained
    message: 'ValueError: milk is not on sale'
    location: tests/test_shop.py:33
    reproduce: null
logs/pytest-no-traceback:
  failed:
  - id: tests/test_shop.py::test_discount
    message: assert 35 == 25
    location: null
    reproduce: pytest tests/test_shop.py::test_discount
  - id: tests/test_shop.py::TestPrice::test_known[it's - green tea]
    message: 'KeyError: "it''s - green tea"'
    location: null
    reproduce: pytest 'tests/test_shop.py::TestPrice::test_known[it'"'"'s - green tea]'
  - id: tests/test_shop.py::test_chained
    message: 'ValueError: milk is not on sale'
    location: null
    reproduce: pytest tests/test_shop.py::test_chained
  - id: tests/test_shop.py::test_saved
    message: 'RuntimeError: the schema is out of date'
    location: null
    reproduce: pytest tests/test_shop.py::test_saved
logs/pytest-reruns-quiet:
  failed:
  - id: tests/test_retry.py::test_never
    message: 'AssertionError: assert 3 == 4'
    location: tests/test_retry.py:11
    reproduce: pytest tests/test_retry.py::test_never
  flaky:
  - id: tests/test_retry.py::test_settles
    message: ''
    location: null
    reproduce: pytest tests/test_retry.py::test_settles
logs/pytest-reruns:
  failed:
  - id: tests/test_retry.py::test_never
    message: 'AssertionError: assert 3 == 4'
    location: tests/test_retry.py:11
    reproduce: pytest tests/test_retry.py::test_never
  flaky:
  - id: tests/test_retry.py::test_settles
    message: ''
    location: null
    reproduce: pytest tests/test_retry.py::test_settles
logs/pytest-second-run:
  flaky:
  - id: tests/test_marker.py::test_second_run
    message: 'AssertionError: the cache was cold'
    location: tests/test_marker.py:7
    reproduce: pytest tests/test_marker.py::test_second_run
logs/pytest-subtests:
  failed:
  - id: tests/test_sizes.py::test_sizes (size=9)
    message: assert 9 < 9
    location: tests/test_sizes.py:4
    reproduce: pytest tests/test_sizes.py::test_sizes
logs/pytest-timeout:
  failed:
  - id: tests/test_crash.py::test_hangs
    message: 'Failed: Timeout (>1.0s) from pytest-timeout.'
    location: tests/test_crash.py:10
    reproduce: pytest tests/test_crash.py::test_hangs
logs/pytest-verbose:
  failed:
  - id: tests/test_shop.py::test_discount
    message: assert 35 == 25
    location: tests/test_shop.py:16
    reproduce: pytest tests/test_shop.py::test_discount
  - id: tests/test_shop.py::TestPrice::test_known[it's - green tea]
    message: 'KeyError: "it''s - green tea"'
    location: shop.py:10
    reproduce: pytest 'tests/test_shop.py::TestPrice::test_known[it'"'"'s - green tea]'
  - id: tests/test_shop.py::test_saved
    message: 'RuntimeError: the schema is out of date'
    location: tests/test_shop.py:7
    reproduce: pytest tests/test_shop.py::test_saved
  - id: tests/test_shop.py::test_chained
    message: 'ValueError: milk is not on sale'
    location: tests/test_shop.py:33
    reproduce: pytest tests/test_shop.py::test_chained
logs/pytest-xdist:
  failed:
  - id: tests/test_shop.py::test_discount
    message: assert 35 == 25
    location: tests/test_shop.py:16
    reproduce: pytest tests/test_shop.py::test_discount
  - id: tests/test_shop.py::TestPrice::test_known[it's - green tea]
    message: 'KeyError: "it''s - green tea"'
    location: shop.py:10
    reproduce: pytest 'tests/test_shop.py::TestPrice::test_known[it'"'"'s - green tea]'
  - id: tests/test_shop.py::test_saved
    message: 'RuntimeError: the schema is out of date'
    location: tests/test_shop.py:7
    reproduce: pytest tests/test_shop.py::test_saved
  - id: tests/test_shop.py::test_chained
    message: 'ValueError: milk is not on sale'
    location: tests/test_shop.py:33
    reproduce: pytest tests/test_shop.py::test_chained
logs/pytest:
  failed:
  - id: tests/test_shop.py::test_saved
    message: 'RuntimeError: the schema is out of date'
    location: tests/test_shop.py:7
    reproduce: pytest tests/test_shop.py::test_saved
  - id: tests/test_shop.py::test_discount
    message: assert 35 == 25
    location: tests/test_shop.py:16
    reproduce: pytest tests/test_shop.py::test_discount
  - id: tests/test_shop.py::TestPrice::test_known[it's - green tea]
    message: 'KeyError: "it''s - green tea"'
    location: shop.py:10
    reproduce: pytest 'tests/test_shop.py::TestPrice::test_known[it'"'"'s - green tea]'
  - id: tests/test_shop.py::test_chained
    message: 'ValueError: milk is not on sale'
    location: tests/test_shop.py:33
    reproduce: pytest tests/test_shop.py::test_chained
logs/rspec:
  failed:
  - id: Cart applies a discount
    message: 'expected: 25 | got: 35'
    location: spec/cart_spec.rb:5
    reproduce: bundle exec rspec spec/cart_spec.rb:4
  - id: Cart has an owner
    message: 'KeyError: | key not found: :owner'
    location: spec/cart_spec.rb:9
    reproduce: bundle exec rspec spec/cart_spec.rb:8
logs/unittest-import:
  failed:
  - id: test_import
    message: 'ModuleNotFoundError: No module named ''shop_plugins'''
    location: tests/test_import.py:1
    reproduce: null
logs/unittest-verbose:
  failed:
  - id: unit.test_cart.CartTest.test_price
    message: 'KeyError: ''milk'''
    location: shop.py:10
    reproduce: python -m unittest unit.test_cart.CartTest.test_price
  - id: unit.test_cart.CartTest.test_discount
    message: 'AssertionError: 35 != 25'
    location: unit/test_cart.py:9
    reproduce: python -m unittest unit.test_cart.CartTest.test_discount
  - id: unit.test_cart.CartTest.test_sizes (size=2)
    message: 'AssertionError: 2 not less than 2'
    location: unit/test_cart.py:20
    reproduce: python -m unittest unit.test_cart.CartTest.test_sizes
logs/unittest:
  failed:
  - id: unit.test_cart.CartTest.test_price
    message: 'KeyError: ''milk'''
    location: shop.py:10
    reproduce: python -m unittest unit.test_cart.CartTest.test_price
  - id: unit.test_cart.CartTest.test_discount
    message: 'AssertionError: 35 != 25'
    location: unit/test_cart.py:9
    reproduce: python -m unittest unit.test_cart.CartTest.test_discount
  - id: unit.test_cart.CartTest.test_sizes (size=2)
    message: 'AssertionError: 2 not less than 2'
    location: unit/test_cart.py:20
    reproduce: python -m unittest unit.test_cart.CartTest.test_sizes
logs/vitest-verbose:
  failed:
  - id: vitest/cart.test.mjs > cart > applies a discount
    message: 'AssertionError: expected 35 to be 25 // Object.is equality'
    location: vitest/cart.test.mjs:8
    reproduce: npx vitest run vitest/cart.test.mjs -t 'cart applies a discount'
  - id: vitest/cart.test.mjs > cart > has owner 1
    message: 'TypeError: Cannot read properties of undefined (reading ''name'')'
    location: src/cart.js:2
    reproduce: npx vitest run vitest/cart.test.mjs -t 'cart has owner 1'
  - id: vitest/cart.test.mjs > cart > has owner 2
    message: 'TypeError: Cannot read properties of undefined (reading ''name'')'
    location: src/cart.js:2
    reproduce: npx vitest run vitest/cart.test.mjs -t 'cart has owner 2'
  - id: vitest/cart.test.mjs > cart > never settles
    message: 'AssertionError: expected ''busy'' to be ''idle'' // Object.is equality'
    location: vitest/cart.test.mjs:11
    reproduce: npx vitest run vitest/cart.test.mjs -t 'cart never settles'
logs/vitest:
  failed:
  - id: vitest/import.test.mjs
    message: 'Error: Cannot find module ''../src/missing.js'' imported from ''/home/runner/work/app/app/vitest/import.test.mjs'''
    location: vitest/import.test.mjs:1
    reproduce: npx vitest run vitest/import.test.mjs
  - id: vitest/cart.test.mjs > cart > applies a discount
    message: 'AssertionError: expected 35 to be 25 // Object.is equality'
    location: vitest/cart.test.mjs:8
    reproduce: npx vitest run vitest/cart.test.mjs -t 'cart applies a discount'
  - id: vitest/cart.test.mjs > cart > has owner 1
    message: 'TypeError: Cannot read properties of undefined (reading ''name'')'
    location: src/cart.js:2
    reproduce: npx vitest run vitest/cart.test.mjs -t 'cart has owner 1'
  - id: vitest/cart.test.mjs > cart > has owner 2
    message: 'TypeError: Cannot read properties of undefined (reading ''name'')'
    location: src/cart.js:2
    reproduce: npx vitest run vitest/cart.test.mjs -t 'cart has owner 2'
  - id: vitest/cart.test.mjs > cart > never settles
    message: 'AssertionError: expected ''busy'' to be ''idle'' // Object.is equality'
    location: vitest/cart.test.mjs:11
    reproduce: npx vitest run vitest/cart.test.mjs -t 'cart never settles'
  flaky:
  - id: vitest/cart.test.mjs > cart > settles
    message: ''
    location: null
    reproduce: npx vitest run vitest/cart.test.mjs -t 'cart settles'
written/bazel:
  failed:
  - id: //cart:export_test
    message: 'error: column 3 is missing'
    location: null
    reproduce: bazel test //cart:export_test
  - id: //cart:hangs_test
    message: TIMEOUT
    location: null
    reproduce: bazel test //cart:hangs_test
  flaky:
  - id: Queue.Settles
    message: 'Value of: queue.ready() | Actual: false | Expected: true'
    location: cart/settles_test.cc:7
    reproduce: bazel test //cart:settles_test
written/dotnet-test:
  failed:
  - id: 'App.Tests.CartTests.Discount(price: 30)'
    message: 'Assert.Equal() Failure: Values differ | Expected: 25 | Actual: 35'
    location: tests/CartTests.cs:14
    reproduce: dotnet test --filter 'FullyQualifiedName~App.Tests.CartTests.Discount'
  - id: App.Tests.CartTests.Owner
    message: 'System.InvalidOperationException : no owner'
    location: src/Cart.cs:8
    reproduce: dotnet test --filter 'FullyQualifiedName~App.Tests.CartTests.Owner'
written/gradle-retry:
  flaky:
  - id: CartTest > settles()
    message: java.lang.IllegalStateException at CartTest.java:17
    location: CartTest.java:17
    reproduce: ./gradlew test --tests CartTest.settles
written/pytorch:
  failed:
  - id: test/test_cart.py::TestCartCPU::test_total_cpu
    message: 'AssertionError: Scalars are not equal!'
    location: /var/lib/jenkins/workspace/test/test_cart.py:20
    reproduce: python test/test_cart.py TestCartCPU.test_total_cpu
  flaky:
  - id: test/test_cart.py::TestCartCPU::test_settles_cpu
    message: 'RuntimeError: the queue was not ready'
    location: /var/lib/jenkins/workspace/test/test_cart.py:12
    reproduce: python test/test_cart.py TestCartCPU.test_settles_cpu
written/surefire-3:
  failed:
  - id: com.example.CartTest.discount(int)[2]
    message: 'org.opentest4j.AssertionFailedError: expected: <25> but was: <35>'
    location: CartTest.java:12
    reproduce: mvn test '-Dtest=com.example.CartTest#discount'
  flaky:
  - id: com.example.CartTest.settles
    message: 'java.lang.IllegalStateException: the queue was not ready'
    location: CartTest.java:17
    reproduce: mvn test '-Dtest=com.example.CartTest#settles'
written/testify:
  failed:
  - id: TestDiscount
    message: 'Not equal: | expected: 25 | actual : 35'
    location: cart/cart_test.go:12
    reproduce: go test example.com/app/cart -run '^TestDiscount$'
logs/exunit:
  failed:
  - id: 'CartTest: applies a discount'
    message: 'Assertion with == failed | code: assert Enum.sum([30, 5]) == 25 | left: 35 | right: 25'
    location: test/cart_test.exs:5
    reproduce: mix test test/cart_test.exs:5
  - id: 'CartTest: has an owner'
    message: '(KeyError) key :owner not found in: []'
    location: test/cart_test.exs:6
    reproduce: mix test test/cart_test.exs:6
written/xctest:
  failed:
  - id: CartTests.testDiscount
    message: 'XCTAssertEqual failed: ("35") is not equal to ("25")'
    location: Tests/CartTests.swift:9
    reproduce: swift test --filter CartTests/testDiscount
  - id: OwnerTests.testName
    message: XCTAssertNotNil failed - no owner
    location: Tests/OwnerTests.swift:4
    reproduce: swift test --filter OwnerTests/testName
written/faulthandler:
  failed:
  - id: test_total
    message: ''
    location: pkg/tests/test_cart.py:12
    reproduce: null
written/ginkgo:
  failed:
  - id: Cart totals
    message: Timed out after 1s.
    location: cart_test.go:20
    reproduce: ginkgo -r --focus 'Cart totals'
written/lit:
  failed:
  - id: 'Shop :: Cart/total.c'
    message: 'error: ''expected-error'' diagnostics seen but not expected:'
    location: null
    reproduce: lit -v Cart/total.c
written/scalatest:
  failed:
  - id: 'CartSpec: should total'
    message: 3 did not equal 4 (CartSpec.scala:12)
    location: CartSpec.scala:12
    reproduce: null
written/karma:
  failed:
  - id: CartComponent should total
    message: Expected 3 to be 4.
    location: src/cart.spec.ts:12
    reproduce: null
written/jasmine:
  failed:
  - id: Cart totals an empty cart
    message: Expected 3 to be 4.
    location: null
    reproduce: npx jasmine '--filter=Cart totals an empty cart'
written/dart-test:
  failed:
  - id: 'test/cart_test.dart: cart totals'
    message: 'Expected: <4> | Actual: <3>'
    location: null
    reproduce: dart test test/cart_test.dart --plain-name 'cart totals'
logs/ant:
  failed:
  - id: com.example.CartTest.parses
    message: 'java.lang.NumberFormatException: For input string: "tea"'
    location: CartTest.java:14
    reproduce: null
  - id: com.example.CartTest.discount
    message: 'junit.framework.AssertionFailedError: expected:<25> but was:<35>'
    location: CartTest.java:12
    reproduce: null
  - id: com.example.CartTest.settles
    message: 'java.lang.IllegalStateException: the queue was not ready'
    location: CartTest.java:17
    reproduce: null
logs/ant-brief:
  failed:
  - id: com.example.CartTest.parses
    message: 'java.lang.NumberFormatException: For input string: "tea"'
    location: CartTest.java:14
    reproduce: null
  - id: com.example.CartTest.discount
    message: 'junit.framework.AssertionFailedError: expected:<25> but was:<35>'
    location: CartTest.java:12
    reproduce: null
  - id: com.example.CartTest.settles
    message: 'java.lang.IllegalStateException: the queue was not ready'
    location: CartTest.java:17
    reproduce: null
logs/ant-launcher:
  failed:
  - id: com.example.CartTest.parses
    message: 'java.lang.NumberFormatException: For input string: "tea"'
    location: CartTest.java:14
    reproduce: null
  - id: com.example.CartTest.discount
    message: 'java.lang.AssertionError: expected:<25> but was:<35>'
    location: CartTest.java:12
    reproduce: null
  - id: com.example.CartTest.settles
    message: 'java.lang.IllegalStateException: the queue was not ready'
    location: CartTest.java:17
    reproduce: null
logs/unittest-names:
  failed:
  - id: unit.test_names.PriceTest.test_from-file a/b.json
    message: 'AssertionError: 23 != 0'
    location: unit/test_names.py:9
    reproduce: python -m unittest unit.test_names.PriceTest
  - id: unit.test_names.PriceTest.test_price[1.5-EUR]
    message: 'AssertionError: 19 != 0'
    location: unit/test_names.py:9
    reproduce: python -m unittest unit.test_names.PriceTest
  - id: unit.test_names.PriceTest.test_round(2)
    message: 'AssertionError: 13 != 0'
    location: unit/test_names.py:9
    reproduce: python -m unittest unit.test_names.PriceTest
written/gradle-dotted:
  failed:
  - id: com.example.CartTest.discount
    message: 'java.lang.AssertionError: expected:<25> but was:<35>'
    location: CartTest.kt:12
    reproduce: ./gradlew test --tests com.example.CartTest.discount
  - id: com.example.CartTest.keeps its items[jvm]
    message: java.lang.IllegalStateException at CartTest.kt:20
    location: CartTest.kt:20
    reproduce: ./gradlew test --tests com.example.CartTest
written/pest:
  failed:
  - id: Tests\Feature\CartTest > it applies a discount
    message: Failed asserting that 35 is identical to 25.
    location: tests/Feature/CartTest.php:12
    reproduce: vendor/bin/pest --filter 'it applies a discount'
  - id: Tests\Feature\CartTest > it keeps the items of a guest who signs in before paying for them
    message: 'count(): Argument #1 ($value) must be of type Countable|array, null given'
    location: app/Cart.php:30
    reproduce: vendor/bin/pest --filter 'it keeps the items of a guest who signs in before paying for them'
  - id: Tests\Feature\CartTest > owner
    message: Failed asserting that two strings are identical. | -'ann' | +'bob'
    location: tests/Feature/CartTest.php:25
    reproduce: null
logs/ctest-gpu-hang:
  failed:
  - id: reduce
    message: Subprocess aborted
    location: null
    reproduce: ctest --output-on-failure -R '^reduce$'
logs/ctest-gpu-hang-verbose:
  failed:
  - id: reduce
    message: Subprocess aborted
    location: null
    reproduce: ctest --output-on-failure -R '^reduce$'
logs/dotnet-test:
  failed:
  - id: Shop.CartTests.AppliesADiscount
    message: 'Assert.Equal() Failure: Values differ | Expected: 25 | Actual: 35'
    location: CartTests.cs:6
    reproduce: dotnet test --filter 'FullyQualifiedName~Shop.CartTests.AppliesADiscount'
  - id: Shop.CartTests.HasAnOwner
    message: 'System.Collections.Generic.KeyNotFoundException : The given key ''owner'' was not present in the dictionary.'
    location: CartTests.cs:7
    reproduce: dotnet test --filter 'FullyQualifiedName~Shop.CartTests.HasAnOwner'
  - id: AppliesADiscount
    message: 'Assert.Equal() Failure: Values differ | Expected: 9 | Actual: 10'
    location: CartTests.cs:13
    reproduce: dotnet test --filter 'FullyQualifiedName~AppliesADiscount'
logs/go-test-clean-up:
  failed:
  - id: TestCount
    message: Count() = 2, want 3
    location: store_test.go:15
    reproduce: go test example.com/app/store -run '^TestCount$'
  - id: TestLoad
    message: 'could not load the orders: the header is short'
    location: store_test.go:24
    reproduce: go test example.com/app/store -run '^TestLoad$'
  - id: TestQueue
    message: the queue holds 4 orders
    location: store_test.go:29
    reproduce: go test example.com/app/store -run '^TestQueue$'
  - id: TestClose
    message: 'closing the store: file already closed'
    location: store_test.go:34
    reproduce: go test example.com/app/store -run '^TestClose$'
logs/go-test-clean-up-verbose:
  failed:
  - id: TestCount
    message: Count() = 2, want 3
    location: store_test.go:15
    reproduce: go test example.com/app/store -run '^TestCount$'
  - id: TestLoad
    message: 'could not load the orders: the header is short'
    location: store_test.go:24
    reproduce: go test example.com/app/store -run '^TestLoad$'
  - id: TestQueue
    message: the queue holds 4 orders
    location: store_test.go:29
    reproduce: go test example.com/app/store -run '^TestQueue$'
  - id: TestClose
    message: 'closing the store: file already closed'
    location: store_test.go:34
    reproduce: go test example.com/app/store -run '^TestClose$'
logs/mocha-killed:
  failed:
  - id: counts what was sold
    message: ''
    location: null
    reproduce: npx mocha --fgrep 'counts what was sold'
  - id: holds orders back
    message: ''
    location: null
    reproduce: npx mocha --fgrep 'holds orders back'
logs/rspec-helper-error:
  failed:
  - id: shop_helper
    message: 'NameError: | uninitialized constant Shop | Shop.configure | ^^^^'
    location: unloadable/shop_helper.rb:1
    reproduce: bundle exec rspec
logs/rspec-load-error:
  failed:
  - id: unloadable/coupon_spec.rb
    message: 'NameError: | uninitialized constant Coupon | RSpec.describe Coupon do | ^^^^^^'
    location: unloadable/coupon_spec.rb:1
    reproduce: bundle exec rspec unloadable/coupon_spec.rb
logs/rspec-name-error:
  failed:
  - id: Invoice has a number
    message: 'NameError: | uninitialized constant Invoice | it("has a number") { expect(Invoice.new.number).to eq(1) } | ^^^^^^^'
    location: hooks/name_spec.rb:2
    reproduce: bundle exec rspec hooks/name_spec.rb:2
