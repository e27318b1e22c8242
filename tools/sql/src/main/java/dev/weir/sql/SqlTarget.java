package dev.weir.sql;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where one query of a script sends its rows.
 *
 * @param name the option {@code name}, else the copied view's name, else the target; {@code query} for a plain SELECT
 * @param target what follows {@code TO}; null for a plain SELECT
 * @param options those of COPY, by their names in lower case. The plan has {@code mode}, {@code trigger}, {@code fill}
 *     and {@code allowed_lateness} applied; {@code format} and {@code table} are for whoever opens the target
 */
public record SqlTarget(String name, @Nullable String target, Map<String, String> options) {
    public SqlTarget {
        options = Map.copyOf(options);
    }
}
