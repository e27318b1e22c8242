package dev.weir.sql;

import dev.weir.sql.internal.syntax.SqlText;
import dev.weir.sql.internal.syntax.WindowSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The WINDOW clause of one SELECT. */
final class NamedWindows {
    private final SqlText text;
    private final Map<String, WindowSpec> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    NamedWindows(List<WindowSpec.Named> windows, SqlText text) {
        this.text = text;
        for (WindowSpec.Named named : windows) {
            if (byName.put(named.name(), resolve(named.window())) != null) {
                throw text.error(
                        named.at(), "there is already a window " + Names.quoted(named.name()) + "; use another name");
            }
        }
    }

    /** The window with all that it takes from a named one. */
    WindowSpec resolve(WindowSpec window) {
        String name = window.base();
        if (name == null) {
            return window;
        }
        WindowSpec base = byName.get(name);
        if (base == null) {
            throw text.error(
                    window.at(),
                    "there is no window " + Names.quoted(name) + "; define it after FROM, as in WINDOW "
                            + Names.quoted(name) + " AS (PARTITION BY k ORDER BY t)");
        }
        if (!window.partition().isEmpty()
                || !(window.order().isEmpty() || base.order().isEmpty())
                || (window.frame() != null && base.frame() != null)) {
            throw text.error(
                    window.at(),
                    "a window can add to " + Names.quoted(name)
                            + " only an ORDER BY or a frame that it lacks; write this one out in full");
        }
        return new WindowSpec(
                window.at(),
                null,
                base.partition(),
                base.order().isEmpty() ? window.order() : base.order(),
                base.frame() == null ? window.frame() : base.frame());
    }
}
