extends: javascript
marks:
  - {match: '^(?:Headless)?(?:Chrom|Firefox|Safari|Edge|PhantomJS)[\w .]* \([^()]*\) (?P<name>\S.*) FAILED$', means: failed, detail: after}
detail_ends: '^\S'
