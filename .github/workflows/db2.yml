# Runs the job tests, and the tests of what the connector assumes about Db2, on IBM's Db2 Community image.
# Starting the image accepts IBM's licence for it.
name: Db2

on:
  workflow_dispatch:
  schedule:
    - cron: "17 3 * * 1"

permissions:
  contents: read

jobs:
  db2:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        db2: ["11.5.9.0", "12.1.5.0"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - name: Test on Db2 ${{ matrix.db2 }}
        run: >
          mvn -B -Dquick verify -pl flink-connector-db2-tests -am
          -Ddb2.container=true -Ddb2.image=icr.io/db2_community/db2:${{ matrix.db2 }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: reports-db2-${{ matrix.db2 }}
          path: flink-connector-db2-tests/target/surefire-reports
