name: Dependencies
on:
  pull_request:
    paths: [Cargo.lock, tests/page/package-lock.json]
permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # The pull request's own copy of the action, so this job gets no right to write.
      - uses: ./
        with:
          require-approval: none
          fail-on: high
          comment: 'false'
