// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;

/** Keeps passwords out of the errors of a driver, which may quote its URL or properties. */
final class SecretMask {
    private static final Pattern IN_URL =
            Pattern.compile("(?i)(?:password|apikey|token)\\s*=([^;]+)");
    private static final Pattern SECRET_NAME = Pattern.compile("(?i)password|apikey|token");

    private final List<String> secrets = new ArrayList<>();

    SecretMask(String url, Properties properties) {
        IN_URL.matcher(url).results().forEach(match -> secrets.add(match.group(1).strip()));
        properties.stringPropertyNames().stream()
                .filter(SecretMask::isSecretName)
                .forEach(name -> secrets.add(properties.getProperty(name)));
        secrets.removeIf(String::isEmpty);
        // Mask the longest first, because one secret may contain another.
        secrets.sort(Comparator.comparingInt(String::length).reversed());
    }

    static boolean isSecretName(String name) {
        return SECRET_NAME.matcher(name).find();
    }

    /** Returns the error or, if it reveals a secret, a masked copy without its causes. */
    SQLException mask(SQLException error) {
        boolean shown = false;
        for (Throwable entry : error) {
            shown |= secrets.stream().anyMatch(String.valueOf(entry.getMessage())::contains);
        }
        if (!shown) {
            return error;
        }
        String message = String.valueOf(error.getMessage());
        for (String secret : secrets) {
            message = message.replace(secret, "******");
        }
        return new SQLException(message, error.getSQLState(), error.getErrorCode());
    }
}
