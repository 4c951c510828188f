// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.benchmark;

/** One way to get a workload into the database. */
interface Contender {
    /** The contenders as the command line and the report name them. */
    enum Id {
        SINK("Db2Sink, at-least-once"),
        SINK_XA("Db2Sink, XA"),
        SINK_STAGED("Db2Sink, staged"),
        SINK_DEAD_LETTER("Db2Sink, dead letters"),
        JDBC("Flink JDBC, defaults"),
        JDBC_TUNED("Flink JDBC, tuned"),
        LOOP("Plain JDBC loop");

        final String title;

        Id(String title) {
            this.title = title;
        }
    }

    /**
     * Connects and writes one warm-up row to each table, then times the writing of the workload's
     * next changes. It applies those to the trial's expected rows too.
     */
    Measurement run(Trial trial, RunLength length) throws Exception;
}
