// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.connect.DataSourceProvider;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import javax.sql.DataSource;
import javax.sql.XADataSource;

/** Creates IBM's data sources by reflection, because the user supplies the driver. */
final class IbmDataSourceProvider implements DataSourceProvider {
    /** The name under which Db2's monitors show the sink's connections. */
    private static final String PROGRAM_NAME = "flink-db2-sink";

    /** Where a property has several setters, the first of these types is used. */
    private static final List<Class<?>> SETTER_TYPES =
            List.of(
                    Properties.class,
                    String.class,
                    int.class,
                    long.class,
                    short.class,
                    boolean.class);

    @Override
    public boolean accepts(String url) {
        return url.startsWith(Db2Url.SCHEME);
    }

    @Override
    public DataSource createDataSource(String url, Properties properties) {
        return (DataSource) create("com.ibm.db2.jcc.DB2SimpleDataSource", url, properties);
    }

    @Override
    public XADataSource createXaDataSource(String url, Properties properties) {
        return (XADataSource) create("com.ibm.db2.jcc.DB2XADataSource", url, properties);
    }

    private static Object create(String className, String url, Properties properties) {
        Db2Url parsed = Db2Url.parse(url);
        Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        settings.put("driverType", "4");
        settings.put("clientProgramName", PROGRAM_NAME);
        // With this mode an abort closes the socket, which ends a call that waits for a lock.
        settings.put("interruptProcessingMode", "2");
        settings.put("serverName", parsed.host);
        settings.put("portNumber", Integer.toString(parsed.port));
        settings.put("databaseName", parsed.database);
        settings.putAll(parsed.properties());
        for (String name : properties.stringPropertyNames()) {
            settings.put(name, properties.getProperty(name));
        }

        Object dataSource = instantiate(className);
        // Part of a password after a semicolon parses as a property, so errors must not name it.
        boolean urlHasSecret =
                parsed.properties().keySet().stream().anyMatch(SecretMask::isSecretName);
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            String name = setting.getKey();
            boolean mayBeSecret = urlHasSecret && parsed.properties().containsKey(name);
            String label = mayBeSecret ? "A property in the url" : "The driver property " + name;
            set(dataSource, name, setting.getValue(), label);
        }
        return dataSource;
    }

    private static Object instantiate(String className) {
        try {
            return Class.forName(className, true, Thread.currentThread().getContextClassLoader())
                    .getConstructor()
                    .newInstance();
        } catch (ClassNotFoundException e) {
            throw new BadInputException(
                    "IBM's JDBC driver is not on the class path. Put jcc-12.1.5.0.jar (Maven:"
                        + " com.ibm.db2:jcc) into the lib/ folder of Flink or of db2-sync, or into"
                        + " your job's jar.");
        } catch (ReflectiveOperationException e) {
            throw new Db2SinkException("IBM's JDBC driver could not be started.", e);
        }
    }

    private static void set(Object dataSource, String name, String value, String label) {
        Method setter = findSetter(dataSource, name, label);
        Class<?> type = setter.getParameterTypes()[0];
        try {
            setter.invoke(dataSource, convert(value, type));
        } catch (IllegalArgumentException | ReflectiveOperationException e) {
            // The cause is left out, as it may quote the value.
            throw new BadInputException(
                    label + " has a value that IBM's driver does not take. " + expectation(type));
        }
    }

    private static Method findSetter(Object dataSource, String name, String label) {
        Method[] methods = dataSource.getClass().getMethods();
        for (Class<?> type : SETTER_TYPES) {
            for (Method method : methods) {
                if (method.getName().equalsIgnoreCase("set" + name)
                        && method.getParameterCount() == 1
                        && method.getParameterTypes()[0] == type) {
                    return method;
                }
            }
        }
        throw new BadInputException(
                label
                        + " is unknown to IBM's driver. Check its spelling in the url and in"
                        + " properties.*.");
    }

    private static String expectation(Class<?> type) {
        if (type == boolean.class) {
            return "Give true or false.";
        } else if (type == Properties.class) {
            return "Give pairs, as in A=x,B=y.";
        }
        return type == String.class
                ? "Look its values up in the driver's manual."
                : "Give a whole number.";
    }

    private static Object convert(String value, Class<?> type) {
        if (type == String.class) {
            return value;
        }
        String word = value.strip().toLowerCase(Locale.ROOT);
        boolean yes = word.equals("true") || word.equals("yes");
        boolean no = word.equals("false") || word.equals("no");
        if (type == boolean.class) {
            checkArgument(yes || no);
            return yes;
        } else if (type == Properties.class) {
            Properties pairs = new Properties();
            for (String pair : value.split(",(?=\\s*[\\w. ]+=)", -1)) {
                String[] sides = pair.split("=", 2);
                checkArgument(sides.length == 2);
                pairs.setProperty(sides[0].strip(), sides[1]);
            }
            return pairs;
        }
        // The driver's yes/no/unset properties are numbers: 1 for yes, 2 for no.
        String number = yes ? "1" : no ? "2" : word;
        if (type == short.class) {
            return Short.valueOf(number);
        } else if (type == long.class) {
            return Long.valueOf(number);
        }
        return Integer.valueOf(number);
    }
}
