package dev.weir.sql;

import dev.weir.sql.internal.syntax.Expression;
import dev.weir.sql.internal.syntax.FromItem;
import dev.weir.sql.internal.syntax.QueryExpression;
import dev.weir.sql.internal.syntax.Script;
import dev.weir.sql.internal.syntax.SqlText;
import dev.weir.sql.internal.syntax.Statement;
import dev.weir.sql.internal.syntax.Unsupported;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a script into the one {@link Select} that the planner can run, and refuses anything more by its name. */
final class SelectLowering {
    private final SqlText text;
    private final TermLowering terms;

    private SelectLowering(SqlText text) {
        this.text = text;
        terms = new TermLowering(text);
    }

    static Select lower(Script script) {
        List<Statement> statements = script.statements();
        Select select = new SelectLowering(script.text()).statement(statements.get(0));
        if (statements.size() > 1) {
            throw script.text()
                    .error(statements.get(1).at(), "a second statement is not supported; run one SELECT at a time");
        }
        return select;
    }

    private Select statement(Statement statement) {
        if (!(statement instanceof Statement.Run run)) {
            throw text.error(
                    statement.at(),
                    statement instanceof Statement.Copy
                            ? "COPY is not supported; write the SELECT alone, and use --output"
                            : "CREATE is not supported; a query starts with SELECT");
        }
        if (!(run.query() instanceof QueryExpression.Select select)) {
            throw text.error(
                    run.query().at(),
                    run.query() instanceof QueryExpression.With
                            ? Unsupported.WITH
                            : "UNION is not supported; write a single SELECT, which can read several inputs");
        }
        return select(select);
    }

    private Select select(QueryExpression.Select select) {
        Select.From from = from(select.from());
        List<Select.Item> items = select.items().stream().map(this::item).toList();
        Term where = optional(select.where());
        List<Term> keys = new ArrayList<>();
        WindowCall window = null;
        for (Expression written : select.groupBy()) {
            Term key = terms.lower(written);
            if (!(key instanceof Term.Call call) || !WindowCall.FUNCTIONS.contains(call.function())) {
                keys.add(key);
            } else if (window == null) {
                window = WindowCall.of(call);
            } else {
                throw text.error(written.at(), "a query has one window; use a second query for another");
            }
        }
        Expression fill = select.fill();
        if (fill != null) {
            throw text.error(fill.at(), "FILL is not supported; use --fill");
        }
        Term having = optional(select.having());
        List<Select.Sort> order = select.orderBy().stream()
                .map(key -> new Select.Sort(terms.lower(key.value()), key.descending(), key.nullsFirst()))
                .toList();
        return new Select(items, from, where, List.copyOf(keys), window, having, order, select.limit());
    }

    private Select.From from(@Nullable FromItem from) {
        if (from == null) {
            return new Select.From("", "");
        } else if (from instanceof FromItem.Named named) {
            return new Select.From(named.name(), Objects.requireNonNullElse(named.alias(), ""));
        }
        throw text.error(from.at(), from instanceof FromItem.Join ? Unsupported.JOIN : Unsupported.SUBQUERY);
    }

    private Select.Item item(QueryExpression.Select.Item item) {
        Term term = terms.lower(item.value());
        String alias = item.alias();
        if (alias != null) {
            return new Select.Item(term, alias, true);
        }
        return new Select.Item(term, term instanceof Term.Name name ? name.text() : item.text(), false);
    }

    private @Nullable Term optional(@Nullable Expression expression) {
        return expression == null ? null : terms.lower(expression);
    }
}
