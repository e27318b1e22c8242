package dev.weir.sql;

import dev.weir.sql.Dataflow.Outermost;
import dev.weir.sql.internal.syntax.FromItem;
import dev.weir.sql.internal.syntax.Script;
import dev.weir.sql.internal.syntax.SqlText;
import dev.weir.sql.internal.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns the statements of a script into its views and its queries. */
final class ScriptLowering {
    private static final SqlTarget PLAIN = new SqlTarget("query", null, Map.of());

    private final SqlText text;
    private final Locator locator;
    private final SelectLowering selects;
    private final List<Table.View> views = new ArrayList<>();
    private final List<Outermost> queries = new ArrayList<>();

    private ScriptLowering(SqlText text) {
        this.text = text;
        locator = new Locator(text);
        selects = new SelectLowering(text, locator);
    }

    static Dataflow lower(Script script) {
        ScriptLowering lowering = new ScriptLowering(script.text());
        script.statements().forEach(lowering::add);
        if (lowering.queries.isEmpty()) {
            throw new SqlException("the script only creates views; add a SELECT, or COPY a view TO a target");
        }
        return new Dataflow(
                List.copyOf(lowering.queries), lowering.selects.all(), lowering.locator, lowering.selects.warnings());
    }

    private void add(Statement statement) {
        if (statement instanceof Statement.CreateView create) {
            views.add(selects.view(create.view(), views, views));
        } else if (statement instanceof Statement.Run run) {
            Select select = selects.outermost(run.query(), views);
            add(run, new Outermost(PLAIN, select, false, query -> {}));
        } else {
            add(statement, copy((Statement.Copy) statement));
        }
    }

    private Outermost copy(Statement.Copy copy) {
        CopyOptions options = new CopyOptions(copy, text);
        if (copy.source() instanceof FromItem.Subquery subquery) {
            Select select = selects.outermost(subquery.query(), views);
            return new Outermost(options.target(copy.target()), select, false, options::applyTo);
        }
        FromItem.Named named = (FromItem.Named) copy.source();
        Table table = SelectLowering.table(named.name(), views);
        if (table instanceof Table.View view && view.branches().size() == 1) {
            // The view's own SELECT is the query, so that the output knows its keys and its window.
            return new Outermost(options.target(view.name()), view.branches().get(0), true, options::applyTo);
        }
        return new Outermost(options.target(named.name()), selects.allOf(table, named.at()), false, options::applyTo);
    }

    private void add(Statement statement, Outermost query) {
        SqlTarget added = query.target();
        for (Outermost earlier : queries) {
            String target = earlier.target().target();
            if (target == null && added.target() == null) {
                throw text.error(
                        statement.at(),
                        "a script has one plain SELECT; give this one an output, as in COPY (SELECT ...) TO 'out.csv'");
            } else if (target != null
                    && target.equals(added.target())
                    && !target.matches("(?s)(https?|prometheus):.*")
                    && sameTable(earlier.target(), added)) {
                throw text.error(
                        statement.at(), "two queries write to this target; give each its own, or use UNION ALL");
            } else if (earlier.target().name().equals(added.name())) {
                throw text.error(
                        statement.at(),
                        "two queries are named " + Names.quoted(added.name())
                                + "; give one another name, as in COPY ... TO 'out.csv' (name other)");
            }
        }
        queries.add(query);
    }

    private static boolean sameTable(SqlTarget one, SqlTarget other) {
        return one.options().getOrDefault("table", "").equals(other.options().getOrDefault("table", ""));
    }
}
