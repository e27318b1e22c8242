package dev.weir.cli.internal.connectors;

import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.cli.internal.run.OutputOptions;
import dev.weir.cli.internal.run.PlannedQuery;
import dev.weir.cli.internal.run.ServerConnector;
import dev.weir.jdbc.JdbcOutput;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code --output jdbc:... --table NAME}. */
public final class JdbcConnector implements ServerConnector {
    @Override
    public Sink<Row> open(
            PlannedQuery plan, OutputOptions options, @Nullable String writer, Consumer<String> onWarning) {
        JdbcOutput output = JdbcOutput.to(options.target, Objects.requireNonNull(options.server.table))
                .columns(plan.columns())
                .keys(plan.keys())
                .onWarning(onWarning);
        String password = System.getenv("WEIR_JDBC_PASSWORD");
        if (password != null) {
            output.property("password", password);
        }
        return (writer == null ? output.withoutJournal() : output.writer(writer)).sink(plan.query());
    }
}
