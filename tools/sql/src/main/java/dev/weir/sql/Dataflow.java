package dev.weir.sql;

import dev.weir.Query;
import java.util.List;
import java.util.function.Consumer;

/**
 * A script in which each name in FROM is known to be a view or an input.
 *
 * @param selects all of them, each after those that it reads
 */
record Dataflow(List<Outermost> queries, List<Select> selects, Locator locator, List<String> warnings) {
    /**
     * A query with an output. {@code isView} is true if COPY names a view, and {@code settings} applies COPY's options.
     */
    record Outermost(SqlTarget target, Select select, boolean isView, Consumer<Query.Builder> settings) {}

    boolean isSingleSelect() {
        return selects.size() == 1
                && selects.get(0).readsOneInput()
                && queries.get(0).target().target() == null;
    }
}
