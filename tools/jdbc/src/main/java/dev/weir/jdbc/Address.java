package dev.weir.jdbc;

import dev.weir.connector.internal.Secrets;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A JDBC URL with its passwords taken out, since a driver logs a URL that it cannot read. No refusal quotes the URL.
 *
 * @param shown the URL without any parameters, for messages
 */
record Address(Dialect dialect, String url, String shown, Map<String, String> passwords) {
    static Address parse(String given) {
        Dialect dialect = Dialect.of(given);
        String[] parts = given.split("\\?", 2);
        String place = parts[0];
        if (dialect instanceof Postgres && hasCredentials(place, parts.length == 2 ? parts[1] : "")) {
            throw new IllegalArgumentException(
                    "PostgreSQL's driver takes the user and the password after the database, as in "
                            + "HOST/DATABASE?user=NAME&password=WORD");
        }
        List<String> kept = new ArrayList<>();
        Map<String, String> passwords = new HashMap<>();
        for (String parameter : parts.length == 2 ? parts[1].split("&", -1) : new String[0]) {
            String[] pair = parameter.split("=", 2);
            if (pair.length == 2 && Secrets.isSecret(pair[0])) {
                passwords.put(pair[0], decode(pair[1]));
            } else if (pair.length == 2 && Secrets.isSecret(pair[1]) && pair[1].contains("=")) {
                throw new IllegalArgumentException("the parameters of a JDBC URL are joined by &");
            } else {
                kept.add(parameter);
            }
        }
        return new Address(dialect, kept.isEmpty() ? place : place + "?" + String.join("&", kept), place, passwords);
    }

    /** In {@code user:password@host}, the password may itself hold the question mark. */
    private static boolean hasCredentials(String place, String parameters) {
        return place.contains("@") || place.contains("=") || parameters.matches("[^=]*@.*");
    }

    private static String decode(String value) {
        if (!value.matches("(?s)(?:[^%]|%\\p{XDigit}{2})*+")) {
            throw new IllegalArgumentException("in a JDBC URL, a password's % is written %25");
        }
        return URLDecoder.decode(value, StandardCharsets.UTF_8);
    }

    @Override
    public String toString() {
        return shown;
    }
}
