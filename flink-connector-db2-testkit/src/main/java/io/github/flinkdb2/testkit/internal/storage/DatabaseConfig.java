// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** The database's configuration parameters, as SYSIBMADM.DBCFG lists them. Thread-safe. */
@Internal
public final class DatabaseConfig {
    private static final Pattern AUTOMATIC = Pattern.compile("(?i)(\\d*) ?AUTOMATIC");

    /** Memory tunes itself and the log is infinite, so that only a test sets a limit. */
    private static final String DEFAULTS =
            "codepage=1208,codeset=UTF-8,cur_commit=ON,ddl_constraint_def=YES,dft_table_org=ROW,"
                    + "locklist=4096,locktimeout=-1,logfilsiz=1024,logprimary=13,logsecond=-1,"
                    + "max_log=0,maxlocks=10,num_log_span=0,self_tuning_mem=ON,"
                    + "string_units=SYSTEM,varchar2_compat=OFF";

    private final Map<String, String> values = new TreeMap<>();
    private final Set<String> automatic = new HashSet<>(Set.of("locklist", "maxlocks"));

    /** Whether clients may select from SYSIBMADM.DBCFG. */
    public volatile boolean readable = true;

    DatabaseConfig() {
        for (String parameter : DEFAULTS.split(",", -1)) {
            String[] sides = parameter.split("=", 2);
            values.put(sides[0], sides[1]);
        }
    }

    synchronized void set(String parameter, String value) {
        String name = parameter.toLowerCase(Locale.ROOT);
        String old = values.get(name);
        if (old == null) {
            throw new IllegalArgumentException(
                    "There is no parameter " + parameter + ". Use one of " + values.keySet() + ".");
        }
        Matcher tuned = AUTOMATIC.matcher(value);
        String plain = !tuned.matches() ? value : tuned.group(1).isEmpty() ? old : tuned.group(1);
        if (isNumber(old) && !isNumber(plain)) {
            throw new IllegalArgumentException(name + " takes a whole number, not " + value + ".");
        }
        values.put(name, plain.toUpperCase(Locale.ROOT));
        automatic.remove(name);
        if (tuned.matches()) {
            automatic.add(name);
        }
    }

    private static boolean isNumber(String value) {
        return value.matches("-?\\d{1,10}");
    }

    synchronized List<String> names() {
        return List.copyOf(values.keySet());
    }

    /** The value in upper case, of a parameter named in lower case. */
    public synchronized String value(String name) {
        return requireNonNull(values.get(name), name);
    }

    public long number(String name) {
        return Long.parseLong(value(name));
    }

    public synchronized boolean isAutomatic(String name) {
        return automatic.contains(name);
    }
}
