// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import static org.apache.flink.util.Preconditions.checkArgument;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A parsed JDBC URL, needed because IBM's data sources take no URL. Error messages never quote the
 * URL, since it may contain a password.
 */
final class Db2Url {
    static final String SCHEME = "jdbc:db2:";

    private static final int DRIVER_DEFAULT_PORT = 446;
    private static final int MAX_PORT = 65_535;
    private static final Pattern FORM =
            Pattern.compile(
                    "jdbc:db2://(?:\\[([0-9A-Fa-f:.]++)]|([\\w.-]++))(?::([0-9]{1,5}+))?+/([\\w@#$./-]++)(?::(.*))?",
                    Pattern.DOTALL);
    private static final Pattern PROPERTY_NAME = Pattern.compile("[A-Za-z]\\w{0,99}");

    final String host;
    final int port;
    final String database;

    private final Map<String, String> properties = new LinkedHashMap<>();

    /** Parses a URL, or throws an IllegalArgumentException that says what is wrong with it. */
    static Db2Url parse(String url) {
        return new Db2Url(url);
    }

    private Db2Url(String url) {
        Matcher parts = FORM.matcher(url.strip());
        checkArgument(
                parts.matches(),
                "The url must have the form jdbc:db2://host:port/database, with any properties"
                        + " after a colon, as in /SAMPLE:sslConnection=true;");
        host = parts.group(1) == null ? parts.group(2) : parts.group(1);
        port = parts.group(3) == null ? DRIVER_DEFAULT_PORT : Integer.parseInt(parts.group(3));
        checkArgument(port > 0 && port <= MAX_PORT, "The port in the url must be from 1 to 65535.");
        database = parts.group(4);
        if (parts.group(5) != null) {
            readProperties(parts.group(5));
        }
    }

    private void readProperties(String text) {
        int position = 0;
        for (String pair : text.split(";", -1)) {
            position++;
            if (pair.isBlank()) {
                continue;
            }
            // Split at the first '=' only: the value of specialRegisters contains more of them.
            int equals = pair.indexOf('=');
            String name = equals < 0 ? "" : pair.substring(0, equals).strip();
            checkArgument(
                    PROPERTY_NAME.matcher(name).matches(),
                    "Property %s in the url must have the form name=value; A value that holds a"
                            + " semicolon belongs in password or properties.*.",
                    position);
            properties.put(name, pair.substring(equals + 1));
        }
    }

    Map<String, String> properties() {
        return properties;
    }

    /** The URL without its properties. */
    @Override
    public String toString() {
        String address = host.contains(":") ? "[" + host + "]" : host;
        return "db2://" + address + ":" + port + "/" + database;
    }
}
