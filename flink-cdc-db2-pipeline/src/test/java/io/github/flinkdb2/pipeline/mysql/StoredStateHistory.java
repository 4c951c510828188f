// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.mysql;

import io.github.flinkdb2.pipeline.testing.MySqlServer;

/**
 * Gives a MySQL the binlog that every {@link StoredState} points into. The fixtures depend on the
 * statements here, so other statements need a history of their own.
 *
 * <p>Each step ends by starting a new binlog file. A stored position is thus the start of a file,
 * and does not depend on how large a release of MySQL makes its events.
 */
final class StoredStateHistory {
    /** Takes the place of the server's own UUID in GTIDs, as that differs for each server. */
    private static final String SERVER_UUID = "00000000-0000-0000-0000-0000000000db";

    private final MySqlServer mysql;
    private final boolean usesGtids;
    private int transactions;

    /** Empties the binlog. The database {@code app} must exist, and be empty. */
    StoredStateHistory(MySqlServer mysql, boolean usesGtids) {
        this.mysql = mysql;
        this.usesGtids = usesGtids;
        mysql.useGtids(usesGtids);
        mysql.execute("RESET MASTER");
    }

    /** The job copies the tables in this order. It skips {@code visits}, which has no key. */
    void beforeTheStart() {
        write(
                """
                CREATE TABLE customers (id INT PRIMARY KEY, note VARCHAR(20),
                    name VARCHAR(10) CHARACTER SET latin1, kind ENUM('person', 'firm'));
                CREATE TABLE orders (id BIGINT PRIMARY KEY, note VARCHAR(20),
                    total DECIMAL(9, 2), placed DATE);
                CREATE TABLE products (id VARCHAR(8) PRIMARY KEY, note VARCHAR(20),
                    colour VARCHAR(10), stock INT UNSIGNED);
                CREATE TABLE shipments (depot CHAR(1), id INT, note VARCHAR(20),
                    PRIMARY KEY (depot, id));
                CREATE TABLE visits (page VARCHAR(20));
                INSERT INTO orders
                    WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60)
                    SELECT i, 'first', i * 1.25, DATE '2024-01-01' + INTERVAL i DAY FROM n;
                INSERT INTO customers
                    SELECT id, note, CONCAT('Zoë ', id), 1 + id % 2 FROM orders WHERE id <= 12;
                INSERT INTO products
                    SELECT CONCAT('p', id), note, 'red', 4000000000 + id FROM orders WHERE id <= 12;
                INSERT INTO shipments
                    SELECT ELT(1 + id % 3, 'a', 'b', 'c'), id, note FROM orders WHERE id <= 12;
                INSERT INTO visits VALUES ('home')
                """);
        // Flink CDC chooses its chunks by the estimated number of rows.
        mysql.execute("USE app; ANALYZE LOCAL TABLE customers, orders, products, shipments");
        mysql.execute("FLUSH BINARY LOGS");
    }

    /** Leaves {@code orders} alone, which is locked at this point to hold a job in mid-copy. */
    void beforeTheStop() {
        write(
                """
                UPDATE customers SET note = 'before ALTER', kind = 'person' WHERE id = 1;
                DELETE FROM customers WHERE id = 2;
                ALTER TABLE customers ADD tier SMALLINT AFTER id,
                    MODIFY name VARCHAR(30) CHARACTER SET latin1;
                INSERT INTO customers VALUES (13, 1, 'after ALTER', 'Zoë with a longer name', 'firm');
                UPDATE products SET note = 'before ALTER' WHERE id = 'p1';
                ALTER TABLE products DROP colour;
                UPDATE products SET note = 'after ALTER' WHERE id = 'p2';
                CREATE TABLE refunds (id INT PRIMARY KEY, note VARCHAR(20));
                INSERT INTO refunds VALUES (1, 'new table'), (2, 'new table')
                """);
        mysql.execute("FLUSH BINARY LOGS");
    }

    /** Runs statements that are separated by semicolons, each as a transaction of its own. */
    void write(String script) {
        StringBuilder session = new StringBuilder("USE app");
        for (String statement : script.split(";")) {
            if (usesGtids) {
                session.append("; SET gtid_next = '" + SERVER_UUID + ":" + ++transactions + "'");
            }
            session.append("; ").append(statement);
        }
        mysql.execute(session.toString());
    }

    /** The file, the offset and the GTIDs at which the binlog ends. */
    String position() {
        return mysql.query("SELECT `local` FROM performance_schema.log_status").get(0) + "\n";
    }
}
